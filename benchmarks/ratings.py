"""The rating models against scikit-surprise, and their growth with the number of ratings.

    python benchmarks/ratings.py [peer] [accuracy] [scale] [--data FOLDER] [--models NAME ...]

`peer` times the hybrid against item kNN, `accuracy` measures each model and two ranking baselines,
and `scale` fits generated ratings and ten times as many. With no name all three run. FOLDER holds
train.csv, valid.csv, test.csv and MovieLens's movies.csv. Times are CPU seconds on one thread.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from plident import ratings
from plident.ratings.data import ITEM, index_ratings
from plident.ratings.ranking import CUTOFF, best, held_out, ndcg
from plident.ratings.settings import RECIPES
from plident.readers.ratings import read_features, read_ratings

ROOT = Path(__file__).resolve().parent.parent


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
    ranking_baselines(train, valid, test)
    runs = {name: (ratings.Settings(name), None) for name in RECIPES}
    runs |= {
        f"rbm-{c}": (ratings.Settings("rbm", coding=c), None) for c in ("ordinal", "categorical")
    }
    runs["hybrid-genres"] = ratings.Settings(), read_features(Path(folder, "movies.csv"))
    for name in names or runs:
        settings, contents = runs[name]
        model, seconds = timed(ratings.fit, train, settings, valid=valid, contents=contents)
        result = ratings.evaluate(model, test)
        print(
            f"{name}: RMSE {result.rmse:.4f}, MAE {result.mae:.4f}, log loss {result.log_loss:.4f},"
            f" NDCG {result.ndcg:.4f} at offset {model.offset:g}, {seconds:.1f} s with tuning",
            flush=True,
        )


def ranking_baselines(train, valid, test):
    """Popularity, and an item's summed cosines with those of its 100 neighbours that were rated."""
    data = index_ratings(train, {}, {})
    rated, held = data.matrix(np.ones(len(data))), held_out(data, test)
    known = rated + held_out(data, valid).relevant
    counts = data.counts(ITEM).astype(float)
    unit = sparse.csr_array(rated.T * counts.clip(1)[:, None] ** -0.5)
    columns, rows = unit.T.tocsr(), []
    for item in range(len(counts)):
        cosines = (unit[[item]] @ columns).toarray()[0]
        cosines[item] = 0
        near = best(cosines, 100)
        rows.append(sparse.csr_array((cosines[near], (0 * near, near)), shape=(1, len(counts))))
    similar = sparse.vstack(rows).tocsr()
    for name, score in [("popularity", lambda _: counts), ("item kNN", similar.dot)]:
        gains = []
        for user in held.users:
            own, seen, relevant = (m[[user]].toarray()[0] for m in (rated, known, held.relevant))
            gains.append(ndcg(best(np.where(seen, -np.inf, score(own))[:-1], CUTOFF), relevant))
        print(f"{name}: NDCG {np.mean(gains):.4f}", flush=True)


def fit_generated(users, items):
    table = ratings.generate(users, items, each=100)
    _, seconds = timed(ratings.fit, table)
    return len(table[0]), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def scale():
    times = []
    for users, items in [(1_000, 9_000), (10_000, 30_000)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # for a peak of its own
            count, seconds, gigabytes = pool.submit(fit_generated, users, items).result()
        times.append(seconds)
        print(f"{count:,} ratings of {items:,} items: {seconds:.1f} s, peak {gigabytes:.2f} GB")
    print(f"ratio of times: {times[1] / times[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("runs", nargs="*", default=["peer", "accuracy", "scale"])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/ratings")
    parser.add_argument("--models", nargs="+")
    options = parser.parse_args()
    for run in options.runs:
        if run == "scale":
            scale()
        elif run not in ("peer", "accuracy"):
            parser.error(f"there is no run called {run}")
        elif not options.data.is_dir():
            print(f"Skipped {run}: give the folder of the ratings with --data.")
        elif run == "peer":
            peer(options.data)
        else:
            accuracy(options.data, options.models)


if __name__ == "__main__":
    main()
