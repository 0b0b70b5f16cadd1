"""A graph whose shapes are all known, restated as a list of loops over blocks of memory.

Slicing, indexing and reshaping only say where numbers are, so they are done here, once, by running
PyTensor's own operation on an array of positions. Only arithmetic and copying are left to compile.
"""

from typing import Any

import numpy as np
from pytensor import scalar
from pytensor.graph.basic import Constant
from pytensor.tensor.basic import Alloc, AllocEmpty, Join, MakeVector, Split
from pytensor.tensor.elemwise import CAReduce, DimShuffle, Elemwise
from pytensor.tensor.extra_ops import CumOp
from pytensor.tensor.shape import Reshape, SpecifyShape
from pytensor.tensor.subtensor import (
    AdvancedIncSubtensor,
    AdvancedSubtensor,
    IncSubtensor,
    Subtensor,
)
from pytensor.tensor.type import DenseTensorType

from .loops import Array, Loop, Unsuitable, constant_array, new_array

VIEWS = (AdvancedSubtensor, Alloc, DimShuffle, Reshape, SpecifyShape, Split, Subtensor)
UPDATES = {IncSubtensor: Subtensor, AdvancedIncSubtensor: AdvancedSubtensor}
PLAIN = (scalar.Add, scalar.Mul, scalar.Neg, scalar.Sqr, scalar.Sub, scalar.Switch, scalar.TrueDiv)
# What each reduction starts from.
IDENTITIES = {scalar.add: 0, scalar.mul: 1, scalar.and_: -1, scalar.or_: 0, scalar.maximum: -np.inf}


def values_of(settings: list[Any]) -> list[Any]:
    if not all(isinstance(setting, Constant) for setting in settings):
        raise Unsuitable
    return [setting.data for setting in settings]


def rearrange(node: Any, array: Array) -> list[Array]:
    """Do to an array's positions what a node would do to its numbers."""
    results: list[list[Any]] = [[None] for _ in node.outputs]
    node.op.perform(node, [array.positions, *values_of(node.inputs[1:])], results)
    return [array.at(positions) for (positions,) in results]


def check_broadcast(variable: Any, array: Array, shape: tuple[int, ...]) -> None:
    """PyTensor stretches an axis only if it was declared to have length 1."""
    if variable.ndim > len(shape):
        raise Unsuitable
    for axis in range(-variable.ndim, 0):
        if array.shape[axis] != shape[axis] and not variable.broadcastable[axis]:
            raise Unsuitable


def is_plain(operation: Any) -> bool:
    if isinstance(operation, scalar.Composite):
        return all(is_plain(node.op) for node in operation.fgraph.apply_nodes)
    return isinstance(operation, PLAIN)


