"""The resource that answers questions about the walls, and notices when they change."""

from typing import Protocol, Self

import numpy as np

from engine import AutoResource, EngineError, Transient, World
from plugins.collision import geometry, grid, kernels, queries
from plugins.collision.components import EXTENT, Wall
from plugins.collision.grid import Floats, Ints
from plugins.collision.responses import Contact, Neighbour


class Variant(Protocol):
    """Another library's geometry, in place of the grid's. See `queries` for the two questions."""

    def remove(self, wall: int) -> None: ...

    def add(self, wall: int, x1: float, y1: float, x2: float, y2: float, width: float) -> None: ...

    def neighbours(self, x: float, y: float, within: float, /) -> list[Neighbour]: ...

    def first_contact(
        self, x: float, y: float, ux: float, uy: float, length: float, radius: float, /
    ) -> Contact: ...


class Walls(AutoResource, Transient):
    """The walls, indexed by place. `plugins.physics` plugs in here; games need not touch it."""

    SLOP, GRAZE = geometry.SLOP, geometry.GRAZE
    """The tolerances that a variant has to keep to."""

    def __init__(self, world: World) -> None:
        self.paused = False
        """Set while the variant's plugin is paused, so that collision's systems rest too."""
        self._batch = world.batch(Wall)
        self._variant: Variant | None = None
        self._grid = grid.build(np.zeros((0, 5)), np.zeros(0, np.int64), np.zeros(0, np.int64))
        self._span: slice | Ints = slice(0)
        self._seen = [np.zeros(0)] * 5

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def shapes(self) -> tuple[Ints, Floats]:
        """For each row, the entity (0 for none) and its wall's five fields. Neither will change."""
        return self._grid.entities, self._grid.shapes

    def delegate(self, variant: Variant) -> None:
        """Have `variant` answer sweeps and ray casts from now on."""
        self._variant = variant
        self._tell(variant, self._grid.rows)

    def refresh(self) -> None:
        """Catch up with the walls added, moved and removed."""
        (wall,) = self._batch
        rows, old = self._batch.rows, self._grid
        columns = [each.whole for each in (wall.x1, wall.y1, wall.x2, wall.y2, wall.width)]
        if rows is old.rows and (not len(rows) or self._unchanged(columns)):
            return
        span = self._batch.span
        seen = [np.array(column[span]) for column in columns]
        size = max(len(old.entities), rows[-1] + 1 if len(rows) else 0)
        shapes, entities = np.zeros((size, 5)), np.zeros(size, np.int64)
        shapes[span], entities[span] = np.column_stack(seen), self._batch.owners[span]
        differs = entities != 0
        known = len(old.entities)
        differs[:known] = entities[:known] != old.entities
        differs[np.flatnonzero(shapes[:known] != old.shapes) // 5] = True
        changed = np.flatnonzero(differs)
        _validate(shapes[changed], entities[changed])
        self._grid = grid.revise(old, shapes, entities, rows, changed)
        self._span, self._seen = span, seen
        if self._variant is not None:
            for entity in filter(None, old.entities[changed[changed < known]].tolist()):
                self._variant.remove(entity)
            self._tell(self._variant, changed)

    def survey(self, rows: Ints, circles: kernels.Circles) -> tuple[Floats, Floats, Ints]:
        """Find the circles that are near a wall: see `kernels.survey`."""
        return kernels.survey(rows, circles, self._grid)

    def settle(self, rows: Ints, circles: kernels.Circles, ends: Floats, near: Ints) -> Floats:
        """Hold those to the walls: see `kernels.settle_with`."""
        if self._variant is None:
            return kernels.settle_on_grid(rows, circles, ends, near, self._grid)
        kind = type(self._variant)
        return kernels.settle_with(
            kind.neighbours, kind.first_contact, self._variant, rows, circles, ends, near
        )

    def first_contact(
        self, x: float, y: float, ux: float, uy: float, length: float, radius: float
    ) -> Contact:
        """The first wall in the way of a circle that goes `length` in direction (ux, uy)."""
        if self._variant is None:
            return queries.first_contact(self._grid, x, y, ux, uy, length, radius)
        return self._variant.first_contact(x, y, ux, uy, length, radius)

    def free_shares(self, ends: Floats, radii: Floats) -> Floats:
        """The share of each move (x1, y1, x2, y2) that a circle can make before it meets a wall.

        One with a negative radius is skipped.
        """
        return kernels.free_shares(ends, radii, self._grid)

    def _unchanged(self, columns: list[Floats]) -> bool:
        pairs = zip(columns, self._seen, strict=True)
        return not any(np.count_nonzero(now[self._span] != seen) for now, seen in pairs)

    def _tell(self, variant: Variant, rows: Ints) -> None:
        entities, shapes = self.shapes
        for entity, shape in zip(entities[rows].tolist(), shapes[rows].tolist(), strict=True):
            if entity:
                variant.add(entity, *shape)


def _validate(shapes: Floats, entities: Ints) -> None:
    sound = (abs(shapes) <= EXTENT).all(axis=1) & (shapes[:, 4] >= 0)
    if not sound.all():
        bad = np.argmin(sound)
        raise EngineError(
            f"entity {entities[bad]} has {Wall(*shapes[bad])}; give it ends within "
            f"{EXTENT:,.0f} pixels of the origin, and a width from 0 to that"
        )
