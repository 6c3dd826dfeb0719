"""Whether the default fit is true to ballots: lengths, intervals, the test of fit, covariates, k.

python benchmarks/inference.py [PART] [--data FOLDER]

best         the best known log-likelihoods with lengths, noise and covariates, for ten seeds
coverage     real ballots as the population: how often the intervals hold its fit
rejections   the test of fit on real ballots
planted      lengths that are each bloc's own, and lengths that are shared
separated    coverage where the model is true
level        the test of fit where the model is true, and under Benter's dampening
covariates   coverage of coefficients and shares, and which covariates are said to matter
choice       how often the planted k is found
"""

from dataclasses import replace

import numpy as np
from real import DUBLIN, ballots_of, main

import plident
from plident import PlackettLuceMixture
from plident.fitting.distance import matched
from plident.fitting.selection import chosen
from plident.model.ballots import EMPTY, Covariate, Voters, collect
from plident.model.design import Design
from plident.model.point import Point, scaled
from plident.model.sampling import draw, draw_survey

IRISH = {"covariates": ["age", "gov.sat"]}
BEST_KNOWN = [
    ("apa-1980.csv", {}, 3, {}, -50150.570),
    ("apa-1980.csv", {}, 5, {}, -50031.073),
    ("edinburgh-2022.blt", {}, 7, {}, -48574.908),
    ("edinburgh-2022.blt", {}, 7, {"lengths": "shared"}, -49436.570),
    (DUBLIN, {}, 4, {}, -207205.972),
    ("irish-1997.csv", {}, 3, {"lengths": "bloc"}, -4203.489),
    ("irish-1997-voters.csv", {}, 3, {"lengths": "shared"}, -4207.024),
    ("irish-1997-voters.csv", {}, 3, {"lengths": "shared", "noise": True}, -4211.255),
    ("irish-1997-voters.csv", IRISH, 3, {"lengths": "shared"}, -4174.015),
]
POPULATIONS = {
    "issues-maxdiff.csv": 3,
    "irish-1997.csv": 3,
    "apa-1980.csv": 4,
    "beaches.csv": 2,
    "edinburgh-2022.blt": 6,
}
TWO = Point(np.full(2, 0.5), np.array([[0.45, 0.25, 0.15, 0.1, 0.05], [0.25, 0.1, 0.1, 0.25, 0.3]]))
OWN_LENGTHS = np.array([[0.6, 0.2, 0.1, 0.1], [0.05, 0.1, 0.15, 0.7]])
SEPARATED = Point(np.array([0.6, 0.4]), np.array([[0.6, 0.25, 0.1, 0.05], [0.05, 0.1, 0.3, 0.55]]))
THREE = Point(
    np.array([0.45, 0.33, 0.22]),
    scaled(np.array([[12, 6, 3, 2, 1, 1], [1, 2, 12, 6, 1, 3], [2, 1, 1, 3, 12, 6]], float)),
)
# The constant, a number that moves a share by 0.15 between its quartiles, a weaker one, an
# indicator, and a number with no effect.
LOG_ODDS = np.array([[0, 0, 0, 0, 0], [-0.3, 0.49, 0, 0.5, 0], [-0.6, 0, 0.3, -0.5, 0]])


def fitted(ballots, k, seed, **options):
    """With the defaults, but no time for a proof, which has no bearing on these figures."""
    model = PlackettLuceMixture(k, random_state=seed, **options).fit(ballots)
    model.verify(time_limit=0)
    return model.result_


def named(orders, m):
    return collect(orders, None, None, "ABCDEFGHIJ"[:m])


def order_of(truth, point):
    """The blocs of the point, in the order of the true ones that they resemble."""
    numbered = Point(np.arange(point.k, dtype=float), point.worths)
    return matched(replace(truth, noise=None), numbered).weights.astype(int)


def judged(truth, estimates, lower, upper):
    """Coverage, and the median of each width over the one that the true spread calls for."""
    is_held = (np.array(lower) <= truth + 1e-6) & (truth - 1e-6 <= np.array(upper))
    needed = 3.92 * np.sqrt(np.mean((np.array(estimates) - truth) ** 2, axis=0))
    widths = np.nan_to_num(np.subtract(upper, lower), nan=1)
    return f"{is_held.mean():.1%} at {np.median(widths / needed):.2f} times the width"


