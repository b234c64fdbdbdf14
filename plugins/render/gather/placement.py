"""Where entities are drawn in one frame, and in which order."""

from functools import cached_property

import numpy as np

from engine import Canvas, World
from plugins.movement import Transform, Velocity, drawn
from plugins.render.arrays import Flags, Floats, Ints
from plugins.render.camera import Camera
from plugins.render.components import YSort
from plugins.render.draw_list import Depths, depths
from plugins.render.gather.columns import AnyBatch
from plugins.render.view import exact_transform, pixel_density, rotated

_Y_LIMIT, _Y_STEPS, _ENTITIES = 2**22, 16, 2**24
"""Sorting by y packs 16ths of a pixel and the entity into the 53 exact bits of a float."""


class Placement:
    """This frame's view, and the positions of entities between two ticks.

    The view moves by whole pixels, so that still things keep their pictures and their distances.
    Against that view, whatever travels with the camera would jitter by a pixel. So what is moving
    is shifted to where the exact view would have shown it.
    """

    def __init__(self, world: World) -> None:
        self._world, self._canvas = world, world.resource(Canvas)
        self.density = pixel_density(self._canvas)
        exact = exact_transform(world)
        self.view = view = exact.snapped(self.density)
        error = (exact.left - view.left) / view.zoom, (exact.top - view.top) / view.zoom
        self._shift = rotated(*error, view.angle)
        self.y_sorted: tuple[float, ...] = world.run(_y_sorted_layers)

    def positions(self, batch: AnyBatch, hud: Flags | None = None) -> tuple[Floats, Floats, Floats]:
        """The x, y and angle of each entity of a batch that includes `Transform`."""
        x, y, angle = drawn(batch, self._canvas)
        for name, values, shift in (("x", x, self._shift[0]), ("y", y, self._shift[1])):
            if shift:
                latest = getattr(batch[Transform], name).whole[batch.span]
                moving = self._propelled[name][batch.span] | (values != latest)
                values += shift * (moving if hud is None else moving & ~hud)
        return x, y, angle

    def offsets(self, entities: Ints) -> tuple[Floats, Floats]:
        """Where each entity is drawn: (0, 0) for -1, and NaN for one with no `Transform`."""
        x, y = np.zeros((2, len(entities)))
        if (wanted := entities >= 0).any():
            batch = self._world.batch(Transform)
            rows = batch.find(entities[wanted])
            index = np.where(rows < 0, -1, batch.rows.searchsorted(rows))
            x[wanted], y[wanted] = (np.append(each, np.nan)[index] for each in self._everything[:2])
        return x, y

    def depths(self, layer: Floats, hud: Flags, entity: Ints, y: Floats) -> Depths:
        """By layer, and within one by entity, or by y if `YSort` names it."""
        if not self.y_sorted:
            return depths(layer, hud, entity)
        steps = np.floor(np.fmin(np.fmax(y, -_Y_LIMIT), _Y_LIMIT) * _Y_STEPS)
        by_y = np.logical_or.reduce([layer == each for each in self.y_sorted]) & ~hud
        return depths(layer, hud, np.where(by_y, steps * _ENTITIES + entity % _ENTITIES, entity))

    @cached_property
    def _everything(self) -> tuple[Floats, Floats, Floats]:
        return self.positions(self._world.batch(Transform))

    @cached_property
    def _propelled(self) -> dict[str, Flags]:
        """For each axis, by row: what is known to move without comparing two ticks."""
        movers = self._world.batch(Transform, Velocity)
        found = {name: np.zeros(len(movers.owners), bool) for name in "xy"}
        # Only a window keeps old positions. Without them, trust that what is followed moves.
        followed = [] if self._canvas.live else self._world.run(_followed)
        rows = self._world.batch(Transform).find(followed)
        for name, moving in found.items():
            moving[movers.span] = getattr(movers[Velocity], name).whole[movers.span] != 0
            moving[rows[rows >= 0]] = True
        return found


def _y_sorted_layers(sort: YSort | None) -> tuple[float, ...]:
    return () if sort is None else sort.layers


def _followed(camera: Camera | None) -> list[int]:
    return [camera.follow] if camera is not None and isinstance(camera.follow, int) else []
