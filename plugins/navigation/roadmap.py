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
from plugins.navigation.obstacles import MIN_RADIUS, REACH, X2, Flags, Floats, Ints, index_walls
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
_MAX_LOAD = 2000  # enough to have the kernels compiled
_FIRST_BUDGET = 500  # corners
_OVERHEAD = 2000  # what a small roadmap or tree counts as, which limits their number


class Layout(NamedTuple):
    """Walls in a fixed order, as rows for `Obstacles`, and a checksum that stands for them."""

    walls: Floats
    checksum: int


class _WallRows:
    """Some `Segments`, as rows for `Obstacles`."""

    def __init__(self, segments: Segments) -> None:
        self.segments = segments
        self._rows: Floats = np.column_stack((segments.ends, segments.widths / 2, segments.one_way))

    @cached_property
    def owners(self) -> set[Entity]:
        return set(self.segments.owners.tolist())

    @cached_property
    def _bounds(self) -> Floats:
        """The lefts, tops, rights and bottoms."""
        a, b, half = self._rows[:, :X2].T, self._rows[:, X2:REACH].T, self._rows[:, REACH]
        return np.ascontiguousarray(np.vstack((np.minimum(a, b) - half, np.maximum(a, b) + half)))

    def without(self, owners: tuple[Entity, ...]) -> Floats:
        return self._rows[~np.isin(self.segments.owners, owners)] if owners else self._rows

    def within(self, low: Floats, high: Floats, ignoring: tuple[Entity, ...]) -> Floats:
        """The rows whose bounds enter a box."""
        left, top, right, bottom = self._bounds
        inside = (left <= high[0]) & (top <= high[1]) & (right >= low[0]) & (bottom >= low[1])
        rows = np.flatnonzero(inside)
        return self._rows[rows[~np.isin(self.segments.owners[rows], ignoring)]]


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
        return Links(spans, np.empty(0, np.int64), np.empty(0, np.int8))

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
        """A long search asks for compiled code, and starts again now and then to change to it."""
        count, budget = len(self._corners.table), _FIRST_BUDGET
        while True:
            tree = Tree(*goal, np.full(count, inf), np.full(count, GOAL))
            graph = self._grid, self._corners, self._links
            self._links, first = grow_tree(self._cache.load, *graph, tree, start, budget)
            if first != UNFINISHED:
                return tree, first
            self._cache.expect(_MAX_LOAD)
            budget *= 2


class Roadmaps(Cache):
    """Recent roadmaps and searches, keyed by their contents so that a rollback finds them again."""

    def __init__(self, world: World) -> None:
        self.load: Flags = np.empty(0, bool)
        """Its length measures the work that the kernels have. See `expect`."""
        self.trees: LruCache[tuple[int, float, Point], Tree] = LruCache(
            _CORNERS_KEPT, lambda tree: len(tree.length) + _OVERHEAD
        )
        self._world = world
        self._fixed = self._solids = _WallRows(Segments([], []))
        self._layouts: LruCache[tuple[tuple[Entity, ...], bytes], Layout] = LruCache(
            _WALLS_KEPT, lambda layout: len(layout.walls) + _OVERHEAD
        )
        self._roadmaps: LruCache[tuple[int, float], Roadmap] = LruCache(
            _WALLS_KEPT, lambda roadmap: len(roadmap) + 10 * _OVERHEAD
        )
        self._second = self._walls_indexed = 0

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def refresh(self) -> None:
        """Catch up with the world's walls. Solids are kept apart, as they move often."""
        if (fixed := wall_segments(self._world, solids=False)) is not self._fixed.segments:
            self._fixed = _WallRows(fixed)
            self._layouts.clear()
        if (solids := wall_segments(self._world, walls=False)) is not self._solids.segments:
            self._solids = _WallRows(solids)

    def has_walls(self, entity: Entity) -> bool:
        """Whether any wall is this entity's."""
        return entity in self._fixed.owners or entity in self._solids.owners

    def circles_round(self, solids: list[Entity]) -> tuple[Floats, Floats]:
        """The centres and radii of circles that contain these solids."""
        segments, boxes = self._solids.segments, []
        for solid in solids:
            if len(points := segments.ends[segments.owners == solid].reshape(-1, 2)):
                boxes.append((points.min(axis=0), points.max(axis=0)))
        low, high = np.array(boxes).reshape(-1, 2, 2).transpose(1, 0, 2)
        return (low + high) / 2, np.sqrt(((high - low) ** 2).sum(axis=1)) / 2

    def layout(self, ignoring: tuple[Entity, ...]) -> Layout:
        """The walls, without those of some entities."""
        solids = self._solids.without(ignoring)
        ignoring = tuple(each for each in ignoring if each in self._fixed.owners)
        return self._layouts.get(
            (ignoring, solids.tobytes()),
            lambda _: _layout(np.vstack((self._fixed.without(ignoring), solids))),
        )

    def roadmap(self, radius: float, ignoring: tuple[Entity, ...] = ()) -> Roadmap | None:
        """The roadmap without the walls of some entities, or None if that leaves no walls."""
        layout = self.layout(ignoring)
        return self._roadmap_of(layout, radius) if len(layout.walls) else None

    def local_roadmap(
        self, radius: float, ignoring: tuple[Entity, ...], centre: Floats, reach: float
    ) -> Roadmap:
        """The roadmap of the walls in a square, with a fence round it that keeps paths inside."""
        low, high = centre - reach, centre + reach
        corners = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
        fence = np.column_stack((corners, np.roll(corners, -1, axis=0), np.zeros((4, 2))))
        inside = (each.within(low, high, ignoring) for each in (self._fixed, self._solids))
        return self._roadmap_of(_layout(np.vstack((fence, *inside))), radius)

    def expect(self, work: int) -> None:
        """Have the kernels compiled if `work` is large. They are compiled from 1,000 on."""
        if len(self.load) < min(work, _MAX_LOAD):
            self.load = np.empty(min(work, _MAX_LOAD), bool)

    def _roadmap_of(self, layout: Layout, radius: float) -> Roadmap:
        return self._roadmaps.get((layout.checksum, radius), lambda _: self._build(layout, radius))

    def _build(self, layout: Layout, radius: float) -> Roadmap:
        # Count the walls indexed in each second: a small map that keeps changing is much work too.
        if (second := int(self._world.resource(Time).elapsed)) != self._second:
            self._second, self._walls_indexed = second, 0
        self._walls_indexed += len(layout.walls)
        self.expect(self._walls_indexed // _WALLS_PER_UNIT)
        return Roadmap(layout, radius, self)


def _layout(walls: Floats) -> Layout:
    walls = walls[np.lexsort(walls.T)] + 0.0  # adding 0 turns -0.0 into 0.0
    digest = blake2b(walls.tobytes(), digest_size=8).digest()
    return Layout(walls, int.from_bytes(digest, "little", signed=True))
