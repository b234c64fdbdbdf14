"""Reading components as arrays, and finding what repeats in them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import Batch

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
AnyBatch: TypeAlias = Batch[*tuple[Any, ...]]


class Table:
    """One component's fields for the entities of a batch, as plain arrays to read in this frame."""

    def __init__(self, batch: AnyBatch, kind: type[Any]) -> None:
        self._part, span = batch[kind], batch.span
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


def distinct(columns: Iterable[NDArray[Any]]) -> tuple[Ints, Ints]:
    """One row of each different kind, and for every row which of those it equals.

    Rows are compared by a 64-bit digest, which sorts several times faster than the rows do.
    """
    first, *others = columns
    digest = first.astype(np.float64).view(np.uint64)
    for column in others:
        if (column != column[:1]).any():
            digest ^= digest >> 32
            digest *= 0x9E3779B97F4A7C15
            digest ^= digest >> 29
            digest += column.astype(np.float64).view(np.uint64)
    order = digest.argsort()
    ordered = digest[order]
    starts = np.ones(len(order), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    which = np.empty(len(order), np.int64)
    which[order] = starts.cumsum() - 1
    return order[starts], which


def nearest(values: Floats) -> Ints:
    """Rounded, with halves always up, so that a thing moves by whole pixels evenly."""
    return np.floor(values + 0.5).astype(np.int64)
