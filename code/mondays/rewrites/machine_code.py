"""Loops, compiled as one function through Numba's low-level extension API.

The arithmetic inside the loops is PyTensor's own, a scalar operation at a time.
"""

from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from pytensor.graph.basic import Constant
from pytensor.link.numba.dispatch import numba_funcify
from pytensor.scalar import Composite, get_scalar_type

from .loops import Block, Loop, axis_order, constant_array

LARGEST_ON_STACK = 4


def numba_type(dtype: str) -> Any:
    return numba.from_dtype(np.dtype(dtype))


@cache
def scalar_routine(operation: Any, dtypes: tuple[str, ...]) -> tuple[Any, list[str]]:
    """PyTensor's routine for an operation, and the types of its results."""
    node = operation.make_node(*(get_scalar_type(dtype)() for dtype in dtypes))
    return numba_funcify(operation, node=node), [output.dtype for output in node.outputs]


class Writer:
    """Writes loops as LLVM instructions. A number is a pair: its instruction, and its dtype."""

    def __init__(self, context: Any, builder: Any, pointers: dict[Block, Any]) -> None:
        self.context, self.builder, self.pointers = context, builder, pointers
        self.to_free: list[Any] = []

    def integer(self, value: Any) -> Any:
        return self.context.get_constant(types.intp, int(value))

    def pointer(self, block: Block) -> Any:
        context, builder = self.context, self.builder
        element = context.get_data_type(numba_type(block.dtype))
        if block not in self.pointers:
            if block.contents is not None:
                contents = cgutils.make_bytearray(block.contents.tobytes())
                memory = cgutils.global_constant(builder, "constant", contents)
                memory.align = 8
            elif block.size <= LARGEST_ON_STACK:
                memory = cgutils.alloca_once(builder, element, size=max(block.size, 1))
            else:
                size = self.integer(block.size * np.dtype(block.dtype).itemsize)
                self.to_free.append(memory := context.nrt.allocate(builder, size))
            self.pointers[block] = memory
        return builder.bitcast(self.pointers[block], element.as_pointer())

    def address(self, block: Block, positions: np.ndarray, indices: list[Any]) -> Any:
        """Evenly spaced positions are worked out, and others are looked up in a table."""
        builder, start = self.builder, positions.flat[0]
        steps = [positions.take(1, axis).flat[0] - start for axis in range(positions.ndim)]
        grid = np.indices(positions.shape, sparse=True)
        if np.all(positions == start + sum(map(np.multiply, steps, grid))):
            offset = self.integer(start)
            for step, index in zip(steps, indices, strict=True):
                offset = builder.add(offset, builder.mul(index, self.integer(step)))
        else:
            table = constant_array(positions.astype(np.min_scalar_type(block.size)))
            entry = builder.load(self.address(table.block, table.positions, indices))
            offset = builder.zext(entry, cgutils.intp_t)
        return builder.gep(self.pointer(block), [offset], inbounds=True)

    def cast(self, value: Any, kind: Any, dtype: str) -> tuple[Any, str]:
        return self.context.cast(self.builder, value, kind, numba_type(dtype)), dtype

    def load(self, address: Any, dtype: str) -> tuple[Any, str]:
        return self.context.unpack_value(self.builder, numba_type(dtype), address), dtype

    def apply(self, operation: Any, numbers: list[tuple[Any, str]]) -> list[tuple[Any, str]]:
        context, builder = self.context, self.builder
        if isinstance(operation, Composite):
            graph = operation.fgraph
            known = dict(zip(graph.inputs, numbers, strict=True))

            def number(x: Any) -> tuple[Any, str]:
                if isinstance(x, Constant):
                    dtype = x.type.dtype
                    return context.get_constant(numba_type(dtype), x.data.item()), dtype
                return known[x]

            for node in graph.toposort():
                results = self.apply(node.op, list(map(number, node.inputs)))
                known.update(zip(node.outputs, results, strict=True))
            return list(map(number, graph.outputs))
        values, dtypes = zip(*numbers, strict=True)
        routine, wanted = scalar_routine(operation, dtypes)
        function = context.typing_context.resolve_value_type(routine)
        signature = function.get_call_type(
            context.typing_context, tuple(map(numba_type, dtypes)), {}
        )
        result = context.get_function(function, signature)(builder, values)
        if len(wanted) == 1:
            return [self.cast(result, signature.return_type, wanted[0])]
        parts = cgutils.unpack_tuple(builder, result)
        return list(map(self.cast, parts, signature.return_type, wanted))

    def write(self, loop: Loop) -> None:
        shape, arrays = loop.outputs[0].shape, [*loop.inputs, *loop.outputs]
        if 0 in shape:
            return
        for array in arrays:  # allocate before the loop begins
            self.pointer(array.block)
        order = axis_order(shape)
        lengths = [self.integer(shape[axis]) for axis in order if shape[axis] > 1]
        with cgutils.loop_nest(self.builder, lengths, cgutils.intp_t) as indices:
            addresses = {}
            for array in arrays:
                positions = np.broadcast_to(array.positions, shape).transpose(order).squeeze()
                addresses[array] = self.address(array.block, positions, indices)
            numbers = [self.load(addresses[array], array.block.dtype) for array in loop.inputs]
            if loop.operation is not None:
                numbers = self.apply(loop.operation, numbers)
            for array, combine, number in zip(loop.outputs, loop.combine, numbers, strict=True):
                address, dtype = addresses[array], array.block.dtype
                if combine is not None:
                    (number,) = self.apply(combine, [self.load(address, dtype), number])
                value, _ = self.cast(number[0], numba_type(number[1]), dtype)
                self.context.pack_value(self.builder, numba_type(dtype), value, address)


def compile_loops(loops: list[Loop], blocks: list[Block]) -> Any:
    """A C function of pointers to three blocks of floats, which says whether it succeeded."""

    @intrinsic
    def run_loops(typing_context: Any, pointers: Any) -> Any:
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            given = cgutils.unpack_tuple(builder, arguments[0])
            writer = Writer(context, builder, dict(zip(blocks, given, strict=True)))
            for loop in loops:
                writer.write(loop)
            for memory in writer.to_free:
                context.nrt.free(builder, memory)

        return types.none(pointers), write

    @numba.cfunc(types.intp(*[types.CPointer(types.float64)] * 3))
    def succeeds(first: Any, second: Any, third: Any) -> int:
        try:
            run_loops((first, second, third))  # type: ignore[call-arg]
        except Exception:
            return 0
        return 1

    return succeeds
