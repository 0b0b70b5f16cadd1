"""Stops for a formula and rows that cannot support an estimate, whatever is fitted to them."""

import warnings
from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import linalg, optimize
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from ..validation import listing
from .regression import COUNTED, Array, Regression

MOST_INFLATION = 200
MOST_LEVERAGE = 0.95
MOST_SHIFT = 3


def check_gaps(regression: Regression) -> None:
    rows = regression.rows
    if gaps := [name for name in rows if rows[name].isna().any()]:
        raise ValueError(
            f"The formula turns the gaps in {listing(gaps)} into values, as if they were answers. "
            f"Drop those rows first, with data.dropna(subset={gaps})."
        )


def check_values(regression: Regression) -> None:
    y = regression.y
    pieces = {regression.outcome.name: y, "the offset": regression.offset}
    pieces |= {term.name: regression.x[:, term.span] for term in regression.terms}
    for name, values in pieces.items():
        if bad := (~np.isfinite(values)).reshape(len(y), -1).any(axis=1).sum():
            raise ValueError(
                f"{name} is infinite or undefined in {bad:,} of the rows, as the logarithm of 0 "
                "is. Correct those values, or use another transformation."
            )
    if np.ptp(y) == 0:
        raise ValueError(
            f"The outcome {regression.outcome.name} is the same in all {len(y):,} rows used, so "
            "there is nothing to model. Check how it is coded."
        )
    source, *others = regression.outcome.columns
    if source in regression.predictors and not others:
        raise ValueError(f"{source!r} is both the outcome and a predictor. Keep it as one.")
    if len(y) <= len(regression.labels) + 1:
        raise ValueError(
            f"{len(y):,} rows are too few for {len(regression.labels):,} coefficients. Use fewer "
            "terms, and check that no column of numbers was read as text."
        )


def check_rows_stand_alone(regression: Regression) -> None:
    """Try extreme changes now, so that a formula that cannot take them stops before the fit."""
    rows = regression.rows
    for name in regression.predictors:
        if is_numeric_dtype(rows[name]):
            for value in (rows[name].min(), rows[name].max()):
                regression.matrix_for([0] * 50, {name: [value] * 50})
    regression.matrix_for([0], {name: rows[name].iloc[:1] for name in regression.inputs})


def with_constant(regression: Regression) -> Array:
    """The model's matrix. An ordered outcome's thresholds stand in for an intercept."""
    if regression.family == "cumulative":
        return np.column_stack([regression.x, np.ones(len(regression.y))])
    return regression.x


def check_rank(regression: Regression) -> None:
    x, labels = with_constant(regression), np.array([*regression.labels, "the thresholds"])
    lengths = np.linalg.norm(x, axis=0)
    if (empty := np.flatnonzero(lengths == 0)).size:
        raise ValueError(
            f"No row used has {listing(labels[empty].tolist())}, so it cannot be estimated. Drop "
            "an unused level with .cat.remove_unused_categories(), merge levels, or leave out "
            "the interaction."
        )
    _, sizes, directions = np.linalg.svd(np.linalg.qr(x / lengths, mode="r"))
    if sizes.size and sizes[-1] < 1e-10 * sizes[0]:
        tied = labels[np.flatnonzero(abs(directions[-1]) > 1e-6)].tolist()
        raise ValueError(
            f"The predictors are collinear: among {listing(tied)}, one can be worked out from the "
            "others, so the data cannot tell them apart. Leave one out, or merge levels that "
            "always go together."
        )


