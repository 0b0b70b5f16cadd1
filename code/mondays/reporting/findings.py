"""The comparisons that a report puts into words, tables and its figure."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .comparisons import Contrast, contrasts, ratio_of
from .draws import Draws, Estimate
from .predictors import Predictor
from .regression import COUNTED, MEASURED, MOST_LEVELS, Array, Regression
from .words import level, places_of


@dataclass(frozen=True)
class Scale:
    """The one number by which outcomes are compared. A probability is shown as a percentage."""

    kind: str
    name: str
    ratio_name: str | None
    cut: int = 0

    @property
    def percent(self) -> bool:
        return self.kind == "probability"

    def summarise(self, draws: Draws, averages: Array) -> Estimate:
        """An average outcome in its own right. The draws come first in `averages`."""
        if self.percent:
            return draws.summarise_percent(self.of(averages))
        return draws.summarise(self.of(averages), ratio=self.kind == "geometric mean")

    def of(self, averages: Array) -> Array:
        return averages[..., self.cut :].sum(axis=-1) * (100 if self.percent else 1)


@dataclass(frozen=True)
class Finding:
    """`ratio` is the model's own odds or rate ratio, or a ratio of averages."""

    value: Any
    reference: Any
    within: Any
    average: float
    reference_average: float
    difference: Estimate
    ratio: Estimate | None


@dataclass(frozen=True)
class Findings:
    """What the model says about one predictor.

    `slope` is a straight line's difference or ratio for each `step`. `gap` is how far the two
    differences in `subgroups` differ, where there are just two.
    """

    predictor: Predictor
    overall: list[Finding]
    by: Predictor | None = None
    subgroups: tuple[Finding, ...] = ()
    gap: Estimate | None = None
    slope: Estimate | None = None
    step: float = 1


def scale_of(regression: Regression) -> Scale:
    outcome = regression.outcome
    if outcome.log_scale is not None:
        name = f"geometric mean of {outcome.columns[0]}"
        return Scale("geometric mean", name, "ratio of geometric means")
    if regression.family in MEASURED:
        return Scale("mean", f"mean of {outcome.name}", None)
    if regression.family in COUNTED:
        return Scale("mean", f"mean count of {outcome.name}", "rate ratio")
    if not outcome.grades:
        return Scale("probability", f"probability of {event_of(regression)}", "odds ratio")
    cut = regression.middle_cut
    grade = level(outcome.grades[cut]) + (" or higher" if cut < len(outcome.grades) - 1 else "")
    if not isinstance(outcome.grades[cut], str):
        grade = f"{outcome.name} = {grade}"
    return Scale("probability", f"probability of {grade}", "odds ratio", cut)


def event_of(regression: Regression) -> str:
    name, event = regression.outcome.name, regression.outcome.event
    return name if event is None else f"{name} = {level(event)}"


def find(
    regression: Regression,
    draws: Draws,
    predictors: dict[str, Predictor],
    identifier: Hashable | None = None,
) -> list[Findings]:
    # The person, or a category with very many levels, is there only to be adjusted for.
    shown = {
        name: p
        for name, p in predictors.items()
        if len(p.values) <= MOST_LEVELS
        and (name != identifier or p.measured or len(predictors) == 1)
    }
    found = []
    for predictor in shown.values():
        if predictor.shape == "line":
            predictor = replace(predictor, values=[predictor.values[0], predictor.values[-1]])
        overall, _ = _compare(regression, draws, predictor, None)
        findings = Findings(predictor, overall)
        if predictor.shape == "line" and not predictor.partners:
            step = _step(regression.rows[predictor.name])
            ends = (predictor.reference, predictor.values[-1])
            moved = _change(regression, draws, predictor.name, *ends) * step / np.ptp(ends)
            findings = replace(findings, slope=_on_own_scale(regression, draws, moved), step=step)
        found.append(findings)
        for name in predictor.partners:
            if name in shown and _leads(shown[predictor.name], shown[name], list(shown)):
                subgroups, gap = _compare(regression, draws, predictor, shown[name])
                found.append(Findings(predictor, overall, shown[name], tuple(subgroups), gap))
    return found


