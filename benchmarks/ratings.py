"""The rating models against their peers, and their growth with the data.

    python benchmarks/ratings.py [PART ...] [--data FOLDER] [--models NAME ...]

lists      the selection model beside popularity, item kNN and plain EASE
newcomers  lists for users who came after the fit
growth     the selection model on generated choices, and on ten times as many
commands   the same, as whole commands
peer       the hybrid against scikit-surprise
accuracy   each model that predicts ratings, or those of --models
scale      the hybrid on generated ratings, and on ten times as many

With no name all run. FOLDER holds train.csv, valid.csv, test.csv and MovieLens's movies.csv.
Times are CPU seconds on one thread.
"""

import argparse
import os
import resource
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import ceil
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse, stats
from threadpoolctl import threadpool_limits
from timing import medians

from plident import ratings
from plident.ratings.data import ITEM, USER, index_ratings
from plident.ratings.graphs import cosine_arcs
from plident.ratings.settings import RECIPES
from plident.readers.ratings import read_features, read_ratings

ROOT = Path(__file__).resolve().parent.parent
SELECTION, SPARSE = ratings.Settings("selection"), ratings.Settings("selection", neighbours=100)
SIZES = [(1_000, 9_000), (10_000, 30_000)]  # users and items


def timed(function, *arguments, **options):
    with threadpool_limits(1):
        start = time.process_time()
        return function(*arguments, **options), time.process_time() - start


def read_split(folder):
    return [read_ratings(Path(folder, f"{n}.csv")).columns for n in ("train", "valid", "test")]


def peer(folder):
    import surprise

    train, _, test = read_split(folder)
    dataset = surprise.Dataset.__new__(surprise.Dataset)
    dataset.reader = surprise.Reader(rating_scale=(min(train[2]), max(train[2])))
    trainset = dataset.construct_trainset([(*row, None) for row in zip(*train, strict=True)])
    biases = {"reg_i": 3, "reg_u": 5}
    similarity = {"name": "pearson_baseline", "user_based": False}
    peers = {
        "biases": surprise.BaselineOnly(biases, verbose=False),
        "item kNN": surprise.KNNBaseline(sim_options=similarity, bsl_options=biases, verbose=False),
    }
    seconds = {}
    for name, algorithm in peers.items():
        _, seconds[name] = timed(algorithm.fit, trainset)
        rmse = surprise.accuracy.rmse(algorithm.test(zip(*test, strict=True)), verbose=False)
        print(f"Surprise {name}: RMSE {rmse:.4f}, {seconds[name]:.1f} s")
    model, ours = timed(ratings.fit, train)
    rmse = ratings.evaluate(model, test, ranking=False).rmse
    print(f"hybrid: RMSE {rmse:.4f}, {ours:.1f} s, {ours / seconds['item kNN']:.2f} × item kNN")


def accuracy(folder, names):
    train, valid, test = read_split(folder)
    genres = read_features(Path(folder, "movies.csv"))
    runs = {name: (ratings.Settings(name), None) for name in RECIPES if name != "selection"}
    runs |= {
        f"rbm-{c}": (ratings.Settings("rbm", coding=c), None) for c in ("ordinal", "categorical")
    }
    runs["hybrid-genres"] = ratings.Settings(), genres
    runs["user-mrf-cosine"] = ratings.Settings("user-mrf", similarity="cosine"), None
    runs["user-mrf-content"] = ratings.Settings("user-mrf", similarity="content"), genres
    runs["user-mrf-blocks"] = ratings.Settings("user-mrf", trainer="blocks"), None
    for name in names or runs:
        settings, contents = runs[name]
        model, seconds = timed(ratings.fit, train, settings, valid=valid, contents=contents)
        result = ratings.evaluate(model, test)
        edges_alone = ratings.evaluate(replace(model, offset=1e9), test).ndcg
        print(
            f"{name}: RMSE {result.rmse:.4f}, MAE {result.mae:.4f}, log loss {result.log_loss:.4f},"
            f" NDCG {result.ndcg:.4f} at offset {model.offset:g} and {edges_alone:.4f} at 1e9,"
            f" {seconds:.1f} s with tuning",
            flush=True,
        )


