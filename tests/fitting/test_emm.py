import numpy as np
import pytest

from plident import InputError, PlackettLuceMixture, read_ballots
from plident.fitting import emm
from plident.model.point import Point
from plident.model.sampling import draw
from tests.fitting.brute import SEPARATED, chance, drawn, in_proportion, likelihood_of


def fitted(ballots, k=1, **parameters):
    return PlackettLuceMixture(k, random_state=0, **parameters).fit(ballots)


def textbook_step(point, rankings, inner):
    """One iteration of Gormley and Murphy's EMM, a ballot at a time."""
    alone = [
        Point(np.array([w]), row[None]) for w, row in zip(point.weights, point.worths, strict=True)
    ]
    shares = np.array([[chance(part, ranking) for part in alone] for ranking in rankings])
    shares /= shares.sum(axis=1, keepdims=True)
    worths = point.worths.copy()
    for _ in range(inner):
        wins, exposure = np.zeros_like(worths), np.zeros_like(worths)
        for ranking, share in zip(rankings, shares, strict=True):
            for place in range(len(ranking) - 1):
                wins[:, ranking[place]] += share
                left = ranking[place:]
                exposure[:, left] += (share / worths[:, left].sum(axis=1))[:, None]
        worths = wins / exposure
    return Point(shares.mean(axis=0), worths / worths.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("inner", [1, 3])
def test_plain_emm_is_the_textbook_algorithm(inner):
    rankings = draw(SEPARATED, 40, np.random.default_rng(0))[0]
    start = expected = Point.random(4, 2, np.random.default_rng(1))
    for _ in range(10):
        expected = textbook_step(expected, rankings, inner)
    run = emm.plain(
        likelihood_of(drawn(SEPARATED, 40)), start, iterations=10, inner=inner, tol=1e-7
    )
    assert run.point.weights == pytest.approx(expected.weights)
    assert run.point.worths == pytest.approx(expected.worths)
    assert not run.converged


@pytest.mark.parametrize("prior", [0, 0.5])
def test_the_objective_never_falls(prior):
    rows = [["A", {"B", "C"}], ["D", "B"], ["C", "A", "B"], [{"A", "D"}, "C"], ["B"], ["D"]]
    likelihood = likelihood_of(read_ballots(rows), prior)
    start = Point.random(4, 2, np.random.default_rng(0))
    for climb, extra in ((emm.plain, {"inner": 1}), (emm.accelerated, {})):
        runs = [climb(likelihood, start, iterations=i, tol=0, **extra) for i in range(12)]
        assert np.diff([run.objective for run in runs]).min() >= -1e-12
        assert runs[-1].objective > runs[0].objective


def test_the_truth_is_found_from_its_own_distribution():
    model = fitted(in_proportion(SEPARATED), 2, n_init=3)
    assert model.converged_
    assert model.weights_ == pytest.approx(SEPARATED.weights, abs=1e-5)
    assert model.components_ == pytest.approx(SEPARATED.worths, abs=1e-5)


def test_it_says_when_it_did_not_converge():
    model = fitted(drawn(SEPARATED, 500), 2, n_init=1, max_iter=3)
    assert not model.converged_
    assert "did not converge in 3 iterations" in " ".join(model.notes_)


def test_one_component_against_choix():
    choix = pytest.importorskip("choix")
    rng = np.random.default_rng(0)
    rankings = [rng.permutation(6)[: rng.integers(2, 6)].tolist() for _ in range(100)]
    model = fitted([[f"x{i}" for i in row] for row in rankings], partial="subset")
    expected = np.exp(choix.ilsr_rankings(6, rankings))
    assert model.components_[0] == pytest.approx(expected / expected.sum(), abs=1e-6)


def test_the_prior_gives_the_mode_of_the_posterior():
    model = fitted([["A"]] * 3 + [["B"]], alternatives=list("ABC"), prior=0.5)
    assert model.components_[0] == pytest.approx(np.array([3.5, 1.5, 0.5]) / 5.5)


@pytest.mark.parametrize(
    ("rows", "partial", "fact"),
    [
        (["A>B>C", "A>C>B"], "top", "A is never beaten."),
        (["A>B>C", "B>A>C"], "subset", "C never beats another."),
        (["A=B>C", "C>A=B", "D>A"], "subset", "D is never beaten."),
        (["A>B=C", "B>A"], "subset", "C never beats another."),
        (["A>B", "B>C", "C>D"], "subset", "any two of 4 groups"),
        (["A>B", "B>A", "C>D", "D>C"], "subset", "2 groups that are not connected"),
    ],
)
def test_no_finite_estimate_without_a_prior(rows, partial, fact):
    with pytest.raises(InputError, match=r"no finite estimate exists.*--prior") as error:
        fitted(rows, partial=partial)
    assert fact in str(error.value)
    notes = " ".join(fitted(rows, partial=partial, prior=0.1).notes_)
    assert fact in notes
    assert "gaps come from the prior alone" in notes


def test_an_unobserved_alternative_gets_no_worth():
    model = fitted(["A>B", "B>A", "A>B"], partial="subset", alternatives=list("ACB"), prior=0.1)
    assert (model.alternatives_, model.unobserved_) == (("A", "B"), ("C",))
    assert model.score(["A>B"]) == pytest.approx(np.log(2.1 / 3.2))
    with pytest.raises(InputError, match="no worth for C"):
        model.score(["A>C"])


def test_the_boundary_is_named_and_a_prior_keeps_off_it():
    rows = ["A>B>C>D", "A>C>B>D", "A>B>D>C"] * 20 + ["D>C>B>A", "C>D>B>A", "B>D>C>A"] * 20
    on, off = fitted(rows, 2, n_init=3), fitted(rows, 2, n_init=3, prior=0.1)
    assert on.converged_
    assert "on the boundary" in " ".join(on.notes_)
    assert "on the boundary" not in " ".join(off.notes_)


def test_the_other_reading_is_suggested_only_when_it_fits_far_better():
    truth = Point(np.ones(1), np.array([[0.1, 0.6, 0.05, 0.25]]))
    orders = draw(truth, 500, np.random.default_rng(0))[0] + 1
    assert "try --rows ordering" in " ".join(fitted(orders, rows="ranking").notes_)
    assert "far better" not in " ".join(fitted(orders, rows="ordering").notes_)


@pytest.mark.parametrize(
    ("name", "options", "k", "best"),
    [
        ("apa-1980.csv", {}, 1, -51598.306),
        ("apa-1980.csv", {}, 2, -50377.769),
        ("apa-1980.csv", {}, 3, -50283.760),
        ("apa-1980.csv", {}, 4, -50205.579),
        ("apa-1980.csv", {}, 5, -50177.531),
        ("german-goals.csv", {"rows": "ranking"}, 3, -6281.361),
        ("car-configurator.csv", {}, 3, -2615.538),
        ("dublin-west-2002.soi", {}, 1, -224071.813),
        ("dublin-west-2002.soi", {}, 4, -207939.970),
        ("dublin-west-2002.soi", {}, 8, -205288.978),
        ("apa-1980.csv", {"partial": "subset"}, 1, -32914.725),
        ("car-configurator.csv", {"partial": "subset"}, 1, -2479.531),
    ],
)
def test_best_known_log_likelihoods(shared, name, options, k, best):
    model = fitted(read_ballots(shared / "ballots" / name, **options), k, lengths="shared")
    assert model.converged_
    assert model.log_likelihood_ == pytest.approx(best, abs=0.005)


def test_nascar(shared):
    races = read_ballots(shared / "ballots" / "nascar-2002.csv", partial="subset")
    with pytest.raises(InputError, match="84, 85, 86 and 87 never beat the others"):
        fitted(races)
    model = fitted(races.without("84", "85", "86", "87"))
    assert model.log_likelihood_ == pytest.approx(-4191.097, abs=0.005)


def test_the_german_rows_are_rankings(shared):
    notes = " ".join(fitted(read_ballots(shared / "ballots" / "german-goals.csv")).notes_)
    assert "-6427.05, against -6957.62 as orderings" in notes
