"""Walls as arrays: the public `Segments`, and the table of rows that the kernels read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine import EngineError
from plugins.collision.components import EXTENT
from plugins.collision.geometry import Bools, Floats, Ints, Segment

# The columns of a wall table. A row whose owner is 0 holds no wall.
OWNER, X1, Y1, X2, Y2, HALF_WIDTH, FLAGS = range(7)
ENDS = slice(X1, Y2 + 1)

# The bits of the FLAGS column.
ONE_WAY = 1
PLAIN = 2  # a two-sided `Wall` component
SOLID = 4  # an edge of a `Solid`

_FEW_ROWS = 64  # changed rows that are not worth matching by content
_KEY_WEIGHTS = np.sqrt([2, 3, 5, 7, 11, 13, 17])  # so that different rows rarely have one key


class Segments:
    """Many walls, as read-only arrays with an item for each. Two are equal only if identical.

    Args:
        ends: Rows of x1, y1, x2 and y2, in world pixels.
        owners: The entity that events and ray casts name for each wall, or one for all.
        one_way: As `Wall.one_way`, for each wall or for all.
        widths: As `Wall.width`, for each wall or for all.
    """

    def __init__(
        self,
        ends: ArrayLike,
        owners: ArrayLike,
        *,
        one_way: ArrayLike = False,
        widths: ArrayLike = 0,
    ) -> None:
        try:
            count = len(np.atleast_1d(ends))
            self.ends: Floats = read_only(np.array(ends, float).reshape(count, 4))
            self.owners: Ints = np.broadcast_to(np.array(owners, np.int64), count)
            self.one_way: Bools = np.broadcast_to(np.array(one_way, bool), count)
            self.widths: Floats = np.broadcast_to(np.array(widths, float), count)
        except (TypeError, ValueError, OverflowError) as error:
            raise EngineError(
                f"cannot make Segments ({error}); give rows of four numbers as ends, and for the "
                "other arguments one value, or one for each row"
            ) from None
        valid = (abs(self.ends) <= EXTENT).all(axis=1) & (self.owners > 0)
        valid &= (self.widths >= 0) & (self.widths <= EXTENT)
        if not valid.all():
            bad = np.argmin(valid)
            raise EngineError(
                f"segment {bad} has ends {self.ends[bad].tolist()}, width {self.widths[bad]} and "
                f"owner {self.owners[bad]}; give it ends within {EXTENT:,.0f} pixels of the "
                "origin, a width from 0 to that, and an entity"
            )

    def __len__(self) -> int:
        return len(self.ends)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Lock an array, so that it can be shared, and compared by identity."""
    array.flags.writeable = False
    return array


NO_WALLS: Floats = read_only(np.zeros((0, FLAGS + 1)))


def to_table(segments: Segments) -> Floats:
    """The wall table of some segments."""
    flags = segments.one_way * ONE_WAY
    return read_only(np.column_stack((segments.owners, segments.ends, segments.widths / 2, flags)))


def from_table(table: Floats) -> Segments:
    """The walls of a table, without its empty rows."""
    table = table[table[:, OWNER] != 0]
    widths = table[:, HALF_WIDTH] * 2
    return Segments(table[:, ENDS], table[:, OWNER], one_way=flagged(table, ONE_WAY), widths=widths)


def flagged(table: Floats, flag: int) -> Bools:
    """Which rows of a table have a flag."""
    has: Bools = table[:, FLAGS].astype(np.int64) & flag != 0
    return has


def changed_rows(table: Floats, old: Floats) -> Ints:
    """The rows in which two tables differ. A row that only one of them has differs too."""
    shared = min(len(table), len(old))
    differs = np.ones(max(len(table), len(old)), bool)
    differs[:shared] = False
    differs[np.flatnonzero(table[:shared] != old[:shared]) // (FLAGS + 1)] = True
    return differs.nonzero()[0]


def gone_and_new(old: Floats, new: Floats) -> tuple[Ints, Ints]:
    """The rows of `old` that are not in `new`, and of `new` that are not in `old`, or a few more.

    One wall more or less shifts the rest of a wall source's table, so rows are matched by content.
    """
    rows = changed_rows(new, old)
    gone, come = rows[rows < len(old)], rows[rows < len(new)]
    if min(len(gone), len(come)) <= _FEW_ROWS:
        return gone, come
    before, after = old[gone], new[come]
    keys, wanted = (np.einsum("ij,j", each, _KEY_WEIGHTS) for each in (before, after))
    order = keys.argsort()
    match = order.take(keys[order].searchsorted(wanted), mode="clip")
    same = (before[match] == after).all(axis=1)
    return np.delete(gone, match[same]), come[~same]


def segment_at(table: Floats, row: int) -> Segment:
    """The centre line of one wall."""
    x1, y1 = float(table[row, X1]), float(table[row, Y1])
    return x1, y1, float(table[row, X2]), float(table[row, Y2])
