"""Each shape component, as figures in screen pixels."""

from functools import lru_cache

import numpy as np

from plugins.render.arrays import Floats, Table
from plugins.render.shapes.figures import Box, Capsule, Corners, reach_of
from plugins.render.shapes.stamper import SUBPIXELS, Shapes
from plugins.render.view import Lens

_CROWD = 200
"""With more shapes of a kind than this, they go on whole pixels, which takes far fewer pictures."""


def discs(x: Floats, y: Floats, radius: Floats, outline: Floats) -> Shapes:
    """Circles that are already in screen pixels."""
    radius = _rounded(radius, 8)
    return Shapes(x, y, np.zeros(len(x)), radius, _disc, [radius], outline)


def circles(table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Shapes:
    x, y, zoom = _placed(table, x, y, lens)
    return discs(x, y, table["radius"] * zoom, table["outline"] * zoom)


def rectangles(table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Shapes:
    x, y, zoom = _placed(table, x, y, lens)
    width, height = _rounded(table["width"] * zoom, 8), _rounded(table["height"] * zoom, 8)
    anchor_x, anchor_y = table.decode("anchor", tuple, (0, 0)).T
    left, top = -anchor_x * width, -anchor_y * height
    reach = np.hypot(np.maximum(-left, left + width), np.maximum(-top, top + height))
    reach[(width <= 0) | (height <= 0)] = 0
    measures = [left, top, width, height, table["corner"] * zoom]
    return Shapes(x, y, angle, reach, Box, measures, table["outline"] * zoom)


def polygons(table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Shapes:
    x, y, zoom = _placed(table, x, y, lens)
    known = {_fingerprint(points): points for points in table.values("points") if points}

    def figure(fingerprint: int, zoom: float) -> Corners:
        return Corners(known[fingerprint], zoom)

    reach = table.decode("points", reach_of, 0.0) * zoom
    measures = [table.decode("points", _fingerprint, 0), zoom]
    return Shapes(x, y, angle, reach, figure, measures, table["outline"] * zoom)


def lines(table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Shapes:
    along, across = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    width = _rounded(table["width"] * lens.zooms(table["hud"]), 16)
    # A stroke of odd width runs through the middle of pixels, so that it is sharp.
    shift = np.maximum(np.rint(width), 1) % 2 / 2

    def end(end_x: Floats, end_y: Floats) -> tuple[Floats, Floats]:
        end_x, end_y = x + end_x * along - end_y * across, y + end_x * across + end_y * along
        end_x, end_y = lens.project(end_x, end_y, table["hud"])
        return _rounded(end_x + shift, SUBPIXELS), _rounded(end_y + shift, SUBPIXELS)

    (x1, y1), (x2, y2) = end(table["x1"], table["y1"]), end(table["x2"], table["y2"])
    measures = [x2 - x1, y2 - y1, width]
    reach = np.where(width > 0, np.maximum(abs(x2 - x1), abs(y2 - y1)) + width / 2, 0)
    # As an outline, a stroke under a pixel wide is as faint as it should be.
    return Shapes(x1, y1, np.zeros(len(x1)), reach, Capsule, measures, width * (width < 1))


@lru_cache(4096)
def _fingerprint(points: tuple[tuple[float, float], ...]) -> int:
    """A hash of the bytes, as that of the numbers is the same for -1 and -2."""
    return hash(np.array(points, float).tobytes())


def _disc(radius: float) -> Box:
    return Box(-radius, -radius, 2 * radius, 2 * radius, radius)


def _placed(table: Table, x: Floats, y: Floats, lens: Lens) -> tuple[Floats, Floats, Floats]:
    x, y = lens.project(x, y, table["hud"])
    if len(x) > _CROWD:
        x, y = _rounded(x, 1), _rounded(y, 1)
    return x, y, lens.zooms(table["hud"])


def _rounded(values: Floats, parts: int) -> Floats:
    return np.floor(values * parts + 0.5) / parts
