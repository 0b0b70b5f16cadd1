"""A PyMC model's posterior as plain functions, and where to start looking for its peaks."""

import itertools
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc import pytensorf
from pytensor.graph import graph_replace, node_rewriter, rewrite_graph, vectorize_graph
from pytensor.graph.rewriting.basic import in2out
from pytensor.tensor.blockwise import Blockwise

from ..validation import listing
from .peaks import Peak, Vector

FEW_PARAMETERS = 30
# With few data, PyTensor takes hardly longer over many points at once than over one.
MOST_CHAINS, TERMS_AT_ONCE = 16, 4000


class Posterior:
    """A model's log density, as a function of one vector of its transformed parameters."""

    def __init__(self, model: pm.Model) -> None:
        # Nothing is compiled: a few thousand evaluations in Python take less time than that would.
        with pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
            start = model.initial_point(random_seed=0)
            # Without the Jacobian, the peak is that of the density on the parameters' own scale.
            # With it, the density says how much of the posterior lies where.
            terms = sum(term.size for term in model.logp(sum=False))
            outputs = [model.logp(jacobian=False), model.logp(), terms]
            (log_density, log_mass, terms, *own), point = pytensorf.join_nonshared_inputs(
                start, outputs + model.replace_rvs_by_values(model.free_RVs), model.value_vars
            )
            pieces = [np.ravel(start[value.name]) for value in model.value_vars]
            self.start = np.concatenate(pieces).astype(float)
            room = TERMS_AT_ONCE // terms.eval({point: self.start}, on_unused_input="ignore")
            self.log_density = _with_gradient(log_density, point)
            self.chains, self.log_masses = _batched(log_mass, point, min(int(room), MOST_CHAINS))
            self._own_values = pytensorf.compile([point], own)

        sizes = [len(piece) for piece in pieces]
        self.owners = np.repeat([rv.name for rv in model.free_RVs], sizes)
        self.bounded = np.repeat([bool(model.rvs_to_transforms[v]) for v in model.free_RVs], sizes)
        labels = {
            rv.name: _labels(model, rv.name, np.shape(value))
            for rv, value in zip(model.free_RVs, self._own_values(self.start), strict=True)
        }
        self.labels = list(itertools.chain(*labels.values()))
        self.own_owners = np.repeat(list(labels), [len(each) for each in labels.values()])

    def log_mass(self, point: Vector) -> float:
        return float(self.log_masses(np.tile(point, (self.chains, 1)))[0][0])

    def own_scale(self, point: Vector) -> Vector:
        return np.concatenate([np.ravel(value) for value in self._own_values(point)])

    def starts(self) -> list[Vector]:
        """PyMC's own start, nudged off any point of symmetry, and some further and further away."""
        rng, size = np.random.default_rng(0), len(self.start)
        reaches = [1e-3, 1] + [1, 3, 3, 10, 30, 100] * (size <= FEW_PARAMETERS)
        # A few units on a transformed scale already span orders of magnitude.
        spreads = [np.where(self.bounded, min(reach, 2), reach) for reach in reaches]
        tries = [rng.normal(self.start, spread) for spread in spreads]
        return [point for point in tries if np.isfinite(self.log_density(point)[0])] or [self.start]

    def around(self, peak: Peak) -> list[Vector]:
        """Starts for finding other peaks: this one's mirror image, and points on either side."""
        rng, size = np.random.default_rng(0), len(self.start)
        moves = [reach * peak.axes @ rng.choice([-1, 1], size) for reach in (5, 20, 80)]
        moves = [np.where(self.bounded, move.clip(-3, 3), move) for move in moves]
        sides = [peak.point + side * move for move in moves for side in (-1, 1)]
        return [np.where(self.bounded, peak.point, -peak.point)] + sides * (size <= FEW_PARAMETERS)

    def explain(self, peak: Peak, doubtful: Vector) -> str:
        if at_bound := self.names(self._ran_to_bound(peak.point)):
            return (
                f"The posterior is highest at the boundary of {at_bound}, where a normal curve "
                "cannot describe it. Use pm.sample, or a prior that falls to zero at the boundary."
            )
        if doubtful.size and np.isfinite(self.log_density(peak.point)[0]):
            involved = (np.abs(doubtful) > 0.01 * np.abs(doubtful).max(axis=0)).any(axis=1)
            return (
                f"The posterior has no rounded peak in {self.names(involved)}: it is flat, "
                "pointed or still rising there. Look for a redundant parameter, give a firmer "
                "prior, or use pm.sample."
            )
        return "The search failed to settle on a peak. Centre the predictors, or use pm.sample."

    def _ran_to_bound(self, point: Vector) -> Any:
        """A bound lies at infinity on the transformed scale: far away, uphill and no way down."""
        top, travel = self.log_density(point)[0], point - self.start
        ran = self.bounded & (np.abs(travel) > 6)
        for index in np.flatnonzero(ran):
            back, onward = point.copy(), point.copy()
            back[index] = self.start[index]
            onward[index] += 3 * np.sign(travel[index])
            falls_onward = -np.inf < self.log_density(onward)[0] < top - 1
            ran[index] = self.log_density(back)[0] < top - 1e-6 and not falls_onward
        return ran

    def names(self, chosen: Any) -> str:
        return listing(dict.fromkeys(self.owners[chosen].tolist()))


def _batched(log_density: Any, point: Any, chains: int) -> tuple[int, Any]:
    """A function of a row for each chain, and how many: one, if more would cost as much again."""
    points = pt.matrix(shape=(max(chains, 1), point.type.shape[0]))
    if chains <= 1:
        return 1, _with_gradient(graph_replace(log_density, {point: points[0]})[None], points)
    function = _with_gradient(vectorize_graph(log_density, {point: points}), points)
    if any(_loops_in_python(node.op) for node in function.maker.fgraph.apply_nodes):
        return _batched(log_density, point, 1)
    return chains, function


def _loops_in_python(op: Any) -> bool:
    if isinstance(op, Blockwise):
        return not isinstance(op.core_op, pt.math.Dot)
    return isinstance(getattr(op, "scalar_op", None), pytensor.scalar.loop.ScalarLoop)


def _with_gradient(log_density: Any, point: Any) -> Any:
    log_density = pytensorf.rewrite_pregrad(log_density)
    gradient: Any = pt.grad(log_density.sum(), point, disconnected_inputs="ignore")
    # Uncompiled, `softplus` and `second` would loop over the rows in Python.
    outputs = rewrite_graph([log_density, gradient], [], custom_rewrite=in2out(_expand_softplus))
    mode = pytensor.compile.get_default_mode().including("local_second_to_alloc")
    return pytensorf.compile([point], outputs, mode=mode)


@node_rewriter([pt.softplus])
def _expand_softplus(_: Any, node: Any) -> list[Any]:
    return [pt.maximum(x, 0) + pt.log1p(pt.exp(-abs(x))) for x in node.inputs]


def _labels(model: pm.Model, name: str, shape: tuple[int, ...]) -> list[str]:
    """Name each element as ArviZ does: "b[0]", or "b[weight]" where the model has coordinates."""
    if not shape:
        return [name]
    dims = model.named_vars_to_dims.get(name) or [None] * len(shape)
    levels = [model.coords.get(dim) or range(size) for dim, size in zip(dims, shape, strict=True)]
    return [f"{name}[{', '.join(map(str, level))}]" for level in itertools.product(*levels)]
