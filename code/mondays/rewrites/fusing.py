"""Let Numba have loops as wide as it would if a C compiler were installed.

With no compiler named, PyTensor limits a loop to NumPy's 32 operands, and fuses none that is wider.
"""

from typing import Any

from pytensor import config
from pytensor.compile import optdb
from pytensor.graph.rewriting.basic import graph_rewriter
from pytensor.tensor.rewriting.elemwise import FusionOptimizer


@graph_rewriter
def mondays_fuse(graph: Any) -> None:
    with config.change_flags(cxx="unused"):
        FusionOptimizer().rewrite(graph)


optdb["elemwise_fusion"].register(
    "mondays_fuse", mondays_fuse, "numba", position=0.9, use_db_name_as_tag=False
)