def coverage_of(truth, results):
    rows = []
    for result in results:
        order, k = order_of(truth, result.point), truth.k
        parts = (result.point.flat, *result.precision.bounds(result.point))
        rows.append([np.append(x[:k][order], x[k:].reshape(k, -1)[order]) for x in parts])
    table = np.array(rows).transpose(1, 0, 2)
    weights = judged(truth.weights, *table[..., : truth.k])
    return f"weights {weights}; worths {judged(truth.worths.ravel(), *table[..., truth.k :])}"


def best(data):
    for name, reading, k, options, target in BEST_KNOWN:
        ballots = ballots_of(data, name, **reading)
        models = [PlackettLuceMixture(k, random_state=s, **options).fit(ballots) for s in range(10)]
        found = np.array([model.log_likelihood_ for model in models])
        line = f"{(found > target - 0.002).sum()} of 10 reach {target:.3f}, best {found.max():.3f}"
        if "voters" in name:
            proofs = [model.verify(near_rival=False) for model in models]
            line += (
                f"; {sum(p.verdict == 'identifiable' and plident.check(p) for p in proofs)} proved"
            )
        print(name, reading or "", options or "", f"k = {k}: {line}", flush=True)


def coverage(data, samples=40):
    for name, k in POPULATIONS.items():
        population, rng = ballots_of(data, name), np.random.default_rng(0)
        truth = chosen(
            PlackettLuceMixture(k, n_init=60, random_state=0).fit(population)._fits
        ).point
        n = population.shape[0]
        results = (fitted(population[rng.integers(n, size=n)], k, s) for s in range(samples))
        print(f"{name}, k = {k}, {samples} samples: {coverage_of(truth, results)}", flush=True)


def rejections(data):
    for name, k in {"edinburgh-2022.blt": 7, "apa-1980.csv": 5, "issues-maxdiff.csv": 3}.items():
        print(name, f"k = {k}:", goodness(ballots_of(data, name), k, 0))
    print("irish-1997.csv k = 3:", goodness(ballots_of(data, "irish-1997.csv"), 3, 0))


def goodness(ballots, k, seed, **options):
    (fit,) = PlackettLuceMixture(k, random_state=seed, **options).fit(ballots)._fits
    found = fit.goodness
    return found.p_value, found.misplaced, found.by_chance, found.spread


def cut(orders, blocs, lengths, rng):
    """The first 1, 2 or 3 places or all, with each bloc's chances."""
    classes = (rng.random((len(orders), 1)) > lengths.cumsum(axis=1)[blocs]).sum(axis=1)
    places = np.array([1, 2, 3, orders.shape[1]])[classes]
    return np.where(np.arange(orders.shape[1]) < places[:, None], orders, EMPTY)


def planted(samples=20, n=8000):
    for name, lengths in {
        "own": OWN_LENGTHS,
        "shared": OWN_LENGTHS.mean(0) * np.ones((2, 1)),
    }.items():
        right = even = 0
        for seed in range(samples):
            rng = np.random.default_rng(seed)
            ballots = named(cut(*draw(TWO, n, rng), lengths, rng), 5)
            model = PlackettLuceMixture("auto", random_state=seed).fit(ballots)
            is_right = model.n_components_ == 2 and bool(model.mixture_.lengths) == (name == "own")
            right, even = right + is_right, even + (is_right and model.weights_[0] <= 0.53)
        print(f"{name}: k = 2 and those lengths in {right} of {samples}, within 0.03 in {even}")


def separated(samples=200, n=2000):
    sets = (named(draw(SEPARATED, n, np.random.default_rng(s))[0], 4) for s in range(samples))
    results = (fitted(ballots, 2, seed, n_init=2) for seed, ballots in enumerate(sets))
    print(f"{samples} samples of {n:,}: {coverage_of(SEPARATED, results)}")


def surveyed(design, n, rng):
    survey, names = draw_survey(THREE, design, n, rng), "ABCDEF"
    ballots = collect(
        survey.orders, None, None, names, "top" if survey.offered is None else "subset"
    )
    if survey.voters is None:
        return ballots
    return ballots.by_voter(Voters(tuple(map(str, range(n))), survey.voters))


def dampened(n, rng, powers=(1, 0.8, 0.6, 0.45, 0.3)):
    """Benter's model: each later choice follows a lower power of the worths."""
    logs = np.log(THREE.worths)[rng.choice(3, n, p=THREE.weights)]
    is_left, orders = np.ones(logs.shape, bool), []
    for power in powers:
        keys = np.where(is_left, power * logs + rng.gumbel(size=logs.shape), -np.inf)
        orders.append(keys.argmax(axis=1))
        is_left[np.arange(n), orders[-1]] = False
    return named(np.column_stack(orders), 6)


