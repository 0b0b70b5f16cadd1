"""A rewrite that turns each of the two functions that a sampler needs into one operation.

Both take a vector of parameters. One gives the log-density and its gradient, and the other a vector
of values to keep. PyTensor would compile a routine or three for every step of each, and then the
whole of them three times. It still does if the data are large, or if any step is unsuitable.
"""

from typing import Any

import numba
import numpy as np
from pytensor.compile import optdb
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op
from pytensor.graph.rewriting.basic import graph_rewriter
from pytensor.link.numba.dispatch import numba_funcify
from pytensor.tensor.type import DenseTensorType, dscalar

from .loops import Block, Loop, Unsuitable
from .machine_code import compile_loops
from .planning import Planner


class Kernel(Op):
    """From a point to a number and a vector. `blocks` are where its loops expect those three."""

    def __init__(self, loops: list[Loop], blocks: list[Block], vector_type: Any) -> None:
        self.loops, self.blocks, self.vector_type = loops, blocks, vector_type

    def make_node(self, *inputs: Any) -> Apply:
        return Apply(self, inputs, [dscalar(), self.vector_type()])

    def perform(self, node: Any, inputs: Any, outputs: Any) -> None:
        outputs[0][0], outputs[1][0] = compile_kernel(self)(*inputs)


@numba_funcify.register(Kernel)
def compile_kernel(op: Kernel, **_: Any) -> Any:
    compiled = compile_loops(op.loops, op.blocks)
    # Called by address, the loops are not optimised again as part of each caller.
    succeeds, size = compiled.ctypes, op.blocks[-1].size

    @numba.njit(inline="always")
    def kernel(point: Any) -> Any:
        number, vector = np.empty(()), np.empty(size)
        if not succeeds(np.ascontiguousarray(point).ctypes, number.ctypes, vector.ctypes):
            raise ArithmeticError("The model cannot be evaluated at this point.")
        return number, vector

    # An address alone would not keep the loops alive.
    kernel.compiled = compiled  # type: ignore[attr-defined]
    return kernel


@graph_rewriter
def mondays_one_kernel(graph: Any) -> None:
    inputs = [variable for variable in graph.inputs if graph.clients[variable]]
    kinds = [variable.type for variable in (*inputs, *graph.outputs)]
    if not all(isinstance(kind, DenseTensorType) and kind.dtype == "float64" for kind in kinds):
        return
    if len(inputs) != 1 or [kind.ndim for kind in kinds] not in ([1, 0, 1], [1, 1]):
        return
    if None in kinds[0].shape:
        return
    try:
        plan = Planner(graph, inputs[0])
    except Unsuitable:
        return
    number = plan.outputs[0].block if len(plan.outputs) == 2 else Block("float64", 1)
    blocks = [plan.point.block, number, plan.outputs[-1].block]
    results = Kernel(plan.loops, blocks, kinds[-1]).make_node(inputs[0]).outputs
    for index, result in enumerate(results[-len(graph.outputs) :]):
        graph.change_node_input(*graph.get_output_client(index), result, reason="one kernel")


# After elementwise steps have been fused, and before any is made to work in place.
optdb.register("mondays_one_kernel", mondays_one_kernel, "numba", position=49.4)
