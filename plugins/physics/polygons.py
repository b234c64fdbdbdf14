"""Validating and measuring a body's polygon."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from engine import EngineError

Outline: TypeAlias = tuple[tuple[float, float], ...]

MIN_SIZE, MAX_SIZE = 0.01, 1e6  # pixels
_MAX_CORNERS = 256


class PolygonSizes(NamedTuple):
    inner: float = 0
    """The distance from the centroid to the nearest side; 0 for what is no convex polygon."""
    tips: Outline = ()
    """From the centroid, halfway to each corner. Empty if it has point symmetry."""


@lru_cache(maxsize=1024)
def measure(outline: Outline) -> PolygonSizes:
    """The sizes of a polygon that continuous collision needs."""
    if len(outline) > _MAX_CORNERS:
        raise EngineError(f"a Body has {len(outline)} points; give at most {_MAX_CORNERS}")
    if not all(np.shape(corner) == (2,) for corner in outline):
        return PolygonSizes()
    corners = np.array([complex(*corner) for corner in dict.fromkeys(outline)])
    if not (abs(corners) <= MAX_SIZE).all():
        return PolygonSizes()
    corners -= corners[0]
    following = np.roll(corners, -1)
    areas = (corners.conj() * following).imag
    if abs(areas.sum()) < MIN_SIZE**2:
        return PolygonSizes()
    centroid = ((corners + following) * areas).sum() / (3 * areas.sum())
    sides = (following - corners) / abs(following - corners) * np.sign(areas.sum())
    depths = (sides.conj() * (np.append(corners, centroid)[:, None] - corners)).imag
    if depths.min() < -1e-6:
        return PolygonSizes()
    spokes = corners - centroid
    lopsided = abs(spokes + spokes[:, None]).min(axis=1).max() > 1e-6
    tips = tuple((spoke.real / 2, spoke.imag / 2) for spoke in spokes.tolist() if lopsided)
    return PolygonSizes(float(depths[-1].min()), tips)
