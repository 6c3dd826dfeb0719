"""A mixture of Plackett-Luce models, with the interface of a scikit-learn estimator."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from plident.certificate.limits import TIME_LIMIT
from plident.errors import InputError, PlidentError
from plident.fitting.diagnosis import Data, prepare
from plident.fitting.fit import (
    MAX_COMPONENTS,
    Fit,
    choice_warnings,
    fit_range,
    free_parameters,
    lowest_bic,
)
from plident.fitting.information import precision_of, size_problem
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.fitting.settings import Settings, check_whole
from plident.fitting.weights import reweighted, weights_note
from plident.methods.ladder import decide
from plident.model.ballots import MAX_BALLOTS, Ballots, Floats, Integers
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import listing, quoted
from plident.model.point import Point
from plident.model.sampling import draw
from plident.model.selection import weighted
from plident.readers.ballots import read_ballots
from plident.reporting import notebook
from plident.results import Certificate


class NotFittedError(PlidentError, ValueError, AttributeError):
    """The estimator was used before `fit`."""


class PlackettLuceMixture:
    """Fit a mixture of Plackett-Luce models to ballots.

    X is always a `Ballots`, or anything that `read_ballots` takes. If it names voters, the rows of
    one voter share a component, and count as one observation.

    Parameters
    ----------
    n_components: the number of components, or several, such as range(1, 6), for BIC to choose from.
    method: "emm" maximises the likelihood, and "gmm" matches moments.
    n_init: the number of random starts.
    max_iter: the most E steps, or evaluations of the moments, in one start.
    tol: EMM stops at this slope of the objective, and GMM at this relative gain.
    prior: for EMM, the shape minus 1 of a Gamma prior on each worth. 0 is no prior.
    accelerate: False runs plain EMM, for exactly `max_iter` iterations.
    mm_steps: the MM steps in each iteration of plain EMM.
    moments: for GMM, "auto", "paper-20" or "paper-16".
    two_step: whether GMM fits again, weighing the moments by their inverse covariance.
    ridge: whether GMM adds a faint pull away from the boundary. False finds the exact minimum.
    rows, partial, alternatives: as in `read_ballots`, for an X that is not yet a `Ballots`.
    voter: likewise, the title of the column that says who cast each row.
    n_jobs: the processes that share the starts. -1 is one for each core, and -2 one fewer.
    scheduler: the address of a Dask scheduler, whose workers then run the starts.
    random_state: a seed, a numpy generator, or None for fresh randomness.

    Attributes
    ----------
    n_components_: the number of components that was kept, k.
    bics_: the BIC of each number that was tried, as a dict.
    weights_: the k weights, largest first.
    components_: k rows of worths, each summing to 1.
    alternatives_: the names of the columns of `components_`.
    unobserved_: the alternatives that no ballot lists, and that so have no column.
    mixture_: the same numbers as an exact `Mixture`.
    log_likelihood_, converged_, n_iter_: of the best start.
    notes_: how the ballots were read, and any reasons to distrust the fit.

    Examples
    --------
    Those of the methods go on from here.

    >>> truth = plident.Mixture([3, 2], [[8, 4, 2, 1], [1, 2, 4, 8]], "ABCD")
    >>> ballots, _ = plident.PlackettLuceMixture.from_mixture(truth, random_state=0).sample(500)
    >>> model = plident.PlackettLuceMixture(range(1, 4), n_init=3, random_state=0).fit(ballots)
    >>> model.n_components_, model.weights_.round(1)
    (2, array([0.6, 0.4]))
    """

    _fits: Sequence[Fit] = ()  # one for each k that was tried
    _certificate: Certificate | None = None  # from the last call of `verify`

    def __init__(
        self,
        n_components: int | Iterable[int] = 1,
        *,
        method: str = Settings.method,
        n_init: int = Settings.n_init,
        max_iter: int = Settings.max_iter,
        tol: float = Settings.tol,
        prior: float = Settings.prior,
        accelerate: bool = Settings.accelerate,
        mm_steps: int = Settings.mm_steps,
        moments: str = Settings.moments,
        two_step: bool = Settings.two_step,
        ridge: bool = Settings.ridge,
        rows: str | None = None,
        partial: str | None = None,
        alternatives: Any = None,
        voter: str | None = None,
        n_jobs: int | None = None,
        scheduler: str | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.prior = prior
        self.accelerate = accelerate
        self.mm_steps = mm_steps
        self.moments = moments
        self.two_step = two_step
        self.ridge = ridge
        self.rows = rows
        self.partial = partial
        self.alternatives = alternatives
        self.voter = voter
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.random_state = random_state

    @classmethod
    def from_mixture(cls, mixture: Mixture, **parameters: Any) -> Self:
        """An estimator that holds a known mixture, to score, predict or sample with.

        >>> plident.PlackettLuceMixture.from_mixture(truth).predict([["D", "C"]])
        array([1])
        """
        model = cls(mixture.k, **parameters)
        model._hold(Point.of(mixture), mixture, None)
        return model

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Fit the ballots. `y` is ignored.

        `sample_weight` has a weight for each row or each voter, which counts as so many voters.

        >>> pairs = [["A", "B"], ["B", "A"]]
        >>> plident.PlackettLuceMixture().fit(pairs, sample_weight=[3, 1]).components_.round(2)
        array([[0.75, 0.25]])
        """
        chosen = {f.name: getattr(self, f.name) for f in fields(Settings) if f.name != "seed"}
        chosen.update(n_jobs=self.n_jobs or 1, seed=self._seed())
        settings = Settings(**chosen)
        ballots = self._read(X, self.partial, self.alternatives)
        data = self._prepared(ballots, sample_weight)
        fits = fit_range(data, self._sizes(), settings)
        result = lowest_bic(fits)
        self._hold(result.point, result.mixture, result)
        self._given, self._fits = ballots.alternatives, fits
        self.bics_ = {each.k: each.bic for each in fits}
        self.unobserved_ = data.unobserved
        self.log_likelihood_ = result.log_likelihood
        self.converged_ = result.converged
        self.n_iter_ = result.search.runs[0].iterations
        self.notes_ = (*data.ballots.notes, *result.warnings, *choice_warnings(fits))
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Integers:
        """Fit the ballots, and give each row's likeliest component.

        >>> plident.PlackettLuceMixture(2, n_init=3, random_state=0).fit_predict(ballots).shape
        (500,)
        """
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict(self, X: Any) -> Integers:
        """Each row's likeliest component, counted from 0.

        >>> model.predict([["A", "B", "C"], ["D", "C"]])
        array([0, 1])
        """
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the chance that its voter is of each component, given all their rows.

        A voter who says nothing gets the weights.

        >>> model.predict_proba([["A"]]).round(1)
        array([[0.9, 0.1]])
        """
        choices = self._choices(X)
        shares = Likelihood(choices).posterior(self._point()).shares()
        return np.asarray(np.vstack([shares, self.weights_])[choices.origin])

    def score_samples(self, X: Any) -> Floats:
        """For each row, the log-probability of all that its voter said.

        The rows of one voter get the same number, so add up only one of them.

        >>> model.score_samples([["A"], ["A", "B"]]).round()
        array([-1., -2.])
        """
        choices = self._choices(X)
        return np.append(Likelihood(choices).posterior(self._point()).logs, 0.0)[choices.origin]

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The log-likelihood for each voter.

        >>> round(model.score(ballots) * 500 - model.log_likelihood_)
        0
        """
        total, n = self._log_likelihood(X, sample_weight)
        return total / n

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion. Lower is better.

        >>> round(model.bic(ballots)) == round(model.bics_[2])
        True
        """
        total, n = self._log_likelihood(X)
        return free_parameters(self._point()) * float(np.log(n)) - 2 * total

    def aic(self, X: Any) -> float:
        """Akaike's information criterion. Lower is better.

        >>> model.aic(ballots) < model.bic(ballots)
        True
        """
        return 2 * free_parameters(self._point()) - 2 * self._log_likelihood(X)[0]

    def sample(self, n_samples: int = 1) -> tuple[Any, Integers]:
        """Random full rankings and their components.

        A row holds names, best first. With rows="ranking" it holds each alternative's place.

        >>> rankings, blocs = model.sample(10)
        >>> rankings.shape, blocs.shape
        ((10, 4), (10,))
        """
        check_whole("n_samples", n_samples, 1, MAX_BALLOTS)
        orders, labels = draw(self._point(), n_samples, np.random.default_rng(self._seed()))
        if self.rows == "ranking":
            return orders.argsort(axis=1) + 1, labels
        return np.array(self.alternatives_, dtype=object)[orders], labels

    def verify(self, *, time_limit: float = TIME_LIMIT, near_rival: bool = True) -> Certificate:
        """The verdict on `mixture_`, for ballots shaped like the fitted ones.

        Its `near_rival` is the most different mixture found that those ballots cannot rule out,
        with profile intervals for the weights. `near_rival=False` skips that search.

        >>> model.verify()
        <Certificate: identifiable, m=4, k=2, method=kruskal>
        """
        self._point()
        if self._fit is None:
            return Certificate.of(decide(self.mixture_, time_limit=time_limit))
        self._certificate = Certificate.of(self._fit.judge(time_limit, near_rival=near_rival))
        return self._certificate

    def precision(self, sample_size: int | None = None) -> dict[str, Any]:
        """Standard errors and what follows from them, as `plident fit --json` gives them.

        With `sample_size` they are those of maximum likelihood from so many voters, who answer as
        the fitted ones did. After `from_mixture` it is needed, and they rank every alternative.

        >>> known = plident.PlackettLuceMixture.from_mixture(truth)
        >>> round(known.precision(2000)["standard_errors"]["weights"][0], 2)
        0.02
        """
        self._point()
        if problem := size_problem(self.mixture_.m, self.mixture_.k):
            raise InputError(problem)
        if sample_size is not None:
            check_whole("sample_size", sample_size, 1, MAX_BALLOTS)
            fit = self._fit
            design = Design.drawn(self.mixture_.m) if fit is None else fit.data.ballots.shapes
            return precision_of(self.mixture_, int(sample_size), design).as_json()
        if self._fit is None or self._fit.precision is None:
            raise NotFittedError("Standard errors need ballots. Give sample_size, or call fit.")
        return self._fit.precision.as_json()

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each weight and worth, as `--table F.csv` writes it.

        >>> model.to_frame().query("parameter == 'weight'")[["bloc", "estimate"]].round(1)
           bloc  estimate
        0     1       0.6
        5     2       0.4
        """
        self._point()
        return notebook.fit_frame(self.mixture_, self._fit, self._certificate)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments.

        >>> model.get_params()["n_init"]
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
                raise InputError(f"{quoted(name)} is no parameter. Use {listing(known, 20)}.")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [
            f"{n}={value}" for n, value in shown.items() if value != repr(defaults[n].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_html_(self) -> str | None:
        if not self._fits:
            return self.mixture_._repr_html_() if hasattr(self, "mixture_") else None
        return notebook.fit_html(self._fits, self._certificate)

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to import.
        from sklearn import utils

        return utils.Tags("density_estimator", utils.TargetTags(required=False))

    def _hold(self, point: Point, mixture: Mixture, result: Fit | None) -> None:
        self.weights_, self.components_ = point.weights, point.worths
        self.n_components_ = len(point.weights)
        self.mixture_, self._fit = mixture, result
        self._fits, self._certificate = (), None
        self.alternatives_ = self._given = mixture.alternatives

    def _point(self) -> Point:
        if not hasattr(self, "weights_"):
            raise NotFittedError("This PlackettLuceMixture is not fitted yet. Call fit first.")
        return Point(self.weights_, self.components_)

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            return int(state.randint(2**31))
        if state is None or isinstance(state, np.random.Generator):
            return int(np.random.default_rng(state).integers(2**31))
        check_whole("random_state", state, 0, 2**64)
        return int(state)

    def _sizes(self) -> list[int]:
        asked = self.n_components
        if isinstance(asked, str) or not isinstance(asked, Iterable):
            return [asked]
        if sizes := list(islice(asked, MAX_COMPONENTS + 1)):
            return sizes
        raise InputError("n_components is empty. Give a number, or a range such as range(1, 6).")

    def _prepared(self, ballots: Ballots, sample_weight: Any) -> Data:
        ballots, fractions = weighted(ballots, sample_weight)
        if fractions is not None and self.method == "gmm":
            raise InputError("GMM takes only whole weights. Round them, or use the method emm.")
        data = prepare(ballots, self.prior)
        if sample_weight is None:
            return data
        choices = reweighted(data.records, data.ballots, fractions)
        notes = (*data.ballots.notes, weights_note(choices))
        return data._replace(ballots=replace(data.ballots, notes=notes), records=choices)

    def _read(self, X: Any, partial: str | None, alternatives: Any) -> Ballots:
        if not isinstance(X, Ballots):
            return read_ballots(
                X, rows=self.rows, partial=partial, alternatives=alternatives, voter=self.voter
            )
        if self.voter is not None and X.voters is None:
            raise InputError("These Ballots name no voters. Give voter= to read_ballots too.")
        return X

    def _choices(self, X: Any, sample_weight: Any = None) -> Records:
        """Of new ballots, which are read as the fitted ones were."""
        self._point()
        partial = self.partial
        if self._fit is not None:
            fitted = self._fit.data.ballots.partial
            # Unless "top" was asked for, a table that says what was on offer still may.
            partial = None if (fitted, partial) == ("top", None) else fitted
        ballots = self._read(X, partial, self._given)
        if unknown := [name for name in ballots.listed if name not in self.alternatives_]:
            raise InputError(
                f"The model has no worth for {listing(unknown)}. "
                f"Its alternatives are {listing(self.alternatives_)}."
            )
        ballots, fractions = weighted(ballots.over(self.alternatives_), sample_weight)
        return reweighted(Records.of(ballots), ballots, fractions)

    def _log_likelihood(self, X: Any, sample_weight: Any = None) -> tuple[float, float]:
        choices = self._choices(X, sample_weight)
        return Likelihood(choices).log_likelihood(self._point()), float(choices.counts.sum())


def results_of(model: PlackettLuceMixture) -> tuple[Sequence[Fit], Certificate | None]:
    """The fit for each k, and the verdict if it was asked for. A given mixture has neither."""
    model._point()
    return model._fits, model._certificate
