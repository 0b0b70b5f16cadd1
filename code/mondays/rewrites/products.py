"""Two PyTensor rewrites that halve the wait for a small regression with several predictors.

Such a model samples in a tenth of a second, after Numba has spent seconds compiling general
routines for a matrix product and for splitting a vector. Plain arithmetic and slices give the
same numbers and compile far sooner.
"""

from itertools import accumulate, pairwise
from typing import Any

from pytensor.compile import optdb
from pytensor.graph.basic import Constant
from pytensor.graph.rewriting.basic import node_rewriter
from pytensor.tensor.basic import Split
from pytensor.tensor.math import Dot

# Beyond this, the general routine's speed repays its compiling.
MOST_ELEMENTS = 30_000


@node_rewriter([Dot])
def mondays_small_product(graph: Any, node: Any) -> list[Any] | None:
    left, right = node.inputs
    sizes = (*left.type.shape, *right.type.shape)
    if len(sizes) != 4 or None in sizes:
        return None
    rows, inner, _, columns = sizes
    if 1 not in (rows, columns) or rows * inner * columns > MOST_ELEMENTS:
        return None
    return [(left[:, :, None] * right[None]).sum(axis=1, dtype=node.outputs[0].dtype)]


@node_rewriter([Split])
def mondays_fixed_split(graph: Any, node: Any) -> list[Any] | None:
    vector, lengths = node.inputs[0], node.inputs[-1]
    if vector.ndim != 1 or not isinstance(lengths, Constant):
        return None
    return [vector[start:end] for start, end in pairwise(accumulate([0, *lengths.data.tolist()]))]


# PyTensor's `register_specialize` would add the tag "fast_run", which every backend asks for.
for rewrite in (mondays_small_product, mondays_fixed_split):
    optdb["specialize"].register(rewrite.__name__, rewrite, "numba", use_db_name_as_tag=False)
