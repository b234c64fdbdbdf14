"""All the walls of a world, from `Wall`s, `Solid`s and wall sources, and noticing their changes."""

from collections.abc import Callable, Iterable
from operator import is_
from typing import Protocol, Self, TypeAlias

import numpy as np

from engine import AutoResource, Cache, EngineError, Transient, World
from plugins.collision import casting, depenetration, geometry, responses
from plugins.collision.casting import Contact, NarrowPhase, Ray, Shape
from plugins.collision.components import EXTENT, Wall
from plugins.collision.geometry import MIN_RADIUS, Bools, Floats, Ints
from plugins.collision.grid import Grid, GridBuilder, find_near
from plugins.collision.paths import Colliders
from plugins.collision.segments import (
    ENDS,
    FLAGS,
    HALF_WIDTH,
    NO_WALLS,
    ONE_WAY,
    OWNER,
    PLAIN,
    Segments,
    changed_rows,
    from_table,
    read_only,
    to_table,
)
from plugins.collision.solids import SolidEdges

WallSource: TypeAlias = Callable[[World], Iterable[Segments]]


class Variant(NarrowPhase, Protocol):
    """What `plugins.physics` plugs in."""

    def update_walls(self, walls: Segments) -> None:
        """Receives all the `Wall` components whenever they may have changed."""


class WallSetup(AutoResource, Transient):
    """What plugins have registered."""

    def __init__(self) -> None:
        self.sources: list[WallSource] = []
        self.variant: Variant | None = None


def add_wall_source(world: World, source: WallSource) -> None:
    """Add still walls in bulk, such as a tile map's, which are neither entities nor state.

    Call this from a plugin. `source(world)` is called whenever the walls are needed, and gives
    any number of `Segments`. It should give the same objects until their walls change.
    """
    sources = world.resource(WallSetup).sources
    if source not in sources:
        sources.append(source)


def wall_segments(world: World, *, walls: bool = True, solids: bool = True) -> Segments:
    """Every wall there is now: the `walls` of `Wall`s and wall sources, and the edges of `solids`.

    The result is the same object until one of its walls changes.
    """
    return world.resource(Walls).segments(walls, solids)


