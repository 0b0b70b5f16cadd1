"""Arrays as positions in blocks of memory, and loops over them."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from pytensor.tensor.type import integer_dtypes

# Beyond this, sampling takes longer than compiling, and PyTensor's general routines are used.
MOST_ELEMENTS = 30_000
DTYPES = ("bool", *integer_dtypes, "float32", "float64")


class Unsuitable(Exception):
    """The graph is one for PyTensor's general routines."""


@dataclass(eq=False)
class Block:
    """Some memory, which has `contents` if it is a constant."""

    dtype: str
    size: int
    contents: np.ndarray | None = None


@dataclass(eq=False)
class Array:
    """Where in a block each element of an array is."""

    block: Block
    positions: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.positions.shape

    def at(self, positions: Any) -> "Array":
        return Array(self.block, np.asarray(positions))


@dataclass(eq=False)
class Loop:
    """Element by element, with broadcasting: `outputs = operation(*inputs)`, or else a copy.

    An output that has an operation in `combine` is combined with what is there, as in a sum.
    """

    operation: Any
    inputs: list[Array]
    outputs: list[Array]
    combine: list[Any]


def axis_order(shape: tuple[int, ...]) -> list[int]:
    """Loops are quickest with the longest axis innermost, and its elements side by side."""
    return sorted(range(len(shape)), key=shape.__getitem__)


def new_array(dtype: str, shape: tuple[int, ...]) -> Array:
    if dtype not in DTYPES or prod(shape) > MOST_ELEMENTS:
        raise Unsuitable
    order = axis_order(shape)
    positions = np.arange(prod(shape)).reshape([shape[axis] for axis in order])
    return Array(Block(dtype, positions.size), positions.transpose(np.argsort(order)))


def constant_array(values: np.ndarray) -> Array:
    array = new_array(values.dtype.name, values.shape)
    array.block.contents = np.empty(values.size, values.dtype)
    array.block.contents[array.positions] = values
    return array
