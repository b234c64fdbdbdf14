"""The way that each collider went in the latest sweep."""

from dataclasses import dataclass, field

import numpy as np

from engine import AutoResource, Transient
from plugins.collision.grid import Floats, Ints
from plugins.collision.responses import BLOCK


@dataclass
class Paths(AutoResource, Transient):
    """What the latest sweep did. A collider's number is its place in `rows`."""

    tick: int = -1
    rows: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    entities: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    ends: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    """The x and y where each collider began, after any push out of a wall, and where it ended."""
    hits: Floats = field(default_factory=lambda: np.zeros((0, 8)))
    """Each `Hit`, by collider and then in order of time."""
    walls: tuple[Ints, Floats] = (np.zeros(0, np.int64), np.zeros((0, 5)))
    """`Walls.shapes` at the time."""
    searched: bool = True
    """Whether touches along these paths have been looked for."""

    def legs(self) -> tuple[Ints, Floats]:
        """The straight parts of the paths: each one's collider, and its two ends as time, x, y."""
        count = len(self.ends)
        numbers = np.arange(count)
        legs = np.zeros((count, 6))
        legs[:, 1:3], legs[:, 3], legs[:, 4:] = self.ends[:, :2], 1, self.ends[:, 2:]
        turns = self.hits[self.hits[:, 7] != BLOCK]  # a refused move was never made
        if not len(turns):
            return numbers, legs
        # Each turn ends one leg and begins the next.
        turners = turns[:, 0].astype(np.int64)
        starts = np.insert(legs[:, :3], turners + 1, turns[:, 2:5], axis=0)
        ends = np.insert(legs[:, 3:], turners, turns[:, 2:5], axis=0)
        return np.insert(numbers, turners, turners), np.hstack((starts, ends))
