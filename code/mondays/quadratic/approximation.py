"""The quadratic approximation to a PyMC model's posterior."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pymc as pm
from scipy import stats

from ..validation import listing, probabilities
from .fidelity import explore, far_off, is_nearly_normal, weighty_rivals
from .peaks import Peak, Vector, climb, differences, find_peak, find_rivals, misshapen_axes
from .posterior import Posterior


@dataclass(frozen=True)
class QuadraticFit:
    """A normal distribution that approximates a posterior.

    Attributes
    ----------
    mode : Series
        The peak of the posterior, on each parameter's own scale.
    """

    mode: pd.Series
    _axes: Vector = field(repr=False)

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the parameters."""
        return pd.DataFrame(self._axes @ self._axes.T, self.mode.index, self.mode.index)

    def summary(self, prob: float = 0.95) -> pd.DataFrame:
        """Give each parameter's `mean`, `sd` and the ends of its equal-tailed interval."""
        tail = float(1 - probabilities(prob, "prob")) / 2
        table = pd.DataFrame({"mean": self.mode, "sd": np.linalg.norm(self._axes, axis=1)})
        for share in (tail, 1 - tail):
            table[f"{100 * share:g}%"] = table["mean"] + stats.norm.ppf(share) * table["sd"]
        return table

    def draws(self, size: int = 4000, random_seed: Any = None) -> pd.DataFrame:
        """Draw from the approximation. Being normal, it can stray past a parameter's bounds."""
        noise = np.random.default_rng(random_seed).standard_normal((size, self._axes.shape[1]))
        return pd.DataFrame(noise @ self._axes.T, columns=self.mode.index) + self.mode


def quadratic_approximation(model: pm.Model) -> QuadraticFit:
    """Approximate a posterior by the normal distribution with the same peak and curvature.

    This is the counterpart of `quap` in McElreath's rethinking package. The peak and the
    curvature are those of the parameters as declared, not of PyMC's transformed ones.
    It climbs from several starting points, keeps the highest peak, and then checks the bell
    against the posterior itself. The check is for gross errors: with few observations a bell
    that passes is still rough, and no search can be sure of finding every peak.

    Parameters
    ----------
    model
        A PyMC model whose parameters are all continuous.

    Raises
    ------
    ValueError
        If a parameter is discrete, or the posterior has no rounded peak inside its bounds.
        If other peaks hold over 2.5% of the posterior. If, in units of a parameter's true
        posterior sd (or its interquartile range, if smaller), its estimate is over about 1.5
        from the median, or an end of its 95% interval is 1.5 too far out or 2 too far in.

    Examples
    --------
    >>> with pm.Model() as globe:
    ...     water = pm.Uniform("water", 0, 1)
    ...     _ = pm.Binomial("seen", n=9, p=water, observed=6)
    >>> quadratic_approximation(globe).summary().round(3)
            mean     sd   2.5%  97.5%
    water  0.667  0.157  0.359  0.975
    """
    if not isinstance(model, pm.Model) or not model.free_RVs:
        raise ValueError("Give a PyMC model with at least one parameter: `with pm.Model() as ...`.")
    if discrete := [value.name for value in model.discrete_value_vars]:
        raise ValueError(
            f"{listing(discrete)} is discrete, so the posterior has no curvature. Use pm.sample."
        )
    with np.errstate(all="ignore"):
        posterior = Posterior(model)
        if not np.isfinite(posterior.log_density(posterior.start)[0]):
            raise ValueError(
                "The search failed: the data are impossible at the model's starting values. "
                "Look for missing or impossible values, or set `initval` on a parameter."
            )
        tops = [climb(posterior.log_density, start) for start in posterior.starts()]
        peak = find_peak(posterior.log_density, tops)
        doubtful = misshapen_axes(posterior.log_density, peak)
        if doubtful.size or not peak.settled:
            raise ValueError(posterior.explain(peak, doubtful))
        # At a peak the gradient is zero, so the chain rule carries the curvature to the
        # parameters' own scale exactly.
        axes = differences(posterior.own_scale, peak.point, peak.axes)
        mode, sd = posterior.own_scale(peak.point), np.linalg.norm(axes, axis=1)
        _require_one_peak(posterior, peak, tops)
        _require_likeness(posterior, peak, mode, sd)
        return QuadraticFit(pd.Series(mode, posterior.labels), axes)


def _require_one_peak(posterior: Posterior, peak: Peak, tops: list[Vector]) -> None:
    further = [climb(posterior.log_density, start, peak.axes) for start in posterior.around(peak)]
    rivals = find_rivals(posterior.log_density, peak, tops + further)
    if rivals := weighty_rivals(posterior, peak, rivals):
        gaps = np.abs([rival.point - peak.point for rival in rivals]).max(axis=0)
        gaps /= np.linalg.norm(peak.axes, axis=1)
        raise ValueError(
            f"The posterior has more than one peak in {posterior.names(gaps > gaps.max() / 4)}, "
            "and one bell cannot describe it. Give a prior that rules out all but one, or use "
            "pm.sample and compare its chains."
        )


def _require_likeness(posterior: Posterior, peak: Peak, mode: Vector, sd: Vector) -> None:
    if is_nearly_normal(posterior, peak):
        return
    draws = np.array([posterior.own_scale(point) for point in explore(posterior, peak)])
    if (wrong := far_off(mode, sd, draws)).any():
        names = listing(dict.fromkeys(posterior.own_owners[wrong].tolist()))
        raise ValueError(
            f"The posterior is far from a bell in {names}, so the approximation would mislead. "
            "That is usual in a multilevel model, or with few data for each parameter. "
            "Use pm.sample."
        )