def level(samples=100):
    kinds = {
        "full rankings": lambda rng: surveyed(Design.drawn(6), 1000, rng),
        "top 2": lambda rng: surveyed(Design.drawn(6, 2), 1000, rng),
        "mixed lengths": lambda rng: named(
            cut(*draw(THREE, 2000, rng), OWN_LENGTHS[[0, 1, 1]], rng), 6
        ),
        "one pair a voter": lambda rng: surveyed(Design.drawn(6, None, 2), 2000, rng),
        "ten pairs a voter": lambda rng: surveyed(Design.drawn(6, None, 2, 10), 200, rng),
        "three top-3 ballots a voter": lambda rng: surveyed(Design.drawn(6, 3, None, 3), 200, rng),
        "Benter's dampening": lambda rng: dampened(10_000, rng),
    }
    for name, sampler in kinds.items():
        count = samples // 5 if "Benter" in name else samples
        sets = (sampler(np.random.default_rng(seed)) for seed in range(count))
        p = np.array([goodness(b, 3, s, n_init=2, max_iter=300)[0] for s, b in enumerate(sets)])
        print(
            f"{name}: {(p <= 0.05).sum()} of {count} rejected; median p {np.median(p):.2f}",
            flush=True,
        )


def with_covariates(n, rng):
    x = np.column_stack(
        [np.ones(n), rng.normal(size=(n, 2)), rng.random(n) < 0.4, rng.normal(size=n)]
    )
    blocs = (rng.random((n, 1)) > scaled(np.exp(x @ LOG_ODDS.T)).cumsum(axis=1)).sum(axis=1)
    orders = np.argsort(-np.log(THREE.worths)[blocs] - rng.gumbel(size=(n, 6)))
    known = (Covariate(name, x[:, j], None) for j, name in enumerate(["a", "b", "c", "idle"], 1))
    return replace(named(orders, 6), covariates=tuple(known)), x


def true_shares(voters, column, values):
    tables = np.repeat(voters[None], len(values), axis=0)
    tables[:, :, column] = np.array(values, float)[:, None]
    return scaled(np.exp(tables @ LOG_ODDS.T)).mean(axis=1)


def covariates(samples=60, n=2000):
    everyone = with_covariates(100_000, np.random.default_rng(10**6))[1]
    moved = np.ptp(true_shares(everyone, 1, [-0.6745, 0.6745]), axis=0).max()
    odds, shares, matters = [], [], []
    for seed in range(samples):
        result = fitted(with_covariates(n, np.random.default_rng(seed))[0], 3, seed, n_init=3)
        found, order = result.covariates, order_of(THREE, result.point)
        matters.append([effect.bic_change < 0 for effect in found.effects])
        if order[0] == 0:  # else the log-odds are against another bloc
            odds.append(np.array([found.coefficients, found.lower, found.upper])[:, order[1:]])
        errors = [
            np.array([e.shares.estimates, e.shares.lower, e.shares.upper])[..., order]
            - true_shares(everyone, j, e.values)
            for j, e in enumerate(found.effects, 1)
        ]
        shares.append(np.hstack(errors))
    print(f"coefficients, {len(odds)} samples: {judged(LOG_ODDS[1:], *np.swapaxes(odds, 0, 1))}")
    print(f"shares, {samples} samples: {judged(0, *np.swapaxes(shares, 0, 1))}")
    first, *_, idle = np.sum(matters, axis=0)
    print(f"said to matter, of {samples}: {first} for a shift of {moved:.3f}, and {idle} for none")


def choice(samples=20, n=2000):
    uniform = Point(
        np.append(0.8 * THREE.weights, 0.2), np.vstack([THREE.worths, np.full(6, 1 / 6)])
    )
    for truth, noise in ((THREE, False), (uniform, True)):
        sets = (named(draw(truth, n, np.random.default_rng(s))[0], 6) for s in range(samples))
        models = (PlackettLuceMixture("auto", noise=noise, random_state=0).fit(b) for b in sets)
        right = sum(model.n_components_ == truth.k for model in models)
        print(f"k = {truth.k}{', with noise' * noise}: found in {right} of {samples}", flush=True)


if __name__ == "__main__":
    main(__doc__, (best, coverage, rejections), (planted, separated, level, covariates, choice))
