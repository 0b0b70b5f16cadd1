"""The library's heavy functions, beside their peers."""

import importlib.util
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import comparisons, survey
from timing import compare, seconds, watch

import mondays
from r_language import has_packages, run_r

BRADLEY_TERRY_2 = """
library(BradleyTerry2)
rows <- read.csv("{path}")
cat(system.time({{
  items <- unique(c(rows$left, rows$right))
  won <- rows$choice == rows$left
  wins <- table(factor(rows$choice, items), factor(ifelse(won, rows$right, rows$left), items))
  BTabilities(BTm(cbind(win1, win2), player1, player2, data = countsToBinomial(wins)))
}})[["elapsed"]])
"""
MEMORY = """
from inputs import comparisons
import mondays
mondays.bradley_terry(mondays.count_wins(comparisons(1000, 10**6)))
"""


def time_ranking(rows):
    return seconds(lambda: mondays.bradley_terry(mondays.count_wins(rows)).strengths, repeats=5)


def time_choix(rows):
    """choix is given its items already numbered, and gives no standard errors."""
    if not importlib.util.find_spec("choix"):
        return None, None
    import choix

    loser = rows.left.where(rows.left != rows.choice, rows.right)
    codes, items = pd.factorize(pd.concat([rows.choice, loser]))
    (winners, losers), n = codes.reshape(2, -1), len(items)
    pairs = list(zip(winners.tolist(), losers.tolist(), strict=True))

    def dense():
        choix.ilsr_pairwise_dense(np.bincount(winners * n + losers, minlength=n * n).reshape(n, n))

    return seconds(lambda: choix.ilsr_pairwise(n, pairs)), seconds(dense, repeats=3)


def ranking():
    large, small = comparisons(1000, 10**6), comparisons(100, 10**5)
    ours, (sparse, dense) = time_ranking(large), time_choix(large)
    compare("1,000 items, a million comparisons", ours, "choix.ilsr_pairwise", sparse, faster=10)
    compare("the same", ours, "choix.ilsr_pairwise_dense", dense)
    memory = watch([sys.executable, "-c", MEMORY], cwd=Path(__file__).parent)[1]
    print(f"  peak memory, making the rows included: {memory:.2f} GB (goal: under 1)")
    in_r = None
    if has_packages("BradleyTerry2"):
        with tempfile.TemporaryDirectory() as folder:
            small.to_csv(path := Path(folder, "rows.csv"))
            in_r = float(run_r(BRADLEY_TERRY_2.format(path=path.as_posix())))
    compare("100 items, 100,000 comparisons", time_ranking(small), "BradleyTerry2", in_r, faster=20)


def tables():
    rng = np.random.default_rng(0)
    plain = survey(10**6)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 999, 10**6), "D")
    kinds = {
        "a survey": (plain, {}),
        "long decimals": (pd.DataFrame(rng.normal(size=(10**6, 4)), columns=list("abcd")), {}),
        "names and dates": (plain.assign(name="Lee, " + plain.id.astype(str), seen=days), {}),
        "three columns, codes first": (plain.iloc[:, :3].assign(id="P" + plain.id.astype(str)), {}),
        "decimal commas": (plain, {"sep": ";", "decimal": ","}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for kind, (table, style) in kinds.items():
            table.to_csv(path, index=False, **style)
            readers = partial(mondays.read_table, path), partial(pd.read_csv, path, **style)
            ours, theirs = np.median([list(map(seconds, readers)) for _ in range(5)], axis=0)
            compare(f"a million rows, {kind}", ours, "pandas.read_csv", theirs, within=5)


def importing():
    def start(code):
        return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), repeats=7)

    pandas = start("import pandas")
    compare("import mondays", start("import mondays"), "import pandas", pandas, within=1.3)
    first_use = start("import mondays; mondays.load_heights()")
    compare("and load a data set", first_use, "import pandas", pandas, within=1.3)
