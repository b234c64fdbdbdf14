"""Drawing that a game does itself, in among the layers of the scene."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pygame import Surface

from engine import Canvas, EngineError, Entity, World
from plugins.render.arrays import Floats, Ints, unit_clip
from plugins.render.colors import Color, rgba
from plugins.render.components import Text, blend_index, checked_anchor, checked_points
from plugins.render.draw_list import (
    Circles,
    Lines,
    Painting,
    Polygons,
    Rectangles,
    Sprites,
    depths,
)
from plugins.render.gather.pen_queue import (
    OWN_SIZE,
    WHOLE_IMAGE,
    ImageRow,
    PenQueue,
    Spot,
)
from plugins.render.gather.sprites import checked_area, with_opacity
from plugins.render.gather.text import PlacedText
from plugins.render.scene import Renderer
from plugins.render.sprites.images import Image, Images
from plugins.render.view import View, ViewTransform, exact_transform, pixel_density

Pair: TypeAlias = tuple[float, float]
Colors: TypeAlias = Color | list[Color] | Ints


class Pen(View):
    """Draws for one frame, from a system in `DRAW`.

    What it draws goes at `layer`, above that layer's entities and in the order of the calls.
    Positions are in the world, or with `hud` in screen pixels. With `on` they are relative to
    where that entity is drawn. As a `View`, it converts points just as this frame is drawn:
    between two ticks, and shaken.
    """

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._queue = world.resource(PenQueue)
        self._latest: tuple[object, ViewTransform] | None = None
        """A frame and its view, which `DRAW` systems cannot change."""

    def rectangle(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color = "white",
        outline: float = 0,
        *,
        corner: float = 0,
        anchor: Pair = (0, 0),
        angle: float = 0,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """A box with its top left at (x, y), filled unless it has an `outline`."""
        spot = self._spot(x, y, angle, layer, hud, on)
        measures = outline, width, height, corner, *checked_anchor(anchor)
        self._queue.add_shape(Rectangles, spot, rgba(color), opacity, *measures)

    def bar(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fraction: float,
        color: Color = "green3",
        background: Color = "gray20",
        *,
        corner: float = 0,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """A health or progress bar, filled from the left by a `fraction` from 0 to 1."""
        style: dict[str, Any] = {"corner": corner, "opacity": opacity, "layer": layer, "hud": hud}
        self.rectangle(x, y, width, height, background, on=on, **style)
        self.rectangle(x, y, width * min(1, max(0, fraction)), height, color, on=on, **style)

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        color: Color = "white",
        outline: float = 0,
        *,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """A disc, or a ring `outline` pixels thick inside its edge."""
        spot = self._spot(x, y, 0, layer, hud, on)
        self._queue.add_shape(Circles, spot, rgba(color), opacity, outline, radius)

    def line(
        self,
        x1: float,
        y1: float,
        x2: float,
        y2: float,
        color: Color = "white",
        width: float = 1,
        *,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """A stroke with round ends."""
        spot = self._spot(x1, y1, 0, layer, hud, on)
        self._queue.add_shape(Lines, spot, rgba(color), opacity, 0, x2 - x1, y2 - y1, width)

    def polygon(
        self,
        points: Iterable[Sequence[float]],
        color: Color = "white",
        outline: float = 0,
        *,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """A shape with these corners, filled unless it has an `outline`."""
        corners = checked_points(points)
        left, top = corners[0]  # relative to this, a polygon that moves keeps its picture
        number = self._queue.outline_number(tuple((x - left, y - top) for x, y in corners))
        spot = self._spot(left, top, 0, layer, hud, on)
        self._queue.add_shape(Polygons, spot, rgba(color), opacity, outline, number)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        *,
        size: float = 24,
        color: Color = "white",
        anchor: Pair = (0, 0),
        font: str | Path | None = None,
        wrap: float = 0,
        angle: float = 0,
        crop: tuple[float, float, float, float] | None = None,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """Text, as a `Text` sets it. `crop` is the left, top, width and height to show of it."""
        words = Text(text, size=size, color=color, font=font, wrap=wrap, opacity=opacity)
        part: Any = None if crop is None else tuple(crop)
        placed = PlacedText(words, x, y, angle, checked_anchor(anchor), hud, 0j, part)
        self._queue.add_text(self._spot(x, y, angle, layer, hud, on), placed)

    def image(
        self,
        image: Image,
        x: float,
        y: float,
        *,
        anchor: Pair = (0, 0),
        area: tuple[int, int, int, int] | None = None,
        size: Pair | None = None,
        angle: float = 0,
        flip_x: bool = False,
        flip_y: bool = False,
        tint: Color = "white",
        smooth: bool = True,
        blend: str = "normal",
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
        on: Entity | None = None,
    ) -> None:
        """An image, or the `area` of one, at its own size or at `size`. Flips mirror it in place.

        A surface is read once, so give a new one to change the picture.
        """
        row = ImageRow(
            WHOLE_IMAGE if area is None else checked_area(area),
            OWN_SIZE if size is None else size,
            checked_anchor(anchor),
            (flip_x, flip_y),
            rgba(tint),
            opacity,
            smooth,
            blend_index(blend),
        )
        source = self._world.resource(Images).source(image)
        self._queue.add_image(self._spot(x, y, angle, layer, hud, on), source, row)

    def images(
        self,
        image: Image | list[Image],
        x: ArrayLike,
        y: ArrayLike,
        *,
        anchor: ArrayLike = (0, 0),
        area: ArrayLike | None = None,
        size: ArrayLike | None = None,
        angle: ArrayLike = 0,
        flip_x: ArrayLike = False,
        flip_y: ArrayLike = False,
        tint: Colors = "white",
        smooth: bool = True,
        blend: str = "normal",
        parallax: Pair = (1, 1),
        opacity: ArrayLike = 1,
        layer: ArrayLike = 0,
        hud: bool = False,
    ) -> None:
        """Many images at once. Most arguments are one value, or an array with a row for each.

        Images that abut show no seams. They scroll `parallax` times as fast as the world.
        """
        x, y, angle, layer = _columns(x, y, angle, layer)
        if not len(x):
            return
        if tuple(parallax) != (1, 1) and not hud:
            middle_x, middle_y = self.center
            x, y = x + middle_x * (1 - parallax[0]), y + middle_y * (1 - parallax[1])
        listed = image if isinstance(image, list) else [image]
        sources = list(map(self._world.resource(Images).source, listed))
        row = ImageRow(
            WHOLE_IMAGE if area is None else area,
            OWN_SIZE if size is None else size,
            anchor,
            np.column_stack(_columns(flip_x, flip_y)),
            _channels(tint),
            opacity,
            smooth,
            blend_index(blend),
        )
        try:
            styles = self._queue.styles(self._world, sources, len(x), row, hud, tiled=True)
        except ValueError:
            raise EngineError(
                f"pen.images got {len(x)} positions, and an argument of another length; "
                "give one value, or one for each image"
            ) from None
        depth = depths(layer, hud, self._queue.next_order())
        self._queue.sprites.append(Sprites(styles, x, y, angle, depth))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: Colors = "white",
        opacity: ArrayLike = 1,
        *,
        layer: ArrayLike = 0,
        hud: bool = False,
    ) -> None:
        """Many discs at once. Each argument is one value, or an array with one for each disc."""
        x, y, radius, opacity, layer = _columns(x, y, radius, opacity, layer)
        if len(x):
            channels = np.array(np.broadcast_to(_channels(color), (len(x), 4)), np.int64)
            # Coarse steps, so that thousands of dots share a few pictures.
            with_opacity(channels, np.ceil(unit_clip(opacity) * 16) / 16)
            common = self._rough(len(x), layer, hud)
            self._queue.shapes.append(Circles(x=x, y=y, radius=radius, color=channels, **common))

    def path(
        self,
        points: ArrayLike,
        color: Color = "white",
        width: float = 1,
        *,
        layer: float = 0,
        hud: bool = False,
    ) -> None:
        """An opaque line through (x, y) points. It suits strokes that change in every frame."""
        x, y = np.array(points, float).reshape(-1, 2).T
        channels = *rgba(color)[:3], 255
        if (count := len(x) - 1) > 0:
            common = self._rough(count, np.full(count, layer), hud)
            common.update(color=np.tile(channels, (count, 1)), width=np.full(count, float(width)))
            self._queue.shapes.append(Lines(x=x[:-1], y=y[:-1], end_x=x[1:], end_y=y[1:], **common))

    def paint(
        self, draw: Callable[[Surface], object], *, layer: float = 0, hud: bool = False
    ) -> None:
        """Have `draw` called with the screen's surface when the layer's turn comes."""
        depth = complex(depths(layer, hud, self._queue.next_order()))
        self._queue.paintings.append(Painting(depth, draw))

    def flush(self, *, onto: Surface | None = None) -> None:
        """Draw what has been given so far now, over the frame: for a system after `render.draw`.

        With `onto`, the CPU renderer draws it on that surface instead, with premultiplied alpha.
        """
        if self._queue:
            self._world.resource(Renderer).draw(pen_only=True, onto=onto)

    def _spot(
        self, x: float, y: float, angle: float, layer: float, hud: bool, on: Entity | None
    ) -> Spot:
        return Spot(x, y, angle, layer, hud, self._queue.next_order(), -1 if on is None else on)

    def _rough(self, count: int, layer: Floats, hud: bool) -> dict[str, Any]:
        depth, zeros = depths(layer, hud, self._queue.next_order()), np.zeros(count)
        on_hud = np.full(count, bool(hud))
        return {"angle": zeros, "outline": zeros, "depth": depth, "hud": on_hud, "rough": True}

    def _transform(self) -> ViewTransform:
        canvas = self._world.resource(Canvas)
        if self._latest is None or canvas.frame is None or self._latest[0] is not canvas.frame:
            view = exact_transform(self._world).snapped(pixel_density(canvas))
            self._latest = canvas.frame, view
        return self._latest[1]


def _columns(*given: ArrayLike) -> list[Floats]:
    """New arrays of one length, so that the caller may go on to change its own."""
    arrays = [np.array(each, float, ndmin=1) for each in given]
    try:
        shape = np.broadcast(*arrays).shape
    except ValueError:
        lengths = sorted({len(each) for each in arrays} - {1})
        raise EngineError(
            f"the Pen got arrays of the lengths {lengths}; give one value, or one for each thing"
        ) from None
    return [each if each.shape == shape else np.full(shape, each) for each in arrays]


def _channels(color: Colors) -> ArrayLike:
    if isinstance(color, np.ndarray):
        return color
    if isinstance(color, list):
        return np.array([rgba(each) for each in color], np.int64).reshape(-1, 4)
    return rgba(color)
