"""scikit-learn's conventions for an estimator, without needing scikit-learn."""

import inspect
from copy import deepcopy
from typing import Any, Self

from plident.errors import InputError
from plident.model.numbers import listing, quoted

Request = bool | str | None


class Conventions:
    """Only scikit-learn calls the methods that import it."""

    _fit_request: Request = None
    _score_request: Request = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments.

        >>> plident.PlackettLuceMixture(n_init=3).get_params()["n_init"]
        3
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        """Change some of the constructor's arguments.

        >>> plident.PlackettLuceMixture().set_params(prior=0.1)
        PlackettLuceMixture(prior=0.1)
        """
        known = list(self.get_params())
        for name, value in parameters.items():
            if name not in known:
                raise InputError(f"{quoted(name)} is no parameter. Use {listing(known, 30)}.")
            setattr(self, name, value)
        return self

    def set_fit_request(self, *, sample_weight: Request) -> Self:
        """Say whether scikit-learn's metadata routing passes `sample_weight` to `fit`.

        >>> plident.PlackettLuceMixture().set_fit_request(sample_weight=True)
        PlackettLuceMixture()
        """
        self._fit_request = sample_weight
        return self

    def set_score_request(self, *, sample_weight: Request) -> Self:
        """Say whether scikit-learn's metadata routing passes `sample_weight` to `score`.

        >>> plident.PlackettLuceMixture().set_score_request(sample_weight=False)
        PlackettLuceMixture()
        """
        self._score_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        """What the two requests say, for scikit-learn.

        >>> plident.PlackettLuceMixture().get_metadata_routing().fit.requests
        {'sample_weight': None}
        """
        from sklearn.utils.metadata_routing import MetadataRequest

        routing = MetadataRequest(owner=type(self).__name__)
        routing.fit.add_request(param="sample_weight", alias=self._fit_request)
        routing.score.add_request(param="sample_weight", alias=self._score_request)
        return routing

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [
            f"{n}={value}" for n, value in shown.items() if value != repr(defaults[n].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_clone__(self) -> Self:
        clone = type(self)(**deepcopy(self.get_params()))
        clone._fit_request, clone._score_request = self._fit_request, self._score_request
        return clone

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        return utils.Tags("density_estimator", utils.TargetTags(required=False))
