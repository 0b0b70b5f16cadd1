"""Sampling a Bambi model until its chains have converged, and reading the draws."""

import logging
import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from .from_bambi import fitted_name, plain_name
from .posterior import check_belongs, parameter_names
from .regression import Regression

SEED = 1974
MOST_R_HAT = 1.01
FEWEST_EFFECTIVE = 400
MOST_GROUPS_CHECKED = 100
LONG_FIT_ROWS = 10_000
CAREFUL = {"tune": 2000, "draws": 4000, "nuts": {"target_accept": 0.99}}


@dataclass(frozen=True)
class Diagnostics:
    chains: int
    draws: int
    r_hat: float
    effective: float
    divergences: int

    @property
    def faults(self) -> list[str]:
        tests = {
            f"there was only {self.chains} chain": self.chains >= 2,
            f"R-hat reached {self.r_hat:.3f} (the limit is {MOST_R_HAT})": self.r_hat <= MOST_R_HAT,
            f"the effective sample size fell to {self.effective:.0f} (it needs "
            f"{FEWEST_EFFECTIVE})": self.effective >= FEWEST_EFFECTIVE,
            f"{self.divergences} transitions diverged": self.divergences == 0,
        }
        return [fault for fault, passed in tests.items() if not passed]


@dataclass(frozen=True)
class Sampled:
    """`replaced` holds the faults of a first fit that was set aside."""

    fit: Any
    diagnostics: Diagnostics
    seed: int | None
    replaced: list[str]


def converged_fit(model: Any, regression: Regression, fit: Any) -> Sampled:
    seed = None
    if fit is None:
        # A group term's sd mixes slowly, and more draws cost less than a second try.
        small_groups = regression.groups and len(regression.y) < LONG_FIT_ROWS
        fit, seed = _sample(model, regression, draws=2500 if small_groups else 1000), SEED
    else:
        check_belongs(model, regression, fit)
    first = diagnose(model, fit)
    if not first.faults:
        return Sampled(fit, first, seed, [])
    fit = _sample(model, regression, **CAREFUL)
    second = diagnose(model, fit)
    if second.faults:
        raise ValueError(
            "The chains have not converged, even with longer runs and smaller steps: "
            f"{' and '.join(second.faults)}. The data may say too little about some parameter. "
            "Centre the measurements with center(x), set narrower priors, or simplify the model. "
            "A term for fewer than five groups is better as an ordinary predictor."
        )
    return Sampled(fit, second, SEED, first.faults)


def _sample(model: Any, regression: Regression, **settings: Any) -> Any:
    import pytensor

    from .. import rewrites  # noqa: F401

    terms = [term for part in model.conditional_parameters.values() for term in part.terms.values()]
    for term in [*terms, model.response_term]:
        if (plain := plain_name(fitted_name(term))) != fitted_name(term):
            term.alias, model.built = plain, False
    work = len(regression.y) * max(1, len(regression.outcome.grades) / 2.5)
    # The report itself says what was modelled and how it was sampled.
    loggers = {logger: logger.level for logger in map(logging.getLogger, ("pymc", "bambi"))}
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with pytensor.config.change_flags(cxx=""), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "DataTree.ds is deprecated", FutureWarning)
            return model.fit(
                inference_method="nutpie",
                chains=4,
                random_seed=SEED,
                progressbar=work >= LONG_FIT_ROWS or sys.stdout.isatty(),
                compute_convergence_checks=False,
                **settings,
            )
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)


def diagnose(model: Any, fit: Any) -> Diagnostics:
    from arviz_stats.base import array_stats

    chains, draws = fit.posterior.sizes["chain"], fit.posterior.sizes["draw"]
    blocks = []
    for name in parameter_names(model):
        values = fit.posterior[name].values.reshape(chains, draws, -1)
        per_group = any(dim.endswith("__factor_dim") for dim in fit.posterior[name].dims)
        step = -(-values.shape[2] // MOST_GROUPS_CHECKED) if per_group else 1
        blocks.append(values[..., ::step])
    values = np.concatenate(blocks, axis=2).transpose(2, 0, 1)
    bulk = array_stats.ess(values, method="bulk")
    tail = array_stats.ess(values, method="tail", prob=(0.05, 0.95))
    return Diagnostics(
        chains,
        draws,
        r_hat=float(np.max(array_stats.rhat(values))) if chains > 1 else 1.0,
        effective=float(np.min([bulk, tail])),
        divergences=int(fit.sample_stats["diverging"].sum()),
    )
