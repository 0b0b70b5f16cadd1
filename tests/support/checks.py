"""What the chapters' hidden cells use to hold their results to the truth."""

import atexit
import json
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

from fits import note_compared, note_diagnosed

# Computed in R, independently of this project's code.
reference, second_term = (
    json.loads(Path(__file__).with_name(f"{name}-values.json").read_text("utf-8"))
    for name in ("reference", "second-term")
)


def move_to_empty_folder():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.chdir(folder)


def close(actual, expected, rel=1e-6, abs=0.0):
    """`expected` may be one of the reference's dictionaries, whose values are taken in order."""
    if isinstance(expected, dict):
        expected = list(expected.values())
    np.testing.assert_allclose(
        np.asarray(actual, dtype=float), expected, rtol=0 if abs else rel, atol=abs, equal_nan=False
    )


def line_named(ax, label):
    """The x and y of the line that a reader would take a label to name.

    That is the one in the legend or, of the lines in any label's colour, the nearest to it.
    """
    from matplotlib.colors import to_hex

    if in_legend := [line for line in ax.lines if line.get_label() == label]:
        return in_legend[0].get_xydata().T
    (text,) = (text for text in ax.texts if text.get_text() == label)

    def distance(line):
        path = line.get_path().interpolated(1 if line.get_linestyle() == "None" else 20)
        points = line.get_transform().transform(path.vertices)
        return np.hypot(*(points - ax.transData.transform(text.xy)).T).min()

    def ink(artist):
        return to_hex(artist.get_color())

    inks = set(map(ink, ax.texts))
    nearest = min((line for line in ax.lines if ink(line) in inks), key=distance)
    assert ink(nearest) == ink(text), f"{label!r} is beside another label's line"
    return nearest.get_xydata().T


def height_of(ax, label, x):
    return np.interp(x, *line_named(ax, label))


def converged(fit):
    import arviz as az

    table = az.summary(fit, kind="diagnostics", round_to="none")
    assert fit.posterior.sizes["chain"] == 4
    assert (table.r_hat <= 1.01).all(), table
    assert (table[["ess_bulk", "ess_tail"]] >= 400).all(axis=None), table
    assert fit.sample_stats["diverging"].sum() == 0, "there were divergences"
    note_diagnosed(fit)


def all_converged(fits):
    """For a simulation's many fits, among which a few would miss `converged` by chance."""
    import arviz as az

    for fit in fits:
        for draws in fit.posterior.data_vars.values():
            columns = draws.values.reshape(*draws.shape[:2], -1).transpose(2, 0, 1)
            assert all(az.rhat(column) <= 1.05 for column in columns), "R-hat is over 1.05"
        assert fit.sample_stats["diverging"].mean() <= 0.001, "there were divergences"
        note_diagnosed(fit, needs_comparing=False)


def matches_exact(draws, exact):
    """Hold draws, shaped (chain, draw), to a SciPy distribution within four Monte Carlo errors."""
    import arviz as az

    draws = np.atleast_2d(draws)
    note_compared(draws)
    close(draws.mean(), exact.mean(), abs=4 * az.mcse(draws, method="mean"))
    close(draws.std(), exact.std(), abs=4 * az.mcse(draws, method="sd"))


def matches_estimate(draws, estimate, se=None, within=0.15):
    """Hold draws to a mode, least squares or REML, within a fraction of the posterior sd."""
    draws = np.asarray(draws)
    note_compared(draws)
    close(draws.mean(), estimate, abs=within * draws.std())
    if se is not None:
        close(draws.std(), se, abs=within * draws.std())


def failed(fit):
    """For a fit that is there to show divergences."""
    assert fit.sample_stats["diverging"].sum() > 0
    note_diagnosed(fit, needs_comparing=False)
