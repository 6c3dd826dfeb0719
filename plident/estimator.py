"""A mixture of Plackett-Luce models, with the interface of a scikit-learn estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import islice
from typing import Any, NoReturn, Self

import numpy as np
from msgspec import to_builtins

from plident import progress
from plident.certificate.limits import MAX_BYTES, TIME_LIMIT
from plident.conventions import Conventions
from plident.display import data_frame
from plident.errors import InputError
from plident.files import PathLike, write_atomically
from plident.fitting import prediction, remarks
from plident.fitting.assessment import assess, judged_again
from plident.fitting.covariates import Coding
from plident.fitting.diagnosis import prepare
from plident.fitting.fit import MAX_COMPONENTS, Fit, aic, bic
from plident.fitting.information import precision_of, size_problem
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.fitting.result import Result
from plident.fitting.selection import chosen, fit_each
from plident.fitting.settings import Settings
from plident.methods.ladder import decide
from plident.model.ballots import MAX_BALLOTS, Ballots, Floats, Integers
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import listing, whole
from plident.model.point import Point
from plident.model.sampling import draw
from plident.readers.ballots import has_ballots, read_ballots, read_covariates
from plident.readers.designs import stored_design
from plident.readers.parameters import read_mixture
from plident.readers.source import read_source
from plident.reporting import exports, screen
from plident.reporting.estimates import Estimates
from plident.reporting.fit import answer, fit_file, labelled
from plident.results import Certificate


class PlackettLuceMixture(Conventions):
    """Fit a mixture of Plackett-Luce models to ballots.

    X is always a `Ballots`, or anything that `read_ballots` takes. If it names voters, the rows of
    one voter share a component, and count as one observation.

    Parameters
    ----------
    n_components: the number of components, or several, such as range(1, 6), to choose from.
        With "auto" it goes up from 1 until two in a row fail to beat the best so far.
    criterion: what chooses, of "bic", "icl" and "aic".
    lengths: "bloc" gives each component its own ballot lengths, "shared" does not, and "auto"
        lets BIC choose.
    noise: whether the last component ranks at random.
    n_resamples: the resamples of the voters behind the intervals. With 0 they assume the model.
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
    voter: likewise, the title of the column that says who cast each row, or False.
    n_jobs: the processes that share the work. -1 is one for each core, and -2 one fewer.
    scheduler: the address of a Dask scheduler, whose workers then do that.
    random_state: a seed, a numpy generator, or None for fresh randomness.

    Attributes
    ----------
    n_components_: the number of components that was kept, k.
    bics_: the BIC of each number that was tried, as a dict.
    weights_: the k weights, largest first and any noise bloc last.
    components_: k rows of worths, each summing to 1.
    alternatives_: the names of the columns of `components_`.
    unobserved_: the alternatives that no ballot lists, and that so have no column.
    mixture_: the same numbers as an exact `Mixture`.
    log_likelihood_, converged_, n_iter_: of the best start.
    notes_: how the ballots were read, and any reasons to distrust the fit.
    result_: all that is known, with the keys of the fit file as attributes, such as `goodness`,
        `lengths` and `covariates`. Its first use calls `verify()`.

    Examples
    --------
    Those of the methods go on from here.

    >>> truth = plident.Mixture([3, 2], [[8, 4, 2, 1], [1, 2, 4, 8]], "ABCD")
    >>> ballots, _ = plident.PlackettLuceMixture.from_mixture(truth, random_state=0).sample(500)
    >>> model = plident.PlackettLuceMixture(range(1, 4), n_init=3, random_state=0).fit(ballots)
    >>> model.n_components_, model.weights_.round(1)
    (2, array([0.6, 0.4]))
    """

    _fits: Sequence[Fit] = ()  # one for each k that was tried. Only these hold the ballots
    _given: tuple[str, ...] | None  # the alternatives, by which new ballots are read
    _result: Result | None = None  # from the last call of `verify`, or from a file

    def __init__(
        self,
        n_components: int | Iterable[int] | str = 1,
        *,
        criterion: str = Settings.criterion,
        lengths: str = Settings.lengths,
        noise: bool = Settings.noise,
        n_resamples: int = Settings.n_resamples,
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
        voter: str | bool | None = None,
        n_jobs: int | None = None,
        scheduler: str | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
    ) -> None:
        self.n_components = n_components
        self.criterion = criterion
        self.lengths = lengths
        self.noise = noise
        self.n_resamples = n_resamples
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
        model._hold(Point.of(mixture), mixture)
        return model

    @classmethod
    def load(cls, path: PathLike, **parameters: Any) -> Self:
        """An estimator from a fit file, to predict, verify and report with. It needs no ballots.

        >>> model.save("fit.json")
        >>> plident.PlackettLuceMixture.load("fit.json").verify().verdict.value
        'identifiable'
        """
        mixture, source = read_mixture(path), read_source(path, MAX_BYTES)
        result = Result.read(source.text, source.name)
        stored_design(to_builtins(result.design), mixture.m, source.name)
        if mixture.k < result.k:
            raise InputError(
                f"Two blocs of {source.name} are equal. Use read_mixture, or fit again."
            )
        model = cls(result.k, **parameters)
        model._hold(result.point, mixture)
        model._result, model.unobserved_ = result, result.unobserved
        model._given = None if result.unobserved else result.alternatives  # their order is lost
        model.bics_ = {each.k: each.bic for each in result.models}
        model.log_likelihood_, model.converged_ = result.log_likelihood, result.converged
        model.n_iter_, model.notes_ = result.iterations, (*result.reading, *result.warnings)
        return model

    def save(self, path: PathLike) -> None:
        """Write the fit file, as `plident fit --output` does. It holds no ballots.

        >>> model.save("fit.json")
        """
        write_atomically(path, fit_file(self.result_))

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Fit the ballots. `y` is ignored.

        `sample_weight` has a survey weight for each row or each voter. Their scale does not matter.

        >>> pairs = [["A", "B"], ["B", "A"]]
        >>> plident.PlackettLuceMixture().fit(pairs, sample_weight=[3, 1]).components_.round(2)
        array([[0.75, 0.25]])
        """
        given = {f.name: getattr(self, f.name) for f in fields(Settings) if f.name != "seed"}
        given.update(n_jobs=1 if self.n_jobs is None else self.n_jobs, seed=self._seed())
        settings = Settings(**given)
        ballots = self._read(X, self.partial, self.alternatives).weighted(sample_weight)
        progress.tell("Counting the choices")
        fits = fit_each(prepare(ballots, settings), self._sizes(), settings)
        best = chosen(fits)
        self._hold(best.point, best.mixture)
        self._given, self._fits = ballots.alternatives, fits
        self.bics_ = {each.k: each.bic for each in fits}
        self.unobserved_ = best.data.unobserved
        self.log_likelihood_, self.converged_ = best.log_likelihood, best.converged
        self.n_iter_ = best.search.runs[0].iterations
        self.notes_ = (*best.data.ballots.notes, *remarks.warnings(fits))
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

        A voter who says nothing gets the weights, or what their covariates predict. X may also be
        a table of the covariates alone. `ballots[index]` gets one row for each voter.

        >>> model.predict_proba([["A"]]).round(1)
        array([[0.9, 0.1]])
        """
        names = [coding.name for coding in self._codings]
        if names and not (isinstance(X, Ballots) or has_ballots(X, self.alternatives_, names)):
            known = read_covariates(X, names)
            return prediction.from_covariates(self._point, self._codings, known)
        ballots, likelihood = self._likelihood(X)
        return prediction.memberships(likelihood, self._point, ballots, _predicted_rows(ballots))

    def memberships(self, X: Any = None, *, bloc_names: Iterable[str] | None = None) -> Any:
        """A pandas DataFrame with a row for each voter, by id, as `--memberships` writes it.

        By default it is of the fitted ballots.

        >>> model.memberships([["A"], ["D"]])["bloc"].tolist()
        [1, 2]
        """
        columns = membership_columns(self, X, bloc_names)
        return data_frame(columns).set_index("id" if "id" in columns else next(iter(columns)))

    def score_samples(self, X: Any) -> Floats:
        """For each row, the log-probability of all that its voter said.

        The rows of one voter get the same number, so add up only one of them.

        >>> model.score_samples([["A"], ["A", "B"]]).round()
        array([-1., -2.])
        """
        ballots, likelihood = self._likelihood(X)
        logs = np.append(likelihood.log_probabilities(self._point), 0.0)
        return logs[likelihood.records.origin[_predicted_rows(ballots)]]

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The log-likelihood for each voter.

        >>> round(model.score(ballots) * 500 - model.log_likelihood_)
        0
        """
        likelihood = self._likelihood(X, sample_weight)[1]
        return likelihood.log_likelihood(self._point) / likelihood.records.n

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion. Lower is better.

        >>> round(model.bic(ballots)) == round(model.bics_[2])
        True
        """
        return bic(self._likelihood(X)[1], self._point)

    def aic(self, X: Any) -> float:
        """Akaike's information criterion. Lower is better.

        >>> model.aic(ballots) < model.bic(ballots)
        True
        """
        return aic(self._likelihood(X)[1], self._point)

    def sample(self, n_samples: int = 1) -> tuple[Any, Integers]:
        """Random full rankings and their components.

        A row holds names, best first. With rows="ranking" it holds each alternative's place.

        >>> rankings, blocs = model.sample(10)
        >>> rankings.shape, blocs.shape
        ((10, 4), (10,))
        """
        n_samples = whole(n_samples, "n_samples", 1, MAX_BALLOTS)
        orders, labels = draw(self._point, n_samples, np.random.default_rng(self._seed()))
        if self.rows == "ranking":
            return orders.argsort(axis=1) + 1, labels
        return np.array(self.alternatives_, dtype=object)[orders], labels

    def verify(self, *, time_limit: float = TIME_LIMIT, near_rival: bool = True) -> Certificate:
        """The verdict on `mixture_`, for ballots shaped like the fitted ones.

        Its `near_rival` is the most different mixture found that those ballots cannot rule out.
        `near_rival=False` skips that search. This also finds the intervals and tests the fit.

        >>> model.verify()
        <Certificate: identifiable, m=4, k=2, method=kruskal>
        """
        if self._fits:
            self._result = assess(self._fits, time_limit, near_rival)
        elif self._result is not None:
            self._result = judged_again(self._result, self.mixture_, time_limit, near_rival)
        else:
            return Certificate.of(decide(self._mixture, time_limit=time_limit), None)
        return Certificate.of(self._result.proof, self._result.asked)

    @property
    def result_(self) -> Result:
        """All that is known of the fit.

        >>> model.result_.goodness.p_value > 0.05
        True
        """
        if not self._has_result:
            _not_fitted()
        if self._result is None or self._result.certificate is None:
            self.verify()
        assert self._result is not None
        return self._result

    def precision(self, sample_size: int | None = None) -> dict[str, Any]:
        """Standard errors and intervals, as `plident fit --json` gives them.

        With `sample_size` they are those of maximum likelihood from so many voters, who answer as
        the fitted ones did. After `from_mixture` it is needed, and they rank every alternative.

        >>> known = plident.PlackettLuceMixture.from_mixture(truth)
        >>> round(known.precision(2000)["standard_errors"]["weights"][0], 2)
        0.02
        """
        mixture = self._mixture
        if sample_size is not None:
            sample_size = whole(sample_size, "sample_size", 1, MAX_BALLOTS)
            design = Design.drawn(mixture.m) if self._result is None else self._result.asked
            design = self._fits[0].data.ballots.shapes if self._fits else design
            return precision_of(mixture, sample_size, design).as_json()
        if not self._has_result:
            _not_fitted("Standard errors need ballots. Give sample_size, or call fit")
        if (precision := self.result_.precision) is None:
            raise InputError(size_problem(mixture.m, mixture.k) or "The fit file has no errors.")
        return precision.as_json()

    def to_frame(
        self, *, names: Mapping[str, str] | None = None, bloc_names: Iterable[str] | None = None
    ) -> Any:
        """A pandas DataFrame with a row for each weight and worth, as `--table F.csv` writes it.

        `names` maps alternatives to new names, and `bloc_names` has one for each bloc.

        >>> model.to_frame().query("parameter == 'weight'")[["bloc", "estimate"]].round(1)
           bloc  estimate
        0     1       0.6
        5     2       0.4
        """
        if self._has_result:
            estimates = Estimates.of_result(labelled(self.result_, names, bloc_names))
        else:
            estimates = Estimates.of_mixture(self._mixture, names, bloc_names)
        numbers = ["standard_error", "lower_95", "upper_95", "worth_in_group"]
        kinds = {**dict.fromkeys(numbers, float), "lower_group": "Int64"}
        return data_frame(estimates.records()).astype(kinds)

    def _repr_html_(self) -> str | None:
        if not self._has_result:
            return self.mixture_._repr_html_() if hasattr(self, "mixture_") else None
        return screen.in_a_notebook(answer(self.result_), self.result_.warnings)

    def _hold(self, point: Point, mixture: Mixture) -> None:
        self.weights_, self.components_, self._held = point.weights, point.worths, point
        self.n_components_, self.mixture_ = point.k, mixture
        self._fits, self._result = (), None
        self.alternatives_ = mixture.alternatives
        self._given = mixture.alternatives

    @property
    def _has_result(self) -> bool:
        return bool(self._fits) or self._result is not None

    @property
    def _mixture(self) -> Mixture:
        return self.mixture_ if "mixture_" in vars(self) else _not_fitted()

    @property
    def _point(self) -> Point:
        if "_held" not in vars(self):
            _not_fitted()
        return replace(self._held, weights=self.weights_, worths=self.components_)

    @property
    def _codings(self) -> tuple[Coding, ...]:
        if self._fits:
            regressors = self._fits[0].data.records.regressors
            return () if regressors is None else regressors.codings
        covariates = None if self._result is None else self._result.covariates
        return () if covariates is None else tuple(each.coding for each in covariates.effects)

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.RandomState):
            return int(state.randint(2**31))
        if state is None or isinstance(state, np.random.Generator):
            return int(np.random.default_rng(state).integers(2**31))
        return whole(state, "random_state", 0, 2**64)

    def _sizes(self) -> list[int] | None:
        asked = self.n_components
        if isinstance(asked, str) and asked == "auto":
            return None
        several = [asked] if isinstance(asked, str) or not isinstance(asked, Iterable) else asked
        if sizes := list(islice(several, MAX_COMPONENTS + 1)):
            return [whole(k, "The number of components", 1, MAX_COMPONENTS) for k in sizes]
        raise InputError("n_components is empty. Give a number, or a range such as range(1, 6).")

    def _read(self, X: Any, partial: str | None, alternatives: Any, **options: Any) -> Ballots:
        if not isinstance(X, Ballots):
            options |= {"rows": self.rows, "partial": partial, "voter": self.voter}
            return read_ballots(X, alternatives=alternatives, **options)
        if self.voter not in (None, False) and X.voters is None:
            raise InputError("These Ballots name no voters. Give voter= to read_ballots too.")
        return X

    def _likelihood(self, X: Any, sample_weight: Any = None) -> tuple[Ballots, Likelihood]:
        """Of new ballots, which are read as the fitted ones were."""
        point, partial, codings = self._point, self.partial, self._codings
        if self._has_result:
            source: Any = self._fits[0].data.ballots if self._fits else self._result
            # Unless "top" was asked for, a table that says what was on offer still may.
            partial = None if (source.partial, partial) == ("top", None) else source.partial
        names = [each.name for each in codings]
        ballots = self._read(X, partial, self._given, covariates=names, _are_top=self._has_result)
        if unknown := [name for name in ballots.listed if name not in self.alternatives_]:
            raise InputError(
                f"The model has no worth for {listing(unknown)}. "
                f"Its alternatives are {listing(self.alternatives_)}."
            )
        is_narrower = ballots.partial == "top" and set(self.alternatives_) - set(
            ballots.alternatives
        )
        if is_narrower and ballots.is_complete.any():  # such a ballot has lost its last place
            raise InputError(
                f"These Ballots were read over only {ballots.m} of the model's alternatives. Give "
                "read_ballots alternatives=model.alternatives_, or pass the rows themselves."
            )
        ballots = ballots.over(self.alternatives_).weighted(sample_weight)
        return ballots, Likelihood.of(Records.of(ballots, codings), point)


def has_result(model: PlackettLuceMixture, with_ballots: bool | None = None) -> bool:
    """Whether it was fitted or loaded, and not just given a mixture. Raises if it has nothing."""
    if "mixture_" not in vars(model):
        _not_fitted()
    return model._has_result and with_ballots in (None, bool(model._fits))


def membership_columns(
    model: PlackettLuceMixture, X: Any, bloc_names: Iterable[str] | None
) -> exports.Columns:
    """`memberships`, without pandas."""
    if X is not None:
        ballots, likelihood = model._likelihood(X)
    elif has_result(model, with_ballots=True):
        ballots, likelihood = chosen(model._fits).data.ballots, chosen(model._fits).likelihood
    else:
        raise InputError("This estimator holds no ballots. Give those of the voters.")
    rows = prediction.voter_rows(ballots)
    chances = prediction.memberships(likelihood, model._point, ballots, rows, X is None)
    return exports.membership_columns(ballots, rows, chances, bloc_names)


def _predicted_rows(ballots: Ballots) -> Integers:
    """scikit-learn expects one prediction for each voter that it picked."""
    return prediction.voter_rows(ballots) if ballots.is_picked else np.arange(len(ballots.origin))


def _not_fitted(problem: str | None = None) -> NoReturn:
    from plident.unfitted import NotFittedError

    raise NotFittedError(
        f"{problem or 'This PlackettLuceMixture is not fitted yet. Call fit first'}."
    )