def common_places(findings: list[Findings]) -> int:
    """The fewest decimal places for any difference, so that they can be read side by side."""
    return min((places_of(found.overall[0].difference) for found in findings[:1]), default=0)


def _leads(predictor: Predictor, partner: Predictor, order: list[str]) -> bool:
    """In an interaction, the column with fewer levels is compared within those of the other."""
    first, second = ((p.measured, len(p.values), order.index(p.name)) for p in (predictor, partner))
    return first < second


def _compare(
    regression: Regression, draws: Draws, predictor: Predictor, by: Predictor | None
) -> tuple[list[Finding], Estimate | None]:
    scale = scale_of(regression)
    found = contrasts(regression, draws, predictor.name, predictor.reference, predictor.others, by)
    pairs = [(scale.of(c.average), scale.of(c.reference_average)) for c in found]
    findings = [
        Finding(
            contrast.value,
            contrast.reference,
            contrast.within,
            draws.summarise(average).estimate,
            draws.summarise(base).estimate,
            draws.summarise(average - base),
            _ratio(regression, draws, predictor, by, contrast),
        )
        for contrast, (average, base) in zip(found, pairs, strict=True)
    ]
    if by is None or len(by.values) != 2 or len(found) != 2:
        return findings, None
    return findings, draws.summarise(np.subtract(*pairs[1]) - np.subtract(*pairs[0]))


def _ratio(
    regression: Regression,
    draws: Draws,
    predictor: Predictor,
    by: Predictor | None,
    found: Contrast,
) -> Estimate | None:
    scale = scale_of(regression)
    if scale.ratio_name is None:
        return None
    if not scale.percent:
        return ratio_of(regression, draws, found.average[:, 0], found.reference_average[:, 0])
    # No single odds ratio holds while a column that it depends on is left to vary.
    if set(predictor.partners) - {by.name if by else None}:
        return None
    fixed = {by.name: found.within} if by else {}
    moved = _change(regression, draws, predictor.name, found.reference, found.value, fixed)
    return _on_own_scale(regression, draws, moved)


def _change(
    regression: Regression, draws: Draws, column: str, start: Any, end: Any, fixed: Any = None
) -> Array:
    """The change in the linear predictor as a column goes from one value to another."""
    changes = {name: [value] * 2 for name, value in (fixed or {}).items()} | {column: [start, end]}
    before, after = regression.matrix_for([0, 0], changes)[:, : len(regression.labels)]
    return draws.coefficients @ (after - before)


def _on_own_scale(regression: Regression, draws: Draws, change: Array) -> Estimate:
    if scale_of(regression).ratio_name is None:
        return draws.summarise(change)
    return draws.summarise(np.exp(change * (regression.outcome.log_scale or 1)), ratio=True)


def _step(column: pd.Series) -> float:
    """One unit, unless that is far too small or too large to be worth reporting on."""
    sd = column.std()
    if 0.4 <= sd < 10 or (sd < 1 and (column % 1 == 0).all()):
        return 1
    return 10.0 ** np.floor(np.log10(sd))


def coefficient_table(regression: Regression, draws: Draws) -> pd.DataFrame:
    if (fit := regression.classical) is None:
        columns = list(draws.summarise(draws.coefficients)[:3])
    else:
        columns = [np.asarray(fit.params), *np.asarray(fit.conf_int()).T]
    names = ["estimate", "low", "high"]
    table = pd.DataFrame(dict(zip(names, columns, strict=True)), index=regression.labels)
    if regression.family not in MEASURED:
        with np.errstate(over="ignore"):
            table = np.exp(table)
    return table if fit is None else table.assign(p=np.asarray(fit.pvalues))