def by_user(table):
    items = {}
    for user, item, *_ in zip(*table, strict=True):
        items.setdefault(user, set()).add(item)
    return items


def judge(offered, wanted, known):
    """Each user's NDCG@10, hit and F1, by other code than `evaluate`'s, and the distinct items."""
    discounts, rows = 1 / np.log2(np.arange(2, 12)), []
    for user, items in wanted.items():
        hits = np.array([item in items for item in offered[user]])
        size = ceil(0.15 * len(known[user]))
        ndcg = discounts[np.flatnonzero(hits[:10])].sum() / discounts[: len(items)].sum()
        rows.append([ndcg, hits[:10].any(), 2 * hits[:size].sum() / (size + len(items))])
    return np.array(rows), len({item for user in wanted for item in offered[user][:10]})


def report(name, rows, distinct, baseline):
    gains = rows[:, 0] - baseline[:, 0]
    cells = [f"{column.mean():.4f} ± {stats.sem(column):.4f}" for column in [*rows.T, gains]]
    print("|", " | ".join([name, *cells, f"{distinct:,}"]), "|", flush=True)


def popularity(chose, _setting):
    return np.tile(chose.sum(axis=0), (chose.shape[0], 1))


def item_knn(chose, neighbours):
    """An item's summed cosines with those of its neighbours that the user chose."""
    tails, heads = cosine_arcs(chose.T.tocsr(), neighbours)
    unit = (chose * chose.sum(axis=0) ** -0.5).T.tocsr()
    pieces = np.array_split(np.array([tails, heads]), 100, axis=1)
    cosines = np.concatenate([(unit[a] * unit[b]).sum(axis=1) for a, b in pieces])
    return (chose @ sparse.csr_array((cosines, (tails, heads)), (chose.shape[1],) * 2)).toarray()


def ease(chose, penalty):
    """Steck's closed form, by way of the users' Gram matrix."""
    table = chose.toarray()
    gram = table @ table.T
    solved = np.linalg.solve(gram + penalty * np.eye(len(gram)), table)
    return gram @ solved / (1 - (table * solved).sum(axis=0))


def ranked(data, scores, *excluded):
    users, items = (side.rated for side in data.sides)
    offered = {}
    for user, row in zip(users, scores, strict=True):
        skipped = set().union(*(known.get(user, ()) for known in excluded))
        best = np.argsort(-row, kind="stable")[: 500 + len(skipped)]
        offered[user] = [items[place] for place in best if items[place] not in skipped]
    return offered


def recommended(model, users, **options):
    rows = groupby(ratings.recommend(model, users, **options), lambda row: row.user)
    return {user: [row.item for row in own] for user, own in rows}


def lists(folder):
    train, valid, test = read_split(folder)
    known, validation, wanted = map(by_user, (train, valid, test))
    data = index_ratings(train, {}, {})
    chose, results = data.indicators(USER)[:-1, :-1], {}
    grids = {popularity: [None], item_knn: [25, 50, 100, 200], ease: [100, 200, 300, 400, 800]}
    for method, grid in grids.items():
        tried = (judge(ranked(data, method(chose, x), known), validation, known) for x in grid)
        setting = grid[np.argmax([rows[:, 0].mean() for rows, _ in tried])]
        offered = ranked(data, method(chose, setting), known, validation)
        results[f"{method.__name__}, {setting}"] = judge(offered, wanted, known)
    plain, _ = list(results.values())[-1]
    print("| Recommender | NDCG@10 | Hit | Set F1 | NDCG less EASE's | Distinct items |")
    for name, result in results.items():
        report(name, *result, plain)
    genres = read_features(Path(folder, "movies.csv"))
    for name, table, settings, contents, ways in [
        ("two columns", train[:2], SELECTION, None, ["energy"]),
        ("ratings and genres", train, SELECTION, genres, ["energy", "set"]),
        ("sparse, ratings and genres", train, SPARSE, genres, ["energy"]),
    ]:
        model = ratings.fit(table, settings, valid=valid, contents=contents)
        for by in ways:
            tens = judge(recommended(model, wanted, by=by), wanted, known)
            whole = recommended(model, wanted, by=by, top=None if by == "set" else 500)
            tens[0][:, 2] = judge(whole, wanted, known)[0][:, 2]
            report(f"selection, {name}, by {by}", *tens, plain)


