"""Array types, and arithmetic that gathering and both back ends share."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

ROUNDING = 0.5103
"""Added to an edge before flooring it to a pixel. With exactly a half, common positions would lie
on the boundary, where rounding errors send the shared edge of two tiles different ways."""

_MIXER = 0x9E3779B97F4A7C15
_SALTS = np.full((32, 1), _MIXER, np.uint64).cumprod(axis=0)
"""One for each column. None is a small multiple of another, or unlike rows could cancel out."""


def hash_rows(columns: Sequence[NDArray[Any]]) -> Ints:
    """A 64-bit hash of each row of the columns, to use as a cache key."""
    bits = np.array(columns, np.float64).view(np.uint64)
    for factor in (_SALTS[: len(columns)], _MIXER):
        bits ^= bits >> 32
        bits *= factor
    bits ^= bits >> 32
    summed: Ints = bits.sum(axis=0).view(np.int64)
    return summed


def nearest(values: Floats) -> Ints:
    """Rounded, with halves always up, so that a thing moves by whole pixels evenly."""
    return np.floor(values + 0.5).astype(np.int64)


def unit_clip(values: Floats) -> Floats:
    """Clipped to the range from 0 to 1. NaN becomes 0."""
    return np.fmin(np.fmax(values, 0), 1)
