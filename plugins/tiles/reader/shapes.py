"""The geometry of objects that are not tiles."""

from math import ceil, pi, sqrt

import numpy as np

from plugins.tiles.grid import Grid, Points, rectangle, rotated
from plugins.tiles.model import Outline
from plugins.tiles.reader import schema

SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")
_CURVE_ERROR = 0.25
"""How many pixels the polygon of an ellipse may lie inside it."""
_MAX_QUARTER_SIDES = 32


def shape_of(obj: schema.Object) -> str:
    if obj.gid:
        return "tile"
    return next((name for name in SHAPES if getattr(obj, name) not in (None, False)), "rectangle")


def local_outline(obj: schema.Object, grid: Grid) -> Outline | None:
    """The outline, relative to the object's position and not yet turned. None if it has none."""
    shape, width, height = shape_of(obj), obj.width or 0, obj.height or 0
    if shape in ("polygon", "polyline") and (corners := getattr(obj, shape)):
        points = np.array([(corner.x, corner.y) for corner in corners], float)
    elif shape not in ("rectangle", "ellipse", "capsule") or not (width or height):
        return None
    elif shape == "rectangle":
        points = rectangle(width, height)
    else:
        points = _rounded(abs(width), abs(height), circular=shape == "capsule")
    return Outline(grid.project(points) - grid.project(np.zeros((1, 2))), shape != "polyline")


def placed_outline(obj: schema.Object, grid: Grid) -> Outline | None:
    """The outline where the object is."""
    if (outline := local_outline(obj, grid)) is None:
        return None
    position = grid.project(np.array([(obj.x, obj.y)], float))
    return outline._replace(points=position + rotated(outline.points, obj.rotation or 0))


def _rounded(width: float, height: float, *, circular: bool) -> Points:
    """An ellipse in a box, or with circular ends a capsule."""
    half = np.array([width, height]) / 2
    radii = np.full(2, half.min()) if circular else half
    sides = min(max(ceil(pi / 4 * sqrt(radii.max() / (2 * _CURVE_ERROR))), 2), _MAX_QUARTER_SIDES)
    turns = np.linspace(0, pi / 2, sides + 1)
    arc = np.column_stack([np.cos(turns), np.sin(turns)]).round(12) * radii + (half - radii)
    points: Points = np.vstack([arc, arc[::-1] * (-1, 1), -arc, arc[::-1] * (1, -1)]) + half
    return points
