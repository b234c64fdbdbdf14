"""The promise that `engine check` holds collision to. It shares no geometry with the sweep."""

import numpy as np

from engine import Time
from plugins.collision.grid import Floats
from plugins.collision.paths import Paths

_PAIRS_AT_ONCE = 1_000_000
_ON_THE_LINE = 1e-5  # pixels


def check_walls(paths: Paths, time: Time) -> None:
    """Assert that no collider's move in this tick took its centre across a wall."""
    entities, shapes = paths.walls
    if paths.tick != time.tick or not entities.any():
        return
    entities, walls = entities[entities != 0], shapes[entities != 0, :4]
    numbers, legs = paths.legs()
    moves = legs[:, [1, 2, 4, 5]]
    step = max(_PAIRS_AT_ONCE // len(walls), 1)
    for first in range(0, len(moves), step):
        for leg, wall in _crossings(moves[first : first + step], walls):
            x1, y1, x2, y2 = moves[first + leg]
            raise AssertionError(
                f"entity {paths.entities[numbers[first + leg]]} crossed the wall of entity "
                f"{entities[wall]} on its way from ({x1:g}, {y1:g}) to ({x2:g}, {y2:g})"
            )


def _crossings(moves: Floats, walls: Floats) -> list[tuple[int, int]]:
    """The index of each move and wall that cross."""
    near = np.ones((len(moves), len(walls)), bool)
    for axis in (0, 1):
        a, b = moves[:, axis, None], moves[:, axis + 2, None]
        near &= np.minimum(a, b) <= np.maximum(walls[:, axis], walls[:, axis + 2])
        near &= np.maximum(a, b) >= np.minimum(walls[:, axis], walls[:, axis + 2])
    which_move, which_wall = near.nonzero()
    move, wall = moves[which_move], walls[which_wall]
    before, after = _side(wall, move[:, :2]), _side(wall, move[:, 2:])
    off_line = abs(before) > _ON_THE_LINE * np.hypot(*(wall[:, 2:] - wall[:, :2]).T)
    between = np.sign(_side(move, wall[:, :2])) * np.sign(_side(move, wall[:, 2:])) <= 0
    crossed = off_line & (np.sign(before) != np.sign(after)) & between
    return list(zip(which_move[crossed], which_wall[crossed], strict=True))


def _side(lines: Floats, points: Floats) -> Floats:
    """Positive for a point on one side of its line, and negative on the other."""
    x1, y1, x2, y2 = lines.T
    side: Floats = (x2 - x1) * (points[:, 1] - y1) - (y2 - y1) * (points[:, 0] - x1)
    return side
