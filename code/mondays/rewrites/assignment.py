"""A plain copy for the two assignments with which nutpie collects a model's results.

Numba's general assignment spends over a second compiling text routines for its error message.
An overload for the CPU takes precedence over that generic one.
"""

import operator
from typing import Any

from numba import types
from numba.extending import overload


@overload(operator.setitem, target="cpu")
def assign_whole_array(target: Any, index: Any, source: Any) -> Any:
    if target != source or index not in (types.ellipsis, types.Tuple(())):
        return None

    def number(target: Any, index: Any, source: Any) -> None:
        target[()] = source[()]

    def vector(target: Any, index: Any, source: Any) -> None:
        size = len(target)
        if len(source) != size and len(source) != 1:
            raise ValueError("cannot assign slice from input of different size")
        # The two may overlap, so start at the end that is safe to overwrite.
        backwards = target.ctypes.data > source.ctypes.data
        for step in range(size):
            place = size - 1 - step if backwards else step
            target[place] = source[place if len(source) == size else 0]

    return {types.Array(types.float64, 0, "C"): number, types.float64[::1]: vector}.get(target)
