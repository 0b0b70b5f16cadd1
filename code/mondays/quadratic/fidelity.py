"""Hold a quadratic approximation against the posterior that it stands for."""

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from .peaks import Peak, Vector
from .posterior import Posterior

TAIL = 0.025

# In true sds. With few data every bell is rough: 2 successes in 3 tries overshoot by 1.3, and the
# sd of a regression on 15 rows falls short by 1.8.
MOST_SHIFT, MOST_OVERSHOOT, MOST_SHORTFALL = 1.5, 1.5, 2

PROBES = 60
STEADY_WEIGHTS = 0.15  # an sd of log importance weights; a Cauchy posterior gives 0.23
WARM_UP, TURNS, LEAPS = 50, 300, 4


def weighty_rivals(posterior: Posterior, peak: Peak, rivals: list[Peak]) -> list[Peak]:
    """The other peaks, if together they hold enough to contain an end of a 95% interval."""
    masses = [posterior.log_mass(p.point) + np.linalg.slogdet(p.axes)[1] for p in [peak, *rivals]]
    return rivals if special.softmax(masses)[0] < 1 - TAIL else []


def is_nearly_normal(posterior: Posterior, peak: Peak) -> bool:
    """Do draws from the bell all have much the same importance weight? With ample data they do."""
    shape = (1 + PROBES // posterior.chains, posterior.chains, len(peak.point))
    noise = np.random.default_rng(0).standard_normal(shape)
    heights = [posterior.log_masses(peak.point + z @ peak.axes.T)[0] for z in noise]
    return bool(np.std(heights + (noise**2).sum(axis=-1) / 2) < STEADY_WEIGHTS)


def explore(posterior: Posterior, peak: Peak) -> Vector:
    """Draw from the posterior by short chains of Hamiltonian Monte Carlo, starting at its peak.

    Importance weights would not do here: with many parameters they are uneven even for a good
    bell, and they cannot see what lies beyond a bad one. PyMC's samplers take seconds to compile.
    """
    rng, points = np.random.default_rng(0), np.tile(peak.point, (posterior.chains, 1))
    heights, slopes = posterior.log_masses(points)
    stride, path = 0.3, []
    for turn in range(WARM_UP + TURNS):
        steps = stride * rng.uniform(0.2, 1.8, (len(points), 1))
        trials, trial_slopes, momenta = points, slopes, rng.standard_normal(points.shape)
        energies = (momenta**2).sum(axis=1) / 2 - heights
        for _ in range(LEAPS):
            momenta = momenta + steps / 2 * trial_slopes @ peak.axes
            trials = trials + steps * momenta @ peak.axes.T
            trial_heights, trial_slopes = posterior.log_masses(trials)
            momenta = momenta + steps / 2 * trial_slopes @ peak.axes
        gains = energies + trial_heights - (momenta**2).sum(axis=1) / 2
        chances = np.where(np.isfinite(gains), np.exp(np.minimum(gains, 0)), 0)
        moves = rng.random(len(points)) < chances
        points = np.where(moves[:, None], trials, points)
        slopes = np.where(moves[:, None], trial_slopes, slopes)
        heights = np.where(moves, trial_heights, heights)
        if turn < WARM_UP:
            stride = min(stride * float(np.exp((chances.mean() - 0.8) / 3)), 0.6)
        path.append(points)
    return np.concatenate(path[WARM_UP:])


def far_off(mode: Vector, sd: Vector, draws: Vector) -> NDArray[np.bool_]:
    """Which parameters' estimates, or ends of 95% intervals, are far from those of the draws?"""
    low, middle, high = np.quantile(draws - mode, [TAIL, 0.5, 1 - TAIL], axis=0)
    overshoot = special.ndtri(1 - TAIL) * sd - [-low, high]
    errors = [abs(middle) / MOST_SHIFT, *overshoot / MOST_OVERSHOOT, *-overshoot / MOST_SHORTFALL]
    # A very long tail makes the sd so large that any error would look small beside it.
    return np.max(errors, axis=0) > np.minimum(draws.std(axis=0), stats.iqr(draws, axis=0))