def newcomers(folder):
    """Every fifth user is left out of the fit, gives five ratings, and wants the rest of theirs."""
    rows = list(zip(*read_split(folder)[0], strict=True))
    np.random.default_rng(0).shuffle(rows)
    late = {user: [] for user in sorted({row[USER] for row in rows})[::5]}
    early = []
    for row in rows:
        late.get(row[USER], early).append(row)
    train, given, rest = (
        list(zip(*part, strict=True))
        for part in (
            early,
            [row for own in late.values() for row in own[:5]],
            [row for own in late.values() for row in own[5:]],
        )
    )
    known, wanted = by_user(given), by_user(rest)
    popular = [item for item, _ in Counter(train[ITEM]).most_common(20)]
    offered = {user: [item for item in popular if item not in known[user]] for user in late}
    plain = judge(offered, wanted, known)[0][:, 0]
    print(f"popularity, for {len(late)} newcomers: NDCG {plain.mean():.3f}")
    for settings in (SELECTION, ratings.Settings("hybrid")):
        offered = recommended(ratings.fit(train, settings), late, newcomers=given)
        ndcg = judge(offered, wanted, known)[0][:, 0]
        gain = f"{(ndcg - plain).mean():+.3f} ± {stats.sem(ndcg - plain):.3f}"
        print(f"{settings.model}: NDCG {ndcg.mean():.3f}, or {gain}")


def fit_generated(settings, users, items):
    table = ratings.generate(users, items, each=100)
    _, seconds = timed(ratings.fit, table[: 2 if settings.model == "selection" else 3], settings)
    return len(table[0]), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def scale(settings):
    times = []
    for users, items in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # for a peak of its own
            count, seconds, gigabytes = pool.submit(fit_generated, settings, users, items).result()
        times.append(seconds)
        print(f"{count:,} rows of {items:,} items: {seconds:.1f} s, peak {gigabytes:.2f} GB")
    print(f"{settings.model}, ratio of times: {times[1] / times[0]:.1f}")


def commands():
    """The selection model's whole command, at its defaults, on the same two tables."""
    with tempfile.TemporaryDirectory() as folder:
        runs = [("-c", "import sympy")]
        for users, items in SIZES:
            path, table = f"{folder}/{users}.csv", ratings.generate(users, items, each=100)
            np.savetxt(path, np.transpose(table[:2]), "%d", ",", header="user,item", comments="")
            runs.append(("-m", "plident", "ratings", "fit", path, "--model=selection", "-o", "m"))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        sympy, small, large = (cost.cpu_seconds for cost in medians(runs, 1))
    print(f"whole commands: {small:.1f} s and {large:.1f} s, ratio {large / small:.1f}")
    print(f"{small / sympy:.1f} and {large / sympy:.1f} times `import sympy`")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/ratings")
    parser.add_argument("--models", nargs="+")
    options = parser.parse_args()
    generated = {
        "scale": partial(scale, ratings.Settings()),
        "growth": partial(scale, SELECTION),
        "commands": commands,
    }
    real = {part.__name__: part for part in (lists, newcomers, peer)}
    real["accuracy"] = partial(accuracy, names=options.models)
    for part in options.parts or [*generated, *real]:  # a child's peak starts from its parent's
        if part in generated:
            generated[part]()
        elif part not in real:
            parser.error(f"there is no part called {part}")
        elif options.data.is_dir():
            real[part](options.data)
        else:
            print(f"Skipped {part}: give the folder of the ratings with --data.")


if __name__ == "__main__":
    main()
