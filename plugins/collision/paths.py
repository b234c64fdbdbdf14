"""The arrays that the phases of a sweep share, and the record of the path that each collider took.

A collider's *number* is its index in the `rows` that are awake. `moves` has a row for each
number: the x and y of its start, and then of its goal. Each phase corrects that row.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from engine import Cache, World
from plugins.collision.casting import Contact, Shape, make_shape
from plugins.collision.components import Point, Response
from plugins.collision.geometry import Bools, Floats, Ints

Hit: TypeAlias = tuple[float, float, float, float, float, float, float, float, float, float]
"""A row of `Paths.hits`, with these columns. (HIT_X, HIT_Y) is the collider's centre."""
NUMBER, WALL, KIND, TIME, HIT_X, HIT_Y, NORMAL_X, NORMAL_Y, POINT_X, POINT_Y = range(10)
HIT_COLUMNS = POINT_Y + 1

# The values of KIND: each `Response` as its column holds it, and a push before the move.
SLIDE, STOP, BLOCK, BOUNCE, PUSH = range(len(Response) + 1)

Step: TypeAlias = tuple[float, float, float, float, float]
"""A straight part of a carry or push: the collider's number, and the x and y of each end."""
STEP_COLUMNS = 5

# The columns of a path segment: the share of the tick gone, x and y, at each end.
BEGIN_TIME, BEGIN_X, BEGIN_Y, END_TIME, END_X, END_Y = range(6)


class Colliders(NamedTuple):
    """The whole columns that a sweep works on, to index by row."""

    entity: Ints
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    radius: Floats
    width: Floats
    height: Floats
    response: Ints
    sensor: Bools


def shape_at(colliders: Colliders, row: int) -> Shape:
    """The shape of the collider in a row."""
    width, height = float(colliders.width[row]), float(colliders.height[row])
    return make_shape(float(colliders.radius[row]), width, height, int(colliders.entity[row]))


def start_of(moves: Floats, number: int) -> Point:
    return float(moves[number, 0]), float(moves[number, 1])


def goal_of(moves: Floats, number: int) -> Point:
    return float(moves[number, 2]), float(moves[number, 3])


def set_goal(colliders: Colliders, row: int, moves: Floats, number: int, goal: Point) -> None:
    """Correct where a move ends. A coordinate that the game has written since `move` stays."""
    if colliders.x[row] == moves[number, 2]:
        colliders.x[row] = goal[0]
    if colliders.y[row] == moves[number, 3]:
        colliders.y[row] = goal[1]
    moves[number, 2], moves[number, 3] = goal


def set_start(colliders: Colliders, row: int, moves: Floats, number: int, start: Point) -> None:
    """Shift a whole move, so that it begins at `start`."""
    (old_x, old_y), (x, y) = start_of(moves, number), goal_of(moves, number)
    set_goal(colliders, row, moves, number, (x + (start[0] - old_x), y + (start[1] - old_y)))
    moves[number, 0], moves[number, 1] = start


def make_hit(number: int, kind: int, time: float, centre: Point, contact: Contact) -> Hit:
    """A turn in a collider's path. With a wall of 0 it raises no event."""
    wall, _, nx, ny, x, y = contact
    return float(number), float(wall), float(kind), time, centre[0], centre[1], nx, ny, x, y


def new_hits() -> list[Hit]:
    """An empty list, made so that numba can tell its type."""
    return [(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0) for _ in range(0)]


def new_steps() -> list[Step]:
    """An empty list, made so that numba can tell its type."""
    return [(0.0, 0.0, 0.0, 0.0, 0.0) for _ in range(0)]


def to_array(records: Sequence[tuple[float, ...]], columns: int) -> Floats:
    """`np.array` for a list of tuples, which in numba fails on an empty one."""
    array = np.empty((len(records), columns))
    for row, record in enumerate(records):
        for column in range(columns):
            array[row, column] = record[column]
    return array


class Paths(Cache):
    """What the sweep did in this tick, for the systems that follow it."""

    def __init__(self) -> None:
        self.searched = True
        """Whether touches along these paths have been looked for."""
        self.checked = True
        """Whether `check_walls` has seen these paths."""
        self.rows: Ints = np.zeros(0, np.int64)
        self.entities: Ints = np.zeros(0, np.int64)
        self.sensors: Bools = np.zeros(0, bool)
        self.moves: Floats = np.zeros((0, 4))
        """Where each collider began its own move, after any push, and where it ended."""
        self.hits: Floats = np.zeros((0, HIT_COLUMNS))
        """Each `Hit`. Those of one collider are in order of time."""
        self.pushes: Floats = np.zeros((0, STEP_COLUMNS))
        """Each `Step`."""
        self.carried: Floats | None = None
        """How far solids took each collider before its own move, if any solid moved."""
        self.walls: list[Floats] = []
        """The wall tables at the time."""
        self.movers: Ints = np.zeros(0, np.int64)
        """The entities whose walls had moved."""

    def after_restore(self, world: World) -> None:
        self.rows = np.zeros(0, np.int64)  # the same rows may now hold other entities

    def longest_move(self) -> float:
        """At least how far any collider has been, along either axis, from where it ended."""
        longest = abs(self.moves[:, :2] - self.moves[:, 2:]).max()
        if len(self.hits):
            ends = self.moves[self.hits[:, NUMBER].astype(np.int64), 2:]
            longest = max(longest, abs(self.hits[:, HIT_X : HIT_Y + 1] - ends).max())
        return float(longest if self.carried is None else longest + abs(self.carried).max())

    def segments(self) -> tuple[Ints, Floats]:
        """The straight parts of the colliders' own moves: the number of each, and its columns."""
        numbers = np.arange(len(self.moves))
        parts = np.zeros((len(numbers), END_Y + 1))
        parts[:, BEGIN_X:END_TIME], parts[:, END_TIME] = self.moves[:, :2], 1
        parts[:, END_X:] = self.moves[:, 2:]
        kinds = self.hits[:, KIND]
        turns = self.hits[(kinds != BLOCK) & (kinds != PUSH)]  # a refused move was never made
        if not len(turns):
            return numbers, parts
        # Each turn ends one part and begins the next.
        turns = turns[turns[:, NUMBER].argsort(kind="stable")]
        turners = turns[:, NUMBER].astype(np.int64)
        numbers = numbers.repeat(np.bincount(turners, minlength=len(numbers)) + 1)
        parts, ended = parts[numbers], turners + np.arange(len(turns))
        parts[ended, END_TIME:] = parts[ended + 1, :END_TIME] = turns[:, TIME : HIT_Y + 1]
        return numbers, parts