class Planner:
    """Finds the `loops` that fill a graph's `outputs` from its one input, `point`."""

    def __init__(self, graph: Any, point: Any) -> None:
        self.clients = graph.clients
        self.loops: list[Loop] = []
        self.point = new_array(point.dtype, point.type.shape)
        self.arrays = {point: self.point}
        self.producers: dict[Any, Loop] = {}
        for node in graph.toposort():
            try:
                self.arrays.update(zip(node.outputs, self.translate(node), strict=True))
            except (AssertionError, IndexError, ValueError) as error:
                raise Unsuitable from error  # PyTensor will report it when the function is called
        self.outputs = [
            self.copy(array, new_array("float64", array.shape))
            for array in map(self.array, graph.outputs)
        ]

    def array(self, variable: Any) -> Array:
        if variable not in self.arrays:
            if not (isinstance(variable, Constant) and isinstance(variable.type, DenseTensorType)):
                raise Unsuitable
            self.arrays[variable] = constant_array(variable.data)
        return self.arrays[variable]

    def copy(self, source: Array, target: Array, combine: Any = None) -> Array:
        self.loops.append(Loop(None, [source], [target], [combine]))
        return target

    def filled(self, dtype: str, shape: tuple[int, ...], value: Any) -> Array:
        """An array that holds `value` before any other loop runs."""
        array, start = new_array(dtype, shape), constant_array(np.array(value).astype(dtype))
        self.loops.insert(0, Loop(None, [start], [array], [None]))
        return array

    def accumulate(self, variable: Any, target: Array, combine: Any) -> None:
        """Combine a variable with a `filled` array, if possible in the loop that computes it."""
        source, loop = self.array(variable), self.producers.get(variable)
        if loop and len(self.clients[variable]) == 1 and source.shape == target.shape:
            loop.outputs[variable.index], loop.combine[variable.index] = target, combine
        else:
            self.copy(source, target, combine)

    def translate(self, node: Any) -> list[Array]:
        kind = type(node.op)
        if kind in VIEWS:
            return rearrange(node, self.array(node.inputs[0]))
        if kind is Elemwise:
            return self.elementwise(node)
        if kind is AllocEmpty:
            return [self.filled(node.op.dtype, tuple(map(int, values_of(node.inputs))), 0)]
        if kind in (Join, MakeVector):
            return [self.join(node)]
        if kind in UPDATES:
            return [self.update(node)]
        if isinstance(node.op, CAReduce):
            return [self.reduce(node)]
        if kind is CumOp and node.op.mode == "add" and node.outputs[0].dtype == "float64":
            return [self.running_sum(node)]
        raise Unsuitable

    def elementwise(self, node: Any) -> list[Array]:
        inputs = list(map(self.array, node.inputs))
        shape = np.broadcast_shapes(*(array.shape for array in inputs))
        for variable, array in zip(node.inputs, inputs, strict=True):
            check_broadcast(variable, array, shape)
        outputs = [new_array(variable.dtype, shape) for variable in node.outputs]
        self.loops.append(Loop(node.op.scalar_op, inputs, outputs.copy(), [None] * len(outputs)))
        self.producers |= dict.fromkeys(node.outputs, self.loops[-1])
        return outputs

    def join(self, node: Any) -> Array:
        axis = node.op.axis if isinstance(node.op, Join) else 0
        parts = [part.at(np.atleast_1d(part.positions)) for part in map(self.array, node.inputs)]
        shape = np.concatenate([part.positions for part in parts], axis).shape
        whole = new_array(node.outputs[0].dtype, shape)
        ends = np.cumsum([part.shape[axis] for part in parts])
        for part, positions in zip(parts, np.split(whole.positions, ends[:-1], axis), strict=True):
            self.copy(part, whole.at(positions))
        return whole

    def update(self, node: Any) -> Array:
        op, (whole, part, *indices) = node.op, node.inputs
        if not np.can_cast(part.dtype, whole.dtype):
            raise Unsuitable
        result = self.filled(whole.dtype, self.array(whole).shape, 0)
        (target,) = rearrange(UPDATES[type(op)](op.idx_list).make_node(whole, *indices), result)
        check_broadcast(part, self.array(part), target.shape)
        # Only in a sum does the order of writing to one place not matter.
        overwrites = op.set_instead_of_inc or getattr(op, "ignore_duplicates", False)
        if overwrites and np.unique(target.positions).size < target.positions.size:
            raise Unsuitable
        if op.set_instead_of_inc:
            self.copy(self.array(whole), result)
            self.copy(self.array(part), target)
            return result
        # Plain arithmetic is done several rows at a time, unless its loop also adds up by group.
        if part in self.producers and is_plain(self.producers[part].operation):
            self.copy(self.array(part), target, scalar.add)
        else:
            self.accumulate(part, target, scalar.add)
        return self.copy(self.array(whole), result, scalar.add)

    def reduce(self, node: Any) -> Array:
        op, dtype, shape = node.op, node.outputs[0].dtype, self.array(node.inputs[0]).shape
        if op.scalar_op not in IDENTITIES or op.acc_dtype not in (None, dtype):
            raise Unsuitable
        if op.scalar_op == scalar.maximum and (dtype != "float64" or 0 in shape):
            raise Unsuitable
        axes = tuple(range(len(shape))) if op.axis is None else op.axis
        kept = tuple(length for axis, length in enumerate(shape) if axis not in axes)
        total = self.filled(dtype, kept, IDENTITIES[op.scalar_op])
        target = total.at(np.broadcast_to(np.expand_dims(total.positions, axes), shape))
        self.accumulate(node.inputs[0], target, op.scalar_op)
        return total

    def running_sum(self, node: Any) -> Array:
        terms = self.array(node.inputs[0])
        result = self.copy(terms, new_array("float64", terms.shape))
        along = np.moveaxis(result.positions, node.op.axis, 0)
        self.copy(result.at(along[:-1]), result.at(along[1:]), scalar.add)
        return result
