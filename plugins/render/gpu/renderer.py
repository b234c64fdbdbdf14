"""Drawing a draw list with OpenGL."""

from collections.abc import Callable
from functools import partial

from plugins.render.draw_list import UNDER_HUD, DrawList, Painting, by_depth
from plugins.render.gpu.effects import apply_effect
from plugins.render.gpu.lighting import LightRenderer
from plugins.render.gpu.quads import QuadRenderer
from plugins.render.gpu.target import GpuTarget


class GpuRenderer:
    """Holds one world's textures and buffers in one OpenGL context."""

    def __init__(self, target: GpuTarget) -> None:
        self.context = target.context
        self.quads = QuadRenderer(target)
        self._lights: LightRenderer | None = None

    def draw(self, frame: DrawList, target: GpuTarget) -> None:
        steps: list[tuple[complex, Callable[[], object]]] = [
            (painting.depth, partial(_paint, painting, target)) for painting in frame.paintings
        ]
        if frame.lighting is not None:
            self._lights = self._lights or LightRenderer(target)
            steps.append((UNDER_HUD, partial(self._lights.draw, frame.lighting, target)))
        if frame.effect is not None:
            target.effect = partial(apply_effect, frame.effect, target)

        self.quads.prepare(frame, target, keep=frame.overlay)
        steps.sort(key=by_depth)
        stops, done = self.quads.counts_under([depth for depth, _ in steps]), 0
        for stop, (_, step) in zip(stops, steps, strict=True):
            self.quads.draw(done, stop, target)
            step()
            done = stop
        self.quads.draw(done, len(self.quads), target)


def _paint(painting: Painting, target: GpuTarget) -> None:
    painting.paint(target.surface)
