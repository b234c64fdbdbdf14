"""Drawing a draw list on a pygame surface."""

from collections import defaultdict
from functools import partial

import numpy as np
from pygame import Surface

from plugins.render.cpu.blits import merged
from plugins.render.cpu.lighting import LightRenderer
from plugins.render.cpu.shapes import ShapeRenderer, draw_rough_lines
from plugins.render.cpu.sprites import SpriteRenderer
from plugins.render.draw_list import UNDER_HUD, DrawList, Lines, Painting, Shapes, by_depth

_Group = tuple[type, bool, bool]
"""A class of shape, whether its batches are retained, and whether they are of an overlay."""


class CpuRenderer:
    """Turns each batch into blits, and draws them all in one order."""

    def __init__(self) -> None:
        self.sprites = SpriteRenderer()
        self._shapes: dict[_Group, ShapeRenderer] = defaultdict(ShapeRenderer)
        self._lights = LightRenderer()

    def draw(self, frame: DrawList, target: Surface) -> None:
        view, paintings = frame.view, list(frame.paintings)
        groups: dict[_Group, list[Shapes]] = defaultdict(list)
        for batch in frame.shapes:
            if isinstance(batch, Lines) and batch.rough:
                paintings.append(Painting(batch.depth[0], partial(draw_rough_lines, batch, view)))
            else:
                groups[type(batch), batch.retained, frame.overlay].append(batch)
        if frame.lighting is not None:
            paintings.append(Painting(UNDER_HUD, partial(self._lights.draw, frame.lighting)))
        paintings.sort(key=by_depth)
        painted = np.array([each.depth for each in paintings], complex)

        shapes = [self._shapes[key].blits(batches, view) for key, batches in groups.items()]
        sprites = self.sprites.blits(frame.sprites, view, keep=frame.overlay)
        flattened = []
        for key, own in zip(groups, shapes, strict=True):
            between = [painted, *(each.depth for each in (*shapes, *sprites) if each is not own)]
            flat = self._shapes[key].flattener.flatten(own, between, view[:2]) if key[1] else own
            flattened.append(flat)

        everything, done = merged([*flattened, *sprites]), 0
        for stop, painting in zip(everything.depth.searchsorted(painted), paintings, strict=True):
            everything.part(slice(done, stop)).draw(target)
            painting.paint(target)
            done = stop
        everything.part(slice(done, None)).draw(target)
