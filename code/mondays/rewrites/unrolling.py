"""A PyTensor rewrite that writes out a small model one parameter or category at a time.

Numba compiles a general routine for each slice, join and running sum of an array. Written out, a
model is only arithmetic on numbers and on columns of data, which PyTensor fuses into a few loops.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.compile import optdb
from pytensor.graph.basic import Constant
from pytensor.graph.rewriting.basic import graph_rewriter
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

from .products import MOST_ELEMENTS

# A longer axis is taken for the rows of the data, and is kept whole.
LONGEST_UNROLLED = 12
MOST_PARAMETERS = 30
MOST_PIECES = 600
MOVES = (AdvancedSubtensor, Alloc, DimShuffle, Reshape, SpecifyShape, Split, Subtensor)
UPDATES = {IncSubtensor: Subtensor, AdvancedIncSubtensor: AdvancedSubtensor}


class Unsuitable(Exception):
    """The graph is better left as it is."""


def require(condition: Any) -> None:
    if not condition:
        raise Unsuitable


def fixed(settings: list[Any]) -> list[Any]:
    require(all(isinstance(setting, Constant) for setting in settings))
    return [setting.data for setting in settings]


def move(node: Any, array: np.ndarray) -> list[np.ndarray]:
    """Rearrange `array` as a node would rearrange its first input."""
    results: list[list[Any]] = [[None] for _ in node.outputs]
    node.op.perform(node, [array, *fixed(node.inputs[1:])], results)
    return [np.asarray(result) for (result,) in results]


def long_axis(array: np.ndarray) -> int | None:
    long = [axis for axis, length in enumerate(array.shape) if length > LONGEST_UNROLLED]
    require(len(long) <= 1 and 0 < array.size <= MOST_ELEMENTS)
    return long[0] if long else None


def as_columns(array: np.ndarray, axis: int | None) -> np.ndarray:
    return array[..., None] if axis is None else np.moveaxis(array, axis, -1)


class Unrolling:
    """Each array of a graph, as `addresses` into `pieces`, which are numbers and columns.

    Moving numbers about is then done here, once, by moving their addresses.
    """

    def __init__(self, point: Any) -> None:
        self.pieces: list[Any] = []
        self.addresses = {point: np.array([self.keep(entry) for entry in point])}
        self.zero = self.keep(pt.constant(0, dtype="int8"))

    def keep(self, piece: Any, rows: int = 1) -> Any:
        require(len(self.pieces) < MOST_PIECES)
        self.pieces.append(piece)
        return (len(self.pieces) - 1) * MOST_ELEMENTS + (np.arange(rows) if piece.ndim else 0)

    def fetch(self, addresses: np.ndarray, dtype: str) -> Any:
        """The number or column at these addresses. Each row may be from a different piece."""
        sources, rows = np.divmod(addresses, MOST_ELEMENTS)
        choices = np.unique(sources)
        require(len(choices) <= LONGEST_UNROLLED)
        column = None
        for source in choices:
            piece, chosen = self.pieces[source].astype(dtype), sources == source
            if piece.ndim:
                require(piece.type.shape == rows.shape)
                require(np.array_equal(rows[chosen], np.flatnonzero(chosen)))
            column = piece if column is None else pt.switch(chosen, piece, column)
        return column

    def by_column(self, make: Callable[..., Any], *arrays: np.ndarray) -> np.ndarray:
        """The addresses of the pieces made from each column of some arrays in turn."""
        result = np.empty(arrays[0].shape, int)
        target, *sources = (as_columns(array, long_axis(result)) for array in (result, *arrays))
        for place in np.ndindex(target.shape[:-1]):
            piece = make(*(source[place] for source in sources))
            target[place] = self.keep(piece, target.shape[-1])
        return result

    def apply(self, operation: Any, arrays: list[np.ndarray], dtypes: list[str]) -> np.ndarray:
        return self.by_column(lambda *each: operation(*map(self.fetch, each, dtypes)), *arrays)

    def of(self, variable: Any) -> np.ndarray:
        if variable not in self.addresses:
            require(isinstance(variable, Constant) and isinstance(variable.type, DenseTensorType))
            self.addresses[variable] = self.by_column(
                lambda column: pt.constant(column.squeeze().copy(), dtype=variable.dtype),
                variable.data,
            )
        return self.addresses[variable]

    def stretched(self, variable: Any, shape: tuple[int, ...]) -> np.ndarray:
        """PyTensor stretches only the axes that were declared to have length 1."""
        array = self.of(variable)
        axes = zip(array.shape[::-1], shape[::-1], variable.broadcastable[::-1], strict=False)
        require(all(length == wanted or declared for length, wanted, declared in axes))
        return np.broadcast_to(array, shape)

    def unroll(self, node: Any) -> list[np.ndarray]:
        op, inputs, kind = node.op, node.inputs, type(node.op)
        if kind in MOVES:
            return move(node, self.of(inputs[0]))
        if kind is AllocEmpty:
            return [np.full(fixed(inputs), self.zero)]
        if kind is MakeVector:
            return [np.array(list(map(self.of, inputs)))]
        if kind is Join:
            return [np.concatenate(list(map(self.of, inputs)), op.axis)]
        if kind is Elemwise and len(node.outputs) == 1:
            shape = np.broadcast_shapes(*(self.of(each).shape for each in inputs))
            arrays = [self.stretched(each, shape) for each in inputs]
            return [self.apply(op, arrays, [each.dtype for each in inputs])]
        if kind in UPDATES:
            return [self.update(node)]
        if isinstance(op, CAReduce):
            return [self.total(node)]
        require(kind is CumOp and op.mode == "add" and op.axis is not None)
        terms = np.moveaxis(self.of(inputs[0]), op.axis, 0).copy()
        require(len(terms) <= LONGEST_UNROLLED)
        for i in range(1, len(terms)):
            terms[i] = self.apply(pt.add, [terms[i - 1], terms[i]], [node.out.dtype] * 2)
        return [np.moveaxis(terms, 0, op.axis)]

    def update(self, node: Any) -> np.ndarray:
        op, (whole, part, *indices) = node.op, node.inputs
        before = self.of(whole)
        selection = UPDATES[type(op)](op.idx_list).make_node(whole, *indices)
        (places,) = move(selection, np.arange(before.size).reshape(before.shape))
        require(np.unique(places).size == places.size and np.can_cast(part.dtype, whole.dtype))
        after = before.copy() if op.set_instead_of_inc else np.full(before.shape, self.zero)
        after.flat[places.ravel()] = self.stretched(part, places.shape).ravel()
        if op.set_instead_of_inc:
            return after
        return self.apply(pt.add, [before, after], [whole.dtype] * 2)

    def total(self, node: Any) -> np.ndarray:
        op, dtype, terms = node.op, node.out.dtype, self.of(node.inputs[0])
        axes = range(terms.ndim) if op.axis is None else op.axis
        long, combine = long_axis(terms), Elemwise(op.scalar_op)
        for axis in set(axes) - {long}:
            terms = reduce(
                lambda *pair: self.apply(combine, list(pair), [dtype] * 2),
                np.split(terms, terms.shape[axis], axis),
            )
        if long is not None and long in axes:
            columns, over_rows = as_columns(terms, long), op.clone(axis=(0,))
            terms = np.empty((*columns.shape[:-1], 1), int)
            for place in np.ndindex(columns.shape[:-1]):
                column = self.fetch(columns[place], dtype)
                if not column.ndim:
                    column = pt.broadcast_to(column, columns.shape[-1:])
                terms[place] = self.keep(over_rows(column))
            terms = np.moveaxis(terms, -1, long)
        return terms.squeeze(tuple(axes))

    def rebuilt(self, output: Any) -> Any:
        addresses = self.of(output).reshape(-1, 1)
        # Each parameter may be kept both as it is sampled and on its own scale.
        require(0 < len(addresses) <= 2 * MOST_PARAMETERS)
        entries = [self.fetch(address, output.dtype) for address in addresses]
        return pt.stack(entries) if output.ndim else entries[0]


@graph_rewriter
def mondays_unroll(graph: Any) -> None:
    """For a sampler's two functions of a point: its density and gradient, and its kept values."""
    inputs = [variable for variable in graph.inputs if graph.clients[variable]]
    kinds = [variable.type for variable in (*inputs, *graph.outputs)]
    if not all(isinstance(kind, DenseTensorType) and kind.dtype == "float64" for kind in kinds):
        return
    if len(inputs) != 1 or [kind.ndim for kind in kinds] not in ([1, 0, 1], [1, 1]):
        return
    if kinds[0].shape[0] not in range(1, MOST_PARAMETERS + 1):
        return
    try:
        unrolling = Unrolling(inputs[0])
        for node in graph.toposort():
            unrolling.addresses.update(zip(node.outputs, unrolling.unroll(node), strict=True))
        # A table of a dozen rows would be written out row by row, which compiles no sooner.
        require(len(unrolling.pieces) < MOST_PIECES / 4 or any(p.ndim for p in unrolling.pieces))
        outputs = list(map(unrolling.rebuilt, graph.outputs))
    # A graph with a fault is left for PyTensor to report when it is called.
    except (Unsuitable, AssertionError, IndexError, ValueError):
        return
    for index, output in enumerate(outputs):
        graph.change_node_input(*graph.get_output_client(index), output, reason="unroll")


# After PyTensor has simplified the graph, and before it fuses loops.
optdb.register("mondays_unroll", mondays_unroll, "numba", position=2.5)