def check_collinearity(regression: Regression) -> str:
    check_rank(regression)
    check_derived_columns(regression)
    # A column is expected to resemble its own powers and products, so only its first term counts.
    firsts = {t.columns: t for t in reversed(regression.terms) if len(t.columns) == 1}
    kept = [term for term in reversed(firsts.values()) if len(term.labels) == 1]
    if len(kept) > 1:
        correlation = np.corrcoef([regression.x[:, term.span.start] for term in kept])
        inflation = np.linalg.inv(correlation).diagonal()
        if inflation.max() > MOST_INFLATION:
            tied = [
                t.name for t, v in zip(kept, inflation, strict=True) if v > inflation.max() / 20
            ]
            raise ValueError(
                f"The predictors {listing(tied)} are almost collinear (a variance inflation "
                f"factor of {inflation.max():,.0f}), so the data cannot tell them apart. Leave "
                "one out. If one is a power of another, write it in the formula, as I(age**2)."
            )
        return f"None found. The largest variance inflation factor was {inflation.max():.1f}."
    return "None found."


def check_derived_columns(regression: Regression) -> None:
    """A square or product kept as its own column would stay put while its source was changed."""
    rows = regression.rows[regression.predictors].drop_duplicates()
    coded = {}
    for name, column in rows.items():
        if is_numeric_dtype(column) or column.nunique() == 2:
            values = column.to_numpy(float) if is_numeric_dtype(column) else pd.factorize(column)[0]
            if values.std() > 0:
                coded[name] = values.astype(float)
    if len(coded) < 2:
        return
    names, table = list(coded), np.column_stack(list(coded.values()))
    scaled = (table - table.mean(axis=0)) / table.std(axis=0)

    def explained(basis: Array, among: slice) -> Array:
        basis = np.c_[np.ones(len(basis[among])), basis[among]]
        misses = scaled[among] - basis @ np.linalg.lstsq(basis, scaled[among])[0]
        return (misses**2).mean(axis=0) < 1e-6

    for sources, basis, example in _recipes(names, table, scaled):
        # A few rows rule out nearly every recipe.
        if explained(basis, slice(200)).sum() > len(sources):
            for k in set(np.flatnonzero(explained(basis, slice(None)))) - set(sources):
                if len(rows) > 5 or (len(sources) == 2 and len(rows) == 4):
                    raise ValueError(
                        f"{names[k]!r} is worked out from {listing(names[i] for i in sources)}, "
                        "but the formula does not know that, and would predict for impossible "
                        f"cases. Write it in the formula instead, as in {example}."
                    )


def _recipes(
    names: list[str], table: Array, scaled: Array
) -> Iterator[tuple[list[int], Array, str]]:
    """Ways to work a column out: the sources, a basis, and how a formula would say it."""
    for i, name in enumerate(names):
        if len(np.unique(table[:, i])) > 4:
            yield [i], scaled[:, [i]] ** [1, 2, 3], f"I({name}**2)"
            if table[:, i].min() > 0:
                yield [i], np.log(table[:, [i]]), f"np.log({name})"
    for i, j in combinations(range(len(names)), 2):
        product = scaled[:, i] * scaled[:, j]
        yield [i, j], np.c_[scaled[:, [i, j]], product], f"{names[i]}:{names[j]}"


def check_separation(regression: Regression) -> str:
    fit, x = regression.classical, regression.x
    signed = x / abs(x).max(axis=0) * (2 * regression.y - 1)[:, None]
    converged = getattr(fit, "mle_retvals", {}).get("converged", getattr(fit, "converged", True))
    if not converged or abs(x @ np.asarray(fit.params)).max() > 6:
        # Separation is a direction that predicts no row wrongly and some row rightly.
        signed = np.unique(signed, axis=0)
        best = optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(len(signed)), bounds=(-1, 1))
        if best.success and -best.fun > 1e-6:
            names = [regression.labels[i] for i in regression.slopes if abs(best.x[i]) > 1e-6]
            raise ValueError(
                f"The fit is separated: {listing(names)} predicts the outcome perfectly in some "
                "rows, so an odds ratio is infinite and its interval means nothing. Merge sparse "
                'levels, or fit it in Bambi with a prior such as bmb.Prior("Normal", mu=0, '
                "sigma=2.5)."
            )
    if not converged:
        raise ValueError(
            "statsmodels' fit did not converge. Centre the measurements with center(x), or pass "
            "maxiter=200 to fit."
        )
    return "None found."


