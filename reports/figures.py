"""Redraw Figures 1 and 2 of Zhao, Piech and Xia (2016): error and time against n.

    python reports/figures.py              simulate, write figures.csv and draw
    python reports/figures.py --redraw     draw from figures.csv

As in the paper, m = 4 and k = 2, the weight is uniform and both components are Dirichlet(1).
The error is the squared distance of (weight, component 1, component 2) from the truth, under
the better of the two labellings. Times are CPU times, from the raw rankings to the estimate.
"""

import argparse
import csv
import io
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from plident import jobs
from plident.files import write_atomically
from plident.fitting import emm
from plident.fitting.likelihood import Likelihood
from plident.fitting.moments import Moments
from plident.fitting.records import Records
from plident.fitting.search import by_emm, by_gmm, mild_starts
from plident.fitting.settings import Settings
from plident.model.ballots import collect
from plident.model.point import Point
from plident.model.sampling import draw

STARTS = 4
METHODS = {
    "GMM": Settings("gmm", STARTS),
    "GMM, no ridge": Settings("gmm", STARTS, ridge=False),
    "GMM, two-step": Settings("gmm", STARTS, two_step=True),
    "EMM-10-1": Settings("emm", 1, max_iter=10, accelerate=False),
    "EMM-20-1": Settings("emm", 1, max_iter=20, accelerate=False),
    "EMM, converged": Settings("emm", STARTS),
}
FIGURES = {
    1: ((200, 800, 2000), list(METHODS)),
    2: ((5000, 20000, 45000), ["GMM", "EMM, converged"]),
}


def squared_error(estimate, truth):
    return min(
        (estimate.weights[labels[0]] - truth.weights[0]) ** 2
        + ((estimate.worths[labels] - truth.worths) ** 2).sum()
        for labels in ([0, 1], [1, 0])
    )


def best_run(summary, settings):
    if settings.method == "gmm":
        return by_gmm(summary, 2, settings).runs[0]
    if not settings.accelerate:
        return by_emm(summary, 2, settings).runs[0]
    # GMM's starts and none of the default search's moves, so that only the methods differ.
    limits = {"iterations": settings.max_iter, "tol": settings.tol}
    runs = (emm.accelerated(summary, start, **limits) for start in mild_starts(4, 2, settings))
    return max(runs, key=lambda run: run.objective)


def trial(job):
    """For each method: the error, the seconds to summarise the rankings, and those to optimise."""
    figure, n, index = job
    rng = np.random.default_rng(index)  # every n sees the same truths
    truth = Point.random(4, 2, rng)
    rankings = draw(truth, n, rng)[0]
    results = []
    for name in FIGURES[figure][1]:
        settings = replace(METHODS[name], seed=index)
        began = time.process_time()
        ballots = collect(rankings, None, None, "abcd")
        is_gmm = settings.method == "gmm"
        summary = Moments.of(ballots, 2) if is_gmm else Likelihood(Records.of(ballots))
        summarised = time.process_time()
        best = best_run(summary, settings)
        seconds = (summarised - began, time.process_time() - summarised)
        results.append((squared_error(best.point, truth), *seconds))
    return results


def simulate(figure, trials, workers):
    sizes, names = FIGURES[figure]
    for n in reversed(sizes):
        work = ((figure, n, index) for index in range(trials))
        results = np.array(list(jobs.run(trial, work, workers=workers)))
        for name, (errors, summarise, optimise) in zip(
            names, results.transpose(1, 2, 0), strict=True
        ):
            row = {
                "figure": figure,
                "method": name,
                "n": n,
                "trials": trials,
                "mse": f"{errors.mean():.4f}",
                "mse_standard_error": f"{errors.std(ddof=1) / trials**0.5:.4f}",
                "median_error": f"{np.median(errors):.4f}",
                "summarise_ms": f"{1000 * summarise.mean():.2f}",
                "optimise_ms": f"{1000 * optimise.mean():.2f}",
            }
            print(*row.values(), sep="\t", file=sys.stderr)
            yield row


def write_table(path, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(path, text.getvalue())


def draw_figure(figure, rows, path):
    canvas = Figure(figsize=(10, 4), layout="constrained")
    error_axes, time_axes = canvas.subplots(1, 2)
    rows = sorted((r for r in rows if int(r["figure"]) == figure), key=lambda r: int(r["n"]))
    for name in FIGURES[figure][1]:
        columns = ("n", "mse", "mse_standard_error", "summarise_ms", "optimise_ms")
        values = [[float(r[key]) for key in columns] for r in rows if r["method"] == name]
        n, mse, spread, summarise, optimise = np.array(values).T
        index = list(METHODS).index(name)
        style = {"color": f"C{index}", "marker": "oxsv^D"[index]}
        error_axes.errorbar(n, mse, 1.96 * spread, label=name, capsize=3, **style)
        time_axes.plot(n, summarise + optimise, label=name, **style)
        if figure == 2 and name == "GMM":
            time_axes.plot(n, summarise, ":", label="GMM-Moments", color=style["color"])
            time_axes.plot(n, optimise, "--", label="GMM-Opt", color=style["color"])
    error_axes.set(xlabel="rankings", ylabel="mean squared error, with 95% interval", ylim=0)
    time_axes.set(xlabel="rankings", ylabel="CPU milliseconds for one fit", ylim=0)
    canvas.legend(*time_axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)
    canvas.suptitle(
        f"Figure {figure}: two components of 4 alternatives, {rows[0]['trials']} trials"
    )
    picture = io.BytesIO()
    canvas.savefig(picture, format="png", dpi=130)
    write_atomically(path, picture.getvalue())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, nargs=2, default=(2000, 1000), help="of each figure")
    parser.add_argument("--workers", type=int, default=-1)
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent)
    parser.add_argument("--redraw", action="store_true", help="draw from the stored table")
    options = parser.parse_args()
    table = options.folder / "figures.csv"
    if not options.redraw:
        plan = zip(FIGURES, options.trials, strict=True)
        rows = [row for figure, trials in plan for row in simulate(figure, trials, options.workers)]
        write_table(table, rows)
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    for figure in FIGURES:
        draw_figure(figure, rows, options.folder / f"figure-{figure}.png")


if __name__ == "__main__":
    main()
