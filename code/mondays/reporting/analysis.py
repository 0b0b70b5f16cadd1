"""The order of work: read the model, check it, fit it, and check the fit."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from . import design_checks, methods, spread_checks
from .draws import Draws, nudges
from .fitting import Sampled, converged_fit
from .from_bambi import read_bambi
from .from_statsmodels import read_statsmodels
from .posterior import read_draws
from .prior_checks import check_priors, check_priors_beforehand
from .regression import MEASURED, Regression
from .sample import Sample, read_sample
from .slope_checks import check_slopes


@dataclass(frozen=True)
class Analysis:
    """A fit that has passed every check. `checks` holds what each one found."""

    model: Any
    regression: Regression
    sample: Sample
    draws: Draws
    checks: dict[str, str]
    sampled: Sampled | None = None


def analyse(model: Any, fit: Any, person: Hashable | None, independent: bool) -> Analysis:
    regression = read(model, fit)
    sample, checks = check_beforehand(regression, person, independent)
    if regression.classical is not None:
        return Analysis(model, regression, sample, nudges(regression), checks)

    if fit is None:
        check_priors_beforehand(model, regression)
    sampled = converged_fit(model, regression, fit)
    draws = read_draws(model, sampled.fit)
    checks["Convergence"] = methods.convergence(regression, sampled)
    if sampled.replaced:
        checks["Convergence"] += f" A first fit was set aside: {' and '.join(sampled.replaced)}."
    checks |= check_afterwards(model, regression, sampled.fit, draws)
    return Analysis(model, regression, sample, draws, checks, sampled)


def read(model: Any, fit: Any = None) -> Regression:
    # By name, so that a classical report does not wait for Bambi to be imported.
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if "bambi" in packages and hasattr(model, "response_term"):
        return read_bambi(model)
    if "statsmodels" in packages:
        if not hasattr(model, "model") or fit is not None:
            raise ValueError("Give report a statsmodels fit alone, as in report(model.fit()).")
        return read_statsmodels(model)
    raise ValueError(
        f"report does not cover a {type(model).__name__}. Give it a Bambi model, as in "
        "report(model) or report(model, fit), or a fit from smf.ols or smf.logit."
    )


def check_beforehand(
    regression: Regression, person: Hashable | None = None, independent: bool = False
) -> tuple[Sample, dict[str, str]]:
    """Every check of the rows and the formula that needs no sampling."""
    design_checks.check_gaps(regression)
    sample = read_sample(regression, person, independent)
    design_checks.check_values(regression)
    checks = {"Repeated rows": sample.finding()}
    checks["Collinearity"] = design_checks.check_collinearity(regression)
    design_checks.check_rows_stand_alone(regression)
    if regression.family == "poisson" and not regression.groups:
        checks["Spread"] = spread_checks.check_dispersion(regression)
    if regression.family == "bernoulli" and regression.classical is not None:
        checks["Separation"] = design_checks.check_separation(regression)
    checks["Decisive rows"] = design_checks.check_lone_rows(regression, sample.blocks)
    if _is_least_squares(regression):
        checks["Spread"] = spread_checks.check_spreads(regression, sample.blocks)
    if regression.groups:
        checks["Slopes"] = check_slopes(regression)
    return sample, checks


def check_afterwards(model: Any, regression: Regression, fit: Any, draws: Draws) -> dict[str, str]:
    checks = {"Default priors": check_priors(model, regression, fit)}
    if regression.family in MEASURED and not _is_least_squares(regression):
        checks["Spread"] = spread_checks.check_fitted_spreads(regression, draws)
    elif regression.family == "poisson" and regression.groups:
        checks["Spread"] = spread_checks.check_fitted_dispersion(regression, draws)
    return checks


def _is_least_squares(regression: Regression) -> bool:
    return regression.family == "gaussian" and not regression.groups and regression.spread is None
