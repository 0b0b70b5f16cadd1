"""A stop for groups whose slopes differ, where the model gives them all one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import linalg, sparse, special, stats
from scipy.sparse.linalg import lsmr

from ..stats.independence import in_formula
from .design_checks import with_constant
from .regression import COUNTED, MEASURED, MOST_LEVELS, Array, GroupTerm, Regression
from .spread_checks import CHANCE, MOST_WIDENING
from .words import joined

FEWEST_GROUPS = 5
STEPS = 8
# As a prior with an sd of 2 would, this keeps a group with no events at a finite level.
DAMPING = 0.5


def check_slopes(regression: Regression) -> str:
    """Compare each slope's standard error with one that lets a group's residuals go together."""
    weights, residuals = _fit_each_group(regression)
    found = [
        (*result, group)
        for group in regression.groups
        if group.slope is None and group.codes.max() + 1 >= FEWEST_GROUPS
        for result in _widenings(regression, group, weights, residuals)
    ]
    if not found:
        return "No slope that the groups share could be checked within them."
    suspects = [one for one in found if one[0] > MOST_WIDENING]
    for widening, chance, columns, group in sorted(suspects, key=lambda one: -one[0]):
        if chance < 4 * CHANCE / max(2, len(found)):
            counts = regression.rows[list(columns)].groupby(group.codes).nunique().max()
            varying = [name for name in columns if counts[name] > 1]
            raise ValueError(
                f"The slope for {joined(varying)} differs between levels of {group.factor}, but "
                "the model gives them all the same one. That makes its interval too narrow: it "
                f"should be about {widening:.1f} times as wide. "
                + _cure(regression, varying, group)
            )
    if (most := max(one[0] for one in found)) < 1.005:
        return "Allowing for a slope in each group would widen no interval."
    return (
        f"Allowing for a slope in each group would widen an interval by at most {most - 1:.0%}"
        f"{', which chance could explain' if suspects else ''}."
    )


def _fit_each_group(regression: Regression) -> tuple[Array, Array]:
    """Root weights and weighted residuals, with every group's effects as plain coefficients."""
    y, size = regression.y, len(regression.y)
    # The damping is for the groups, so the common columns are made too long to feel it.
    blocks = [sparse.csr_array(linalg.orth(_unit(with_constant(regression))) * size**0.5 * 10)]
    for term in regression.groups:
        for values in _unit(regression.matrix[:, term.span]).T * size**0.5:
            blocks.append(sparse.csr_array((values, (np.arange(size), term.codes))))
    design = sparse.hstack(blocks).tocsr()

    def fitted(target: Array, roots: Array, damping: float) -> Array:
        weighted = sparse.diags_array(roots) @ design
        return design @ lsmr(weighted, target * roots, damping, 1e-9, 1e-9, maxiter=500)[0]

    if regression.family in MEASURED:
        target = y - regression.offset - np.mean(y - regression.offset)
        return np.ones(size), target - fitted(target, np.ones(size), 0)
    counted = regression.family in COUNTED
    if regression.outcome.grades:
        y = (y >= regression.middle_cut).astype(float)
    predictor = np.log(y + 0.5) if counted else special.logit((y + 0.5) / 2)
    for _ in range(STEPS):
        mean = np.exp(predictor) if counted else special.expit(predictor)
        roots = np.sqrt(mean if counted else mean * (1 - mean))
        target = predictor - regression.offset + (y - mean) / roots**2
        predictor = (fitted(target, roots, DAMPING) + regression.offset).clip(-25, 25)
    return roots, roots * (target + regression.offset - predictor)


def _unit(columns: Array) -> Array:
    return columns / np.linalg.norm(columns, axis=0).clip(1e-300)


def _widenings(
    regression: Regression, group: GroupTerm, roots: Array, residuals: Array
) -> Iterator[tuple[float, float, tuple[str, ...]]]:
    """For each slope that is estimated within groups: the widening, its chance, and its columns."""
    member = sparse.csr_array((np.ones(len(roots)), (group.codes, np.arange(len(roots)))))
    shares = roots**2 / (member @ roots**2)[group.codes]
    # Each group's own level has taken up some of its rows' scatter.
    squares = residuals**2 / (1 - shares).clip(1e-6)
    sloped = {c for term in regression.groups if term.factor == group.factor for c in term.columns}
    for x, contrasts in _slopes(regression):
        lengths = np.linalg.norm(x * roots[:, None], axis=0)
        within = (x - (member @ (x * shares[:, None]))[group.codes]) * roots[:, None] / lengths
        inverse = linalg.pinv(within, atol=1e-8)
        pooled = np.linalg.pinv(x * roots[:, None] / lengths)
        for columns, contrast in contrasts:
            scaled = _unit(contrast / lengths)
            influence = scaled @ inverse
            apart, information = influence**2 @ squares, member @ influence**2
            estimable = np.allclose(influence @ within, scaled, atol=1e-6)
            if sloped & set(columns) or not estimable or apart == 0:
                continue
            # Groups that say little about this slope count for little.
            groups = information.sum() ** 2 / (information**2).sum()
            if groups < FEWEST_GROUPS - 1:
                continue
            ratio = ((member @ (influence * residuals)) ** 2).sum() / apart * groups / (groups - 1)
            # What the model learns by comparing one group with another is not affected.
            share = min(1, ((scaled @ pooled) ** 2).sum() / information.sum())
            chance = stats.chi2.sf(ratio * (groups - 1), groups - 1)
            yield np.sqrt(1 + share * (ratio - 1)), chance, columns


def _slopes(regression: Regression) -> Iterator[tuple[Array, list[tuple[tuple[str, ...], Array]]]]:
    """Matrices, each with the contrasts to check in it and the data's columns behind them."""
    x = with_constant(regression)
    contrasts = []
    for term in regression.terms:
        if term.columns and len(term.labels) < MOST_LEVELS:
            units = np.eye(x.shape[1])[term.span]
            differences = units[1:] - units[0] if term.categorical else []
            contrasts += [(term.columns, contrast) for contrast in [*units, *differences]]
    yield x, contrasts
    # A curve, a category or an interaction spreads one trend thinly over several coefficients.
    for name in regression.predictors:
        column = regression.rows[name]
        if is_numeric_dtype(column) and sum(len(t.labels) for t in regression.terms_of(name)) > 1:
            line = np.column_stack([column.to_numpy(float), np.ones(len(column))])
            yield line, [((name,), np.array([1.0, 0.0]))]


def _cure(regression: Regression, varying: list[str], group: GroupTerm) -> str:
    rows = regression.rows
    factor = ":".join(map(in_formula, group.factor_columns))
    kept = [g.slope for g in regression.groups if g.factor == group.factor and g.slope]
    now, slopes = " + ".join(kept) or "1", " + ".join([*kept, *map(in_formula, varying)])
    # A level of its own for each group and occasion cannot be told from the residual.
    once = not pd.MultiIndex.from_arrays([group.codes, *map(rows.get, varying)]).has_duplicates
    if once and not all(is_numeric_dtype(rows[name]) for name in varying):
        return (
            f"Make a column of numbers from {joined(varying)}, such as time, and write "
            f"({' + '.join([*kept, 'time'])}|{factor}) in place of ({now}|{factor})."
        )
    return f"Write ({slopes}|{factor}) in place of ({now}|{factor})."
