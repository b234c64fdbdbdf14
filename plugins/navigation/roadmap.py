"""The visibility graph for one set of walls and one radius, and the cache of such graphs."""

from functools import cached_property
from hashlib import blake2b
from math import inf
from typing import NamedTuple, Self

import numpy as np

from engine import Cache, Entity, LruCache, Time, World
from plugins.collision import Segments, wall_segments
from plugins.navigation.components import Point
from plugins.navigation.corners import Corners, find_corners
from plugins.navigation.obstacles import MIN_RADIUS, REACH, Flags, Floats, Ints, index_walls
from plugins.navigation.search import (
    GOAL,
    UNFINISHED,
    UNKNOWN,
    Links,
    Tree,
    are_clear,
    choose_waypoints,
    grow_tree,
)

_WALLS_KEPT = 1_000_000  # in all the roadmaps of a world
_CORNERS_KEPT = 1_000_000  # in all its shortest-path trees
_WALLS_PER_UNIT = 3  # of `Roadmaps.load`
_FIRST_BUDGET = 500  # corners
_OVERHEAD = 2000  # what a small roadmap or tree counts as, which limits their number


class Layout(NamedTuple):
    """Walls in a fixed order, as rows for `Obstacles`, and a checksum that stands for them."""

    walls: Floats
    checksum: int


class Roadmap:
    """Answers questions about the ways of a circle among at least one wall."""

    def __init__(self, layout: Layout, radius: float, cache: "Roadmaps") -> None:
        walls = layout.walls.copy()
        walls[:, REACH] += max(radius, MIN_RADIUS)
        self._grid = index_walls(walls)
        self._key = layout.checksum, radius
        self._cache = cache

    def __len__(self) -> int:
        return len(self._grid.walls)

    @cached_property
    def _corners(self) -> Corners:
        return find_corners(self._grid)

    @cached_property
    def _links(self) -> Links:
        spans = np.full((len(self._corners.table) + len(self._grid.starts), 2), UNKNOWN)
        spans[-1] = 0
        return Links(spans, np.empty(0, np.int64))

    def are_clear(self, starts: Floats, ends: Floats, *, lenient: bool = False) -> Flags:
        """Whether the circle can go straight from each start to its end."""
        moves = np.ascontiguousarray(np.concatenate((starts, ends), axis=1))
        return are_clear(self._cache.load, self._grid, moves, lenient)

    def route(self, start: Point, goal: Point) -> Floats | None:
        """The corners of the shortest path between two points that cannot see each other."""
        tree, corner = self._search(goal, np.array(start))
        route = []
        while corner != GOAL:
            route.append(corner)
            corner = tree.following[corner]
        return self._corners.table[route] if route else None

    def waypoints(self, places: Floats, chosen: Ints, goal: Point) -> Floats:
        """See `choose_waypoints`. All who ask for one goal share its tree."""
        tree = self._cache.trees.get(
            (*self._key, goal), lambda _: self._search(goal, np.zeros(0))[0]
        )
        graph = self._grid, self._corners, self._links
        self._links, ways = choose_waypoints(self._cache.load, *graph, tree, places, chosen)
        return ways

    def _search(self, goal: Point, start: Floats) -> tuple[Tree, int]:
        """A long search starts again now and then, so that it can change to compiled code."""
        count, budget = len(self._corners.table), _FIRST_BUDGET
        while True:
            tree = Tree(*goal, np.full(count, inf), np.full(count, GOAL))
            graph = self._grid, self._corners, self._links
            self._links, first = grow_tree(self._cache.load, *graph, tree, start, budget)
            if first != UNFINISHED:
                return tree, first
            budget *= 2


class Roadmaps(Cache):
    """Recent roadmaps and searches, keyed by their contents so that a rollback finds them again."""

    def __init__(self, world: World) -> None:
        self.load: Flags = np.empty(0, bool)
        """Its length measures the work that the kernels have. See `expect`."""
        self.trees: LruCache[tuple[int, float, Point], Tree] = LruCache(
            _CORNERS_KEPT, lambda tree: len(tree.length) + _OVERHEAD
        )
        self.owners: set[Entity] = set()
        """The entities that have walls."""
        self._world = world
        self._segments: Segments | None = None
        self._layouts: dict[tuple[Entity, ...], Layout] = {}
        self._roadmaps: LruCache[tuple[int, float], Roadmap] = LruCache(
            _WALLS_KEPT, lambda roadmap: len(roadmap) + 10 * _OVERHEAD
        )
        self._second = self._walls_indexed = 0

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def refresh(self) -> None:
        """Catch up with the world's walls."""
        segments = wall_segments(self._world)
        if segments is not self._segments:
            self._segments, self._layouts = segments, {}
            self.owners = set(segments.owners.tolist())

    def layout(self, ignoring: tuple[Entity, ...]) -> Layout:
        """The walls, without those of some entities."""
        assert self._segments is not None
        if ignoring not in self._layouts:
            self._layouts[ignoring] = _layout(self._segments, ignoring)
        return self._layouts[ignoring]

    def roadmap(self, radius: float, ignoring: tuple[Entity, ...] = ()) -> Roadmap | None:
        """The roadmap without the walls of some entities, or None if that leaves no walls."""
        layout = self.layout(ignoring)
        if not len(layout.walls):
            return None
        return self._roadmaps.get((layout.checksum, radius), lambda _: self._build(layout, radius))

    def expect(self, work: int) -> None:
        """Have the kernels compiled if `work` is large. They are compiled from 1,000 on."""
        if len(self.load) < min(work, _OVERHEAD):
            self.load = np.empty(min(work, _OVERHEAD), bool)

    def _build(self, layout: Layout, radius: float) -> Roadmap:
        # Count the walls indexed in each second: a small map that keeps changing is much work too.
        if (second := int(self._world.resource(Time).elapsed)) != self._second:
            self._second, self._walls_indexed = second, 0
        self._walls_indexed += len(layout.walls)
        self.expect(self._walls_indexed // _WALLS_PER_UNIT)
        return Roadmap(layout, radius, self)


def _layout(segments: Segments, ignoring: tuple[Entity, ...]) -> Layout:
    walls: Floats = np.column_stack((segments.ends, segments.widths / 2, segments.one_way))
    if ignoring:
        walls = walls[~np.isin(segments.owners, ignoring)]
    walls = walls[np.lexsort(walls.T)] + 0.0  # adding 0 turns -0.0 into 0.0
    digest = blake2b(walls.tobytes(), digest_size=8).digest()
    return Layout(walls, int.from_bytes(digest, "little", signed=True))
