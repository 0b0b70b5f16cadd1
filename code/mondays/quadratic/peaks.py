"""Find the peak of a log density and its curvature there, whatever the parameters' scales."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

type Vector = NDArray[np.float64]
type LogDensity = Callable[[Vector], tuple[float, Vector]]
"""Gives the log density at a point, and its gradient."""

DIFFERENCE_STEP = 1e-3  # in sds
PROBE_STEP = 0.03  # in sds
CLOSE_ENOUGH = 1e-5  # in sds
APART = 2  # in sds
NEGLIGIBLE = 10  # a fall in log density


class Peak(NamedTuple):
    point: Vector
    axes: Vector
    """Columns one sd long, so that `axes @ axes.T` is the covariance."""
    settled: bool


def find_peak(log_density: LogDensity, tops: list[Vector]) -> Peak:
    """Polish the highest of some rough tops."""
    heights = [_height(log_density, top) for top in tops]
    # Of climbs that are level to within rounding, the first is nearest to the intended start.
    level = max(heights) - 1e-3
    point = next(top for top, height in zip(tops, heights, strict=True) if height >= level)
    return _polish(log_density, point, np.eye(len(point)), most_steps=60)


def find_rivals(log_density: LogDensity, peak: Peak, tops: list[Vector]) -> list[Peak]:
    """The other rounded peaks that these tops lead to, unless they are far lower."""
    found, floor = [peak], _height(log_density, peak.point) - NEGLIGIBLE

    def is_new(point: Vector) -> bool:
        gaps = [np.linalg.solve(known.axes, point - known.point) for known in found]
        return bool(np.linalg.norm(gaps, axis=1).min() > APART)

    for top in tops:
        if _height(log_density, top) > floor and is_new(top):
            rival = _polish(log_density, top, peak.axes, most_steps=10)
            if rival.settled and is_new(rival.point):
                found.append(rival)
    return found[1:]


def climb(log_density: LogDensity, start: Vector, axes: Vector | None = None) -> Vector:
    """Go uphill to a rough top. Knowing a nearby peak's axes makes the way shorter."""
    scales = np.eye(len(start)) if axes is None else axes

    def downhill(move: Vector) -> tuple[float, Vector]:
        value, gradient = log_density(start + scales @ move)
        finite = np.isfinite(value) and np.isfinite(gradient).all()
        return (-value, -gradient @ scales) if finite else (np.inf, np.zeros_like(move))

    method = "BFGS" if len(start) <= 30 else "L-BFGS-B"
    limits = {} if axes is None else {"gtol": 0.01, "maxiter": 30}
    result = optimize.minimize(
        downhill, np.zeros_like(start), jac=True, method=method, options=limits
    )
    return start + scales @ result.x


def _height(log_density: LogDensity, point: Vector) -> float:
    value, gradient = log_density(point)
    return value if np.isfinite(value) and np.isfinite(gradient).all() else -np.inf


def _polish(log_density: LogDensity, point: Vector, axes: Vector, most_steps: int) -> Peak:
    """Take Newton steps, rescaling the axes at each."""
    for _ in range(most_steps):
        curvature = -axes.T @ differences(lambda at: log_density(at)[1], point, axes)
        if not np.isfinite(curvature).all():
            axes = axes / 100
            continue
        sizes, directions = np.linalg.eigh((curvature + curvature.T) / 2)
        axes = axes @ directions / np.sqrt(np.abs(sizes).clip(1e-4))
        value, gradient = log_density(point)
        step = axes.T @ gradient
        if np.abs(step).max() < CLOSE_ENOUGH and np.allclose(sizes, 1, atol=0.01):
            return Peak(point + axes @ step, axes, settled=True)
        if np.abs(axes).max() > 1e15:
            break
        for fraction in 0.5 ** np.arange(30):
            trial = point + fraction * axes @ step
            if _height(log_density, trial) >= value - 1e-12 * abs(value):
                point = trial
                break
    return Peak(point, axes, settled=False)


def differences(function: Callable[[Vector], Vector], point: Vector, axes: Vector) -> Vector:
    """How a function changes along each axis, a column for each."""
    steps = DIFFERENCE_STEP * axes.T
    changes = [function(point + step) - function(point - step) for step in steps]
    return np.column_stack(changes) / (2 * DIFFERENCE_STEP)


def misshapen_axes(log_density: LogDensity, peak: Peak) -> Vector:
    """The axes along which the density fails to fall away on both sides as a normal one would."""
    top = log_density(peak.point)[0]
    falls = [
        [top - log_density(peak.point + side * PROBE_STEP * axis)[0] for side in (-1, 1)]
        for axis in peak.axes.T
    ]
    rounded = np.isclose(falls, PROBE_STEP**2 / 2, rtol=0.5).all(axis=1)
    return peak.axes[:, ~rounded]
