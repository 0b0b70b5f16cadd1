"""Sampled output escapes nbval, so each fit that really ran must be checked, or shown to fail."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from bookbuild.execute import kernels
from bookbuild.execute.program import parse, program_of
from bookbuild.execute.sampled import Fit, sampled_cells
from bookbuild.export.snapshots import metadata_of, snapshot_cells, unchecked_fits
from bookbuild.layout import executable_pages, snapshot_path, source_of

SET_UP = """import mondays
mondays.set_up_sampling()
import bambi as bmb, nutpie, pandas as pd, pymc as pm
from pymc import sample as draw
from checks import converged, matches_estimate
settings = {"chains": 4, "draws": 2000, "progressbar": False, "random_seed": 1}
with pm.Model() as model:
    pm.Normal("x")
"""
CELLS = [
    SET_UP,
    "with model:\n    plain = draw(**settings)",
    "coin = pd.DataFrame({'y': [0, 1] * 50})\n"
    "formula = bmb.Model('y ~ 1', coin, family='bernoulli').fit(**settings)",
    "compiled = nutpie.compile_pymc_model(model)\n"
    "def again(seed):\n    return nutpie.sample(compiled, chains=4, seed=seed, progress_bar=False)",
    "diagnosed, compared = again(1), again(2)",
    "converged(formula); matches_estimate(formula.posterior['Intercept'], 0)",
    "converged(diagnosed); matches_estimate(compared.posterior['x'], 0)",
]


@pytest.mark.parametrize("page", executable_pages())
def test_every_fit_is_checked_and_the_snapshot_knows_of_it(site, page):
    program = program_of(parse(source_of(page)))
    assert unchecked_fits(program) == set()
    recorded = nbformat.read(snapshot_path(page), as_version=4)
    assert recorded.metadata == metadata_of(page, program)
    assert [cell.metadata for cell in recorded.cells] == [
        cell.metadata for cell in snapshot_cells(program)
    ]


def test_a_fit_is_noticed_however_it_is_called_and_needs_both_checks():
    fits = kernels.run("page", new_notebook(cells=list(map(new_code_cell, CELLS))))
    assert fits == [Fit(2, 2, False), Fit(3, 2, True), Fit(5, 1, False), Fit(5, 1, False)]


def test_draws_are_followed_from_cell_to_cell():
    cells = {
        "table, rows = {}, []": False,
        "size = 3\nfit = anything()": True,
        "mean = fit.mean()": True,
        "table['a'] = mean": True,
        "print(table)": True,
        "rows.append(mean)": True,
        "print(rows)": True,
        "mean = 3": False,
        "print(mean, size)": False,
        "for name in fit:\n    part = fit[name]": True,
        "print([name for name in 'ab'], (lambda part: part)(1))": False,
        "print(name)": True,
        "print([name for name in name])": True,
        "for letter in 'ab':\n    if letter:\n        part = 1\n    print(part)": True,
        "for name in 'ab':\n    part = name * 2\n    print(part)": False,
    }
    assert list(sampled_cells(list(cells), [Fit(2, 2, True)])) == list(cells.values())
