"""The check that no collider crossed a wall. It shares no geometry with the sweep."""

import numpy as np

from plugins.collision.geometry import Floats, Ints
from plugins.collision.paths import BEGIN_X, BEGIN_Y, END_X, END_Y, Paths
from plugins.collision.segments import ENDS, ONE_WAY, OWNER, SOLID, flagged

_PAIRS_AT_ONCE = 1_000_000
_ON_THE_LINE = 1e-5  # pixels


def check_walls(paths: Paths) -> None:
    """Assert that in this tick no collider's centre moved or was pushed across a two-sided wall."""
    if paths.checked:
        return
    paths.checked = True
    walls = np.concatenate(paths.walls)
    walls = walls[(walls[:, OWNER] != 0) & ~flagged(walls, ONE_WAY)]
    numbers, parts = paths.segments()
    numbers, parts = numbers[~paths.sensors[numbers]], parts[~paths.sensors[numbers]]
    _check(paths.entities[numbers], parts[:, [BEGIN_X, BEGIN_Y, END_X, END_Y]], walls)
    if len(paths.pushes):
        still = walls[~np.isin(walls[:, OWNER], paths.movers)]
        _check(paths.entities[paths.pushes[:, 0].astype(np.int64)], paths.pushes[:, 1:], still)


def _check(entities: Ints, moves: Floats, walls: Floats) -> None:
    made = (moves[:, :2] != moves[:, 2:]).any(axis=1)
    entities, moves = entities[made], moves[made]
    step = max(_PAIRS_AT_ONCE // max(len(walls), 1), 1)
    for first in range(0, len(moves), step):
        for move, wall in _crossings(moves[first : first + step], walls[:, ENDS]):
            entity, owner = entities[first + move], int(walls[wall, OWNER])
            if entity != owner or not flagged(walls, SOLID)[wall]:
                x1, y1, x2, y2 = moves[first + move]
                raise AssertionError(
                    f"entity {entity} crossed the wall of entity {owner} "
                    f"on its way from ({x1:g}, {y1:g}) to ({x2:g}, {y2:g})"
                )


def _crossings(moves: Floats, walls: Floats) -> list[tuple[int, int]]:
    """The index of each move and wall where the move reaches or crosses the wall's centre line."""
    near = np.ones((len(moves), len(walls)), bool)
    for axis in (0, 1):
        a, b = moves[:, axis, None], moves[:, axis + 2, None]
        near &= np.minimum(a, b) - _ON_THE_LINE <= np.maximum(walls[:, axis], walls[:, axis + 2])
        near &= np.maximum(a, b) + _ON_THE_LINE >= np.minimum(walls[:, axis], walls[:, axis + 2])
    which_move, which_wall = near.nonzero()
    move, wall = moves[which_move], walls[which_wall]
    before, after = _side(wall, move[:, :2]), _side(wall, move[:, 2:])
    tolerance = _ON_THE_LINE * np.hypot(*(wall[:, 2:] - wall[:, :2]).T)
    between = np.sign(_side(move, wall[:, :2])) * np.sign(_side(move, wall[:, 2:])) <= 0
    crossed = (abs(before) > tolerance) & (after * np.sign(before) <= tolerance) & between
    return list(zip(which_move[crossed], which_wall[crossed], strict=True))


def _side(lines: Floats, points: Floats) -> Floats:
    """Positive for a point on one side of its line, and negative on the other."""
    x1, y1, x2, y2 = lines.T
    side: Floats = (x2 - x1) * (points[:, 1] - y1) - (y2 - y1) * (points[:, 0] - x1)
    return side
