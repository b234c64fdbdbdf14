"""The one NumPy record that the compiled search works on, and the decorator that compiles it.

A record is passed to compiled code as a single pointer. Separate arrays would each cost several
arguments and a reference count in every call.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np

MAX_PLY = 96
MAX_MOVES = 128  # no position has more than 119
MAX_HISTORY = 128  # plies before the root; the move limit ends a game at 100 without a capture
TABLE_SIZE = 1 << 20

_LINE = MAX_HISTORY + MAX_PLY + 2
LAYOUT = np.dtype(
    [
        # The position
        ("board", "u1", (256,)),  # the piece on each square
        ("squares", "u1", (48,)),  # the square of each piece, or 0 once it is captured
        ("side", "i8"),  # to move: 0 is Red
        # The line of play, indexed by `length`: the game's last plies, and then the search's
        ("length", "i8"),
        ("root", "i8"),
        ("keys", "i8", (_LINE,)),  # Zobrist hashes
        ("checks", "u1", (_LINE,)),  # whether the side to move is in check
        ("quiet", "i8", (_LINE,)),  # plies since a capture
        ("played", "i8", (_LINE,)),  # the move that led here, or 0 for a null move
        ("captured", "u1", (_LINE,)),
        # The search, indexed by ply
        ("moves", "u2", (MAX_PLY + 1, MAX_MOVES)),
        ("priorities", "i4", (MAX_PLY + 1, MAX_MOVES)),
        ("evaluations", "i8", (MAX_PLY + 1,)),
        ("killers", "u2", (MAX_PLY + 2, 2)),
        ("history", "i4", (48, 256)),  # by piece and target
        ("counters", "u2", (48, 256)),  # the reply that refuted a piece's move to a square
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("table", "i8", (TABLE_SIZE, 2)),  # transpositions: a key, and a packed entry
    ],
    align=True,
)

Memory: TypeAlias = Any
"""A record with the fields of `LAYOUT`."""

_TYPES = {"Memory": numba.from_dtype(LAYOUT), "int": numba.int64, "bool": numba.boolean}
F = TypeVar("F", bound=Callable[..., Any])


def new_memory() -> Memory:
    """Return a record full of zeros."""
    return np.zeros(1, LAYOUT).view(np.recarray)[0]


def compiled(function: F) -> F:
    """Compile a function for the types in its annotations, or load it from numba's cache.

    The cache notices edits to a function's own file only: after changing a function or a table
    that another file uses, delete this package's `__pycache__`.
    """
    *arguments, result = (
        _TYPES.get(name, numba.void) for name in function.__annotations__.values()
    )
    dispatcher: F = numba.njit(result(*arguments), cache=True, error_model="numpy")(function)
    return dispatcher