def working_fit(regression: Regression, keep: Any = slice(None)) -> Any:
    """A quick classical fit with no group terms, for checks made before sampling."""
    x, y, offset = regression.x[keep], regression.y[keep], regression.offset[keep]
    kinds = {"gaussian": families.Gaussian, "bernoulli": families.Binomial}
    with warnings.catch_warnings(action="ignore"):
        fit = GLM(y, x, kinds.get(regression.family, families.Poisson)(), offset).fit()
        if regression.family == "negativebinomial":
            excess = ((y - fit.mu) ** 2 - fit.mu).sum() / (fit.mu**2).sum()
            family = families.NegativeBinomial(alpha=max(excess, 1e-6))
            fit = GLM(y, x, family, offset).fit(start_params=fit.params)
    return fit


def leverages(x: Array) -> Array:
    return (linalg.qr(x, mode="economic")[0] ** 2).sum(axis=1)


def _errors(fit: Any) -> Array:
    """The usual or the robust standard errors, so that a varied group is not taken for a slip."""
    covariance = fit.cov_params()
    robust = np.linalg.norm(fit.model.score_obs(fit.params, scale=fit.scale) @ covariance, axis=0)
    return np.fmax(fit.bse, robust)


def check_lone_rows(regression: Regression, identifier: Hashable | None = None) -> str:
    x = with_constant(regression)
    leverage = leverages(x)
    if leverage[row := int(leverage.argmax())] > MOST_LEVERAGE:
        shares = np.linalg.pinv(x / np.linalg.norm(x, axis=0))[: len(regression.labels)] ** 2
        share = shares[:, row] / shares.sum(axis=1)
        label = regression.labels[max(regression.slopes or [0], key=lambda i: share[i])]
        raise ValueError(
            f"One row alone decides the estimate for {label}: {regression.row_name(row)} is unlike "
            "all the others in it. Check that row for a mistake. If it is right, merge its level "
            "with another, use a simpler curve, or leave out the predictor or the row."
        )
    finding = f"None found. The greatest leverage was {leverage.max():.2f}"
    # The t family discounts a wild outcome itself, and the others have no quick stand-in.
    skip = regression.groups and regression.family != "gaussian"
    if skip or regression.family not in ("gaussian", "bernoulli", *COUNTED) or not x.size:
        return f"{finding}."
    full = working_fit(regression)
    if regression.family == "gaussian" and full.scale < 1e-20 * regression.y.var():
        raise ValueError(
            "The predictors give the outcome exactly, so there is no scatter to model. Leave out "
            "any predictor that the outcome was worked out from."
        )
    influence = full.resid_pearson**2 * leverage / (1 - leverage) ** 2
    # A person's own level is bound to rest on her few rows.
    own = {label for t in regression.terms if identifier in t.columns for label in t.labels}
    slopes = [i for i in regression.slopes if regression.labels[i] not in own]
    largest = 0.0
    for row in {int(influence.argmax()), int(leverage.argmax())}:
        without = working_fit(regression, np.arange(len(x)) != row)
        with np.errstate(divide="ignore", invalid="ignore"):
            shifts = np.nan_to_num(abs(full.params - without.params) / _errors(without), posinf=0)
        worst = max(slopes or [0], key=lambda i: shifts[i])
        if shifts[worst] > MOST_SHIFT:
            cure = ', or use Bambi\'s family="t"' if regression.family == "gaussian" else ""
            raise ValueError(
                f"One row alone decides the estimate for {regression.labels[worst]}: leaving out "
                f"{regression.row_name(row)} moves it by {shifts[worst]:.1f} standard errors. "
                "Check that row for a mistake, or a code such as 999. If it is right, take the "
                f"logarithm of the skewed column{cure}."
            )
        largest = max(largest, shifts[worst])
    return (
        f"{finding}, and leaving out the most influential row moved no estimate by more than "
        f"{np.ceil(largest * 10) / 10:.1f} standard errors."
    )
