"""The data of a level, and its limits."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
Stroke: TypeAlias = tuple[float, float, float, float, float]
"""A wall's x1, y1, x2, y2 and width."""
Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height."""
Movement: TypeAlias = Literal["step", "glide"]

VERSION = 1
"""The version of the JSON format."""
MAX_WALLS = 100_000
MAX_GOALS = 1_000
WALL_WIDTH = 5

_ROUNDING = 1e-6  # pixels


@dataclass(frozen=True)
class Level:
    """A level, with all lengths in pixels. The defaults are the empty canvas."""

    size: tuple[int, int] = (900, 350)
    start: Point = (100, 100)
    radius: float = 20
    """The radius of the token."""
    step: float = 10
    movement: Movement = "step"
    goals: tuple[Box, ...] = ()
    walls: tuple[Stroke, ...] = ()

    def fits(self, x: float, y: float) -> bool:
        """Whether the token is wholly on the canvas when it is at this point."""
        width, height = self.size
        return min(x, y, width - x, height - y) >= self.radius - _ROUNDING

    def is_goal(self, x: float, y: float) -> bool:
        """Whether the point is in a goal."""
        return any(contains(goal, x, y) for goal in self.goals)


def contains(box: Box, x: float, y: float) -> bool:
    """Whether the point is in the box or on its edge."""
    left, top, width, height = box
    return 0 <= x - left <= width and 0 <= y - top <= height


class LevelError(Exception):
    """What is wrong with a level's text, and on which line, counting from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
