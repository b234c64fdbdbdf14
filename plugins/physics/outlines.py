"""Measuring a body's polygon."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np

from engine import EngineError

Outline: TypeAlias = tuple[tuple[float, float], ...]

MIN_SIZE, MAX_SIZE = 0.01, 1e6  # pixels
_MAX_CORNERS = 256


@lru_cache(maxsize=1024)
def inner_radius(outline: Outline) -> float:
    """The distance from a polygon's centroid to its nearest side; 0 if it is no convex polygon."""
    if len(outline) > _MAX_CORNERS:
        raise EngineError(f"a Body has {len(outline)} points; give at most {_MAX_CORNERS}")
    if not all(np.shape(corner) == (2,) for corner in outline):
        return 0
    corners = np.array([complex(*corner) for corner in dict.fromkeys(outline)])
    if not (abs(corners) <= MAX_SIZE).all():
        return 0
    corners -= corners[0]
    following = np.roll(corners, -1)
    areas = (corners.conj() * following).imag
    if abs(areas.sum()) < MIN_SIZE**2:
        return 0
    centroid = ((corners + following) * areas).sum() / (3 * areas.sum())
    sides = (following - corners) / abs(following - corners) * np.sign(areas.sum())
    depths = (sides.conj() * (np.append(corners, centroid)[:, None] - corners)).imag
    return float(depths[-1].min()) if depths.min() > -1e-6 else 0
