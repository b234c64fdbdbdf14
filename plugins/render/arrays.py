"""Reading components as arrays, and finding what repeats in them."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import Batch

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
AnyBatch: TypeAlias = Batch[*tuple[Any, ...]]

_MIXER = 0x9E3779B97F4A7C15
_SALTS = np.full((32, 1), _MIXER, np.uint64).cumprod(axis=0)
"""One for each column. None is a small multiple of another, or unlike rows could cancel out."""


class Table:
    """One component's fields at some rows of a batch, as plain arrays to read in this frame."""

    def __init__(self, batch: AnyBatch, kind: type[Any], rows: Ints) -> None:
        self._part = batch[kind]
        span = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
        self.arrays: dict[str, NDArray[Any]] = {
            field.name: getattr(self._part, field.name).whole[span] for field in fields(kind)
        }
        self.arrays["entity"] = batch.owners[span]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name]

    def values(self, name: str) -> list[Any]:
        """For a field that is not numeric, what each code in its array stands for."""
        return list(getattr(self._part, name).values)

    def decode(self, name: str, convert: Callable[[Any], Any], blank: Any) -> NDArray[Any]:
        """`convert` of each entity's value, which is called once for each different value."""
        converted = [blank if value is None else convert(value) for value in self.values(name)]
        return np.array(converted).take(self[name], axis=0)


class Watch:
    """Tells whether some arrays and values are as they were at the last look."""

    def __init__(self) -> None:
        self._arrays: list[NDArray[Any]] | None = None
        self._values: object = None

    def unchanged(self, arrays: Sequence[NDArray[Any]], values: object) -> bool:
        return (
            self._arrays is not None
            and values == self._values
            and all(map(np.array_equal, arrays, self._arrays))
        )

    def remember(self, arrays: Sequence[NDArray[Any]], values: object) -> None:
        self._arrays, self._values = [array.copy() for array in arrays], values


def digests(columns: Sequence[NDArray[Any]]) -> Ints:
    """64 bits that stand for each row of the columns, to compare and look up in its place."""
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
