"""Drawing a frame: gather the world into a draw list, and hand that to a back end."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from pygame import Surface

from engine import Batch, Cache, Canvas, Query, Time, World
from plugins.render.components import Sprite, Text
from plugins.render.draw_list import DrawList, Effect
from plugins.render.gather.lights import LightGatherer
from plugins.render.gather.pen_queue import PenQueue
from plugins.render.gather.placement import Placement
from plugins.render.gather.shapes import ShapeGatherer
from plugins.render.gather.sprites import SpriteGatherer
from plugins.render.gather.text import TextGatherer, text_components
from plugins.render.shader import ScreenShader, ShaderSources
from plugins.render.sprites.images import Images
from plugins.render.text.fonts import Fonts

if TYPE_CHECKING:  # a run imports only the back end that it draws with
    from plugins.render.cpu.renderer import CpuRenderer
    from plugins.render.gpu.renderer import GpuRenderer


class Renderer(Cache):
    """Everything that one world keeps from frame to frame in order to draw quickly."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._sprites, self._shapes = SpriteGatherer(), ShapeGatherer()
        self._texts, self._lights = TextGatherer(world.resource(Fonts)), LightGatherer()
        self.gpu: GpuRenderer | None = None

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @cached_property
    def cpu(self) -> "CpuRenderer":
        from plugins.render.cpu.renderer import CpuRenderer

        return CpuRenderer()

    def draw(self, *, pen_only: bool = False, onto: Surface | None = None) -> None:
        """Draw the world and what the pen has queued, or only the latter."""
        with np.errstate(invalid="ignore", over="ignore"):  # what is at no number is not drawn
            frame = self._gather(pen_only)
            if onto is None:
                self._submit(frame)
            else:
                self.cpu.draw(frame, onto)

    def _gather(self, pen_only: bool) -> DrawList:
        world, placement = self._world, Placement(self._world)
        frame = DrawList(placement.view, overlay=pen_only)
        try:
            if not pen_only:
                frame.shapes += self._shapes.gather(world, placement)
                frame.sprites += self._sprites.gather(world, placement)
                frame.sprites += self._texts.gather(text_components(world, placement), placement)
                frame.lighting = self._lights.gather(world, placement)
                frame.effect = world.run(_effect)
        finally:  # or a frame that fails would leave the pen's work to the next
            world.resource(PenQueue).drain(frame, world, placement, self._texts)
        return frame

    def _submit(self, frame: DrawList) -> None:
        canvas = self._world.resource(Canvas)
        if canvas.gpu is None:
            self.cpu.draw(frame, canvas.surface)
            return
        from plugins.render.gpu.renderer import GpuRenderer

        if self.gpu is None or self.gpu.context is not canvas.gpu.context:
            self.gpu = GpuRenderer(canvas.gpu)
        self.gpu.draw(frame, canvas.gpu)


def draw(renderer: Renderer) -> None:
    """Draw the shapes, sprites and texts, and what the `Pen` was given, from the lowest layer."""
    renderer.draw()


def check_assets(
    sprites: Batch[Sprite],
    texts: Query[Text],
    images: Images,
    fonts: Fonts,
    shader: ScreenShader | None,
    sources: ShaderSources,
) -> None:
    """Report an image, font or shader file that cannot be read, also in a run that never draws."""
    images.load(sprites[Sprite].image.values)
    for font in {text.font for text in texts if text.font is not None}:
        fonts.measure(Text(" ", font=font))
    if shader is not None and shader.file is not None:
        sources.read(shader.file)


def _effect(
    shader: ScreenShader | None, sources: ShaderSources, time: Time, canvas: Canvas
) -> Effect | None:
    if shader is None or shader.file is None:
        return None
    seconds = max(time.elapsed - (1 - canvas.alpha) * time.dt, 0)
    return Effect(*sources.read(shader.file), dict(shader.uniforms), seconds)
