"""Levels as plain data: generated, read and written. Nothing here uses the ECS."""

from .generator import generate
from .level import MAX_GOALS, MAX_WALLS, WALL_WIDTH, Box, Level, Movement, Point, Stroke, contains
from .reading import is_saved_level, read_level
from .writing import to_json

__all__ = [
    "MAX_GOALS",
    "MAX_WALLS",
    "WALL_WIDTH",
    "Box",
    "Level",
    "Movement",
    "Point",
    "Stroke",
    "contains",
    "generate",
    "is_saved_level",
    "read_level",
    "to_json",
]
