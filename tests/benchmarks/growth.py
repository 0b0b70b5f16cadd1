"""Each public function whose input can grow, at the book's size and at 10 and 100 times that."""

import contextlib
import io
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import matplotlib.figure
import numpy as np
import pandas as pd
import pymc as pm
import pyreadstat
import reports
from inputs import answers, calculate, comparisons, survey
from timing import seconds

import mondays

rng = np.random.default_rng(7)


def regression(rows, slopes):
    x = rng.normal(size=(rows, slopes))
    with pm.Model() as model:
        mean = pm.Normal("a", 0, 100) + x @ pm.Normal("b", 0, 10, shape=slopes)
        pm.Normal("y", mean, 1, observed=x.sum(1) + rng.normal(size=rows))
    return (model,)


def saved(folder, rows, suffix):
    path, table = folder / f"survey{suffix}", survey(rows)
    writers = {".csv": table.to_csv, ".xlsx": table.to_excel}
    writers.get(suffix, lambda path: pyreadstat.write_sav(table, path))(path)
    return (path,)


def choice_files(folder, people):
    for person in range(people):
        comparisons(5, 10, seed=person).assign(seconds=person).to_csv(folder / f"{person}.csv")
    return (folder,)


def explore(frames):
    play = mondays.Explorer(n=mondays.Slider("n", range(frames), start=0))
    layer = play.layer(lambda n: {"x": np.arange(50), "y": rng.random(50) * n})
    play.show(layer.mark_line().encode(x="x:Q", y="y:Q"), lambda n: str(n))


def plot(fit):
    mondays.plot_strengths(fit, matplotlib.figure.Figure().subplots(), top=30)


def cases(k, folder):
    """A name, a function and a maker of its arguments, at k times the book's size."""
    square = pd.DataFrame([[168, 345], [287, 4235]]).rename_axis(index="a", columns="b") * k
    side = np.arange(round(40 * k**0.5))

    def wins():
        return mondays.count_wins(comparisons(25 * k, 3000 * k))

    return {
        "predictive_values": (
            lambda p: mondays.predictive_values(prevalence=p, sensitivity=0.9, specificity=0.8),
            lambda: (rng.random(200 * k),),
        ),
        "beta_posterior": (mondays.beta_posterior, lambda: (rng.integers(0, 99, 1400 * k), 99)),
        "compare_risks": (
            lambda: mondays.compare_risks(square, group=("a", 0), event=("b", 0)),
            tuple,
        ),
        "diagnostic_accuracy": (
            lambda: mondays.diagnostic_accuracy(square, positive=("a", 0), condition=("b", 0)),
            tuple,
        ),
        "sum_of_squares": (
            mondays.sum_of_squares,
            lambda: (rng.random((1000, 1)), rng.random(1000 * k), *rng.random((2, 1000 * k))),
        ),
        "quadratic_approximation, rows": (
            mondays.quadratic_approximation,
            lambda: regression(352 * k, 1),
        ),
        "quadratic_approximation, slopes": (
            mondays.quadratic_approximation,
            lambda: regression(1000, 3 * k),
        ),
        "read_table, CSV": (mondays.read_table, lambda: saved(folder, 10_000 * k, ".csv")),
        "read_table, Excel": (mondays.read_table, lambda: saved(folder, 1000 * k, ".xlsx")),
        "read_hse, SPSS": (mondays.read_hse, lambda: saved(folder, 10_000 * k, ".sav")),
        "read_choices": (mondays.read_choices, lambda: choice_files(folder, 20 * k)),
        "count_wins": (mondays.count_wins, lambda: (comparisons(25 * k, 3000 * k),)),
        "bradley_terry, items": (mondays.bradley_terry, lambda: (wins(),)),
        "plot_strengths": (plot, lambda: (mondays.bradley_terry(wins()),)),
        "write_experiment": (
            mondays.write_experiment,
            lambda: (range(2 * k), folder / "study.html"),
        ),
        "Explorer": (explore, lambda: (200 * k,)),
        "show_surface": (
            mondays.show_surface,
            lambda: (side, side, side[:, None] * side, [[0, 0, 0]], tuple("xyz")),
        ),
        "Calculator": (calculate, lambda: (20 * k,)),
        "score_scale": (
            partial(mondays.score_scale, low=1, high=5, reverse=["q3"], most_missing=2),
            lambda: (answers(5000 * k),),
        ),
        **reports.cases(k, folder),
    }


def measure(name, k):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        function, make = cases(k, Path(folder))[name]
        arguments = make()
        call = partial(function, *arguments)
        # A quick call may be mostly importing, or noise, so it is tried again.
        if (taken := seconds(call)) < 2:
            taken = seconds(call, repeats=3 if taken < 0.5 else 1)
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return f"{1000 * taken:9.1f} ms {peak / 1e6:7.1f} MB"


def run():
    print("  time, and peak memory in Python and NumPy, at 1, 10 and 100 times the book's size")
    for name in cases(1, None):
        print(f"  {name:32}", *(measure(name, k) for k in (1, 10, 100)), flush=True)