class Walls(Cache):
    """The walls, indexed by place. `plugins.physics` plugs in here; games need not touch it."""

    SLOP, GRAZE = geometry.SLOP, geometry.GRAZE
    """The tolerances that a variant has to keep to."""

    def __init__(self, world: World) -> None:
        self.paused = False
        """Set while the variant's plugin is paused, so that collision's systems pause too."""
        self.moves_marked = False
        """Whether `mark_moves` has noted moves that are yet to be swept."""
        self.components = NO_WALLS
        """The wall table of the `Wall` components, each in its entity's row."""
        self.solids = SolidEdges(world)
        self.sourced: list[Segments] = []
        """What the wall sources gave."""
        self.tables = [NO_WALLS, NO_WALLS]
        """The tables of the components, the solids and each of `sourced`. It is replaced whole."""
        self._world, self._setup = world, world.resource(WallSetup)
        self._batch = world.batch(Wall)
        self._rows: Ints | None = None
        self._seen = b""
        self._told: Floats | None = None
        self._builder = GridBuilder()
        self._listings: dict[tuple[bool, bool], tuple[list[Floats], Segments]] = {}

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def after_restore(self, world: World) -> None:
        self._rows = None

    @property
    def grid(self) -> Grid:
        """The spatial hash of the walls as `refresh` last found them."""
        return self._builder.update(self.tables)

    def delegate(self, variant: Variant) -> None:
        """Have `variant` compute circles' contacts from now on."""
        self._setup.variant, self._told = variant, None
        self._tell_variant()

    def refresh(self) -> None:
        """Catch up with the walls added, moved and removed."""
        self._read_components()
        self._tell_variant()
        self.solids.refresh()
        sourced = [each for source in self._setup.sources for each in source(self._world)]
        tables = self.tables
        if sourced != self.sourced:
            known = dict(zip(self.sourced, tables[2:], strict=True))
            bulk = [known[each] if each in known else to_table(each) for each in sourced]
            self.sourced, self.tables = sourced, [self.components, self.solids.table, *bulk]
        elif tables[0] is not self.components or tables[1] is not self.solids.table:
            self.tables = [self.components, self.solids.table, *tables[2:]]

    def segments(self, walls: bool, solids: bool) -> Segments:
        """See `wall_segments`."""
        if walls:
            self.refresh()
            tables = self.tables if solids else [self.components, *self.tables[2:]]
        else:
            self.solids.refresh()
            tables = [self.solids.table if solids else NO_WALLS]
        listed, segments = self._listings.get((walls, solids), ([], None))
        if segments is None or len(listed) != len(tables) or not all(map(is_, listed, tables)):
            segments = from_table(np.concatenate(tables))
            self._listings[walls, solids] = tables, segments
        return segments

    def push_out(
        self,
        rows: Ints,
        colliders: Colliders,
        moves: Floats,
        near: Ints,
        grid: Grid,
        crushed: Bools,
    ) -> tuple[Floats, Floats]:
        """`depenetration.push_out`, with the variant's geometry if there is one."""
        variant = self._setup.variant
        run = depenetration.push_out if variant is None else depenetration.push_out.plain
        return run(rows, colliders, moves, near, grid, crushed, variant)

    def settle(self, rows: Ints, colliders: Colliders, moves: Floats, near: Ints) -> Floats:
        """`responses.move_colliders`, with the variant's geometry if there is one."""
        variant = self._setup.variant
        run = responses.move_colliders if variant is None else responses.move_colliders.plain
        return run(rows, colliders, moves, near, self.grid, variant)

    def first_contact(self, shape: Shape, ray: Ray) -> Contact:
        """`casting.first_contact`, with the variant's geometry if there is one."""
        return casting.first_contact(self._setup.variant, self.grid, shape, ray, 0)

    def free_shares(self, moves: Floats, radii: Floats, entities: Ints) -> Floats:
        """The share of each move (x1, y1, x2, y2) that a circle can make before it meets a wall.

        One with a negative radius is skipped. Each ignores the `Solid` of its entity.
        """
        grid = self.grid
        _, near = find_near(moves, radii + MIN_RADIUS, grid)
        return casting.free_shares(moves, radii, entities, near, grid)

    def _read_components(self) -> None:
        rows = self._batch.rows
        if rows is self._rows and not len(rows):
            return
        seen = self._batch.tobytes(Wall)
        if rows is self._rows and seen == self._seen:
            return
        wall, span = self._batch[Wall], self._batch.span
        fields = (wall.x1, wall.y1, wall.x2, wall.y2, wall.width, wall.one_way)
        *ends, widths, one_way = [field.whole[span] for field in fields]
        table = np.zeros((rows[-1] + 1 if len(rows) else 0, FLAGS + 1))
        flags = np.where(one_way, ONE_WAY, PLAIN)
        table[span] = np.column_stack((self._batch.owners[span], *ends, widths / 2, flags))
        changed = changed_rows(table, self.components)
        if len(changed):
            _validate(table[changed[changed < len(table)]])
            self.components = read_only(table)
        self._rows, self._seen = rows, seen

    def _tell_variant(self) -> None:
        # A new cache must not report its empty table before it has read the components.
        if self._setup.variant and self._told is not self.components and self._rows is not None:
            self._setup.variant.update_walls(from_table(self.components))
            self._told = self.components


def _validate(table: Floats) -> None:
    widths = 2 * table[:, HALF_WIDTH]
    valid = (abs(table[:, ENDS]) <= EXTENT).all(axis=1) & (widths >= 0) & (widths <= EXTENT)
    if not valid.all():
        bad = np.argmin(valid)
        x1, y1, x2, y2 = table[bad, ENDS]
        raise EngineError(
            f"entity {int(table[bad, OWNER])} has {Wall(x1, y1, x2, y2, widths[bad])}; give it "
            f"ends within {EXTENT:,.0f} pixels of the origin, and a width from 0 to that"
        )
