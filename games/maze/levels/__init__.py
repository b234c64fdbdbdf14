"""Levels as plain data: generated, read and written. Nothing here knows of the world."""

from .generator import generate
from .level import MAX_WALLS, WALL_WIDTH, Level, Movement, Point, Stroke
from .reading import is_saved_level, read_level
from .writing import to_json

__all__ = [
    "MAX_WALLS",
    "WALL_WIDTH",
    "Level",
    "Movement",
    "Point",
    "Stroke",
    "generate",
    "is_saved_level",
    "read_level",
    "to_json",
]
