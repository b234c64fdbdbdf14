"""From texts to images of them, set at the size at which they show."""

from collections.abc import Iterator
from itertools import count
from math import hypot, isfinite, sqrt
from typing import NamedTuple

import numpy as np

from engine import Entity, LruCache, Without, World
from plugins.movement import Transform
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.components import Text
from plugins.render.draw_list import MAX_REACH, Sprites, SpriteStyles
from plugins.render.gather.placement import Placement
from plugins.render.sprites.images import Source
from plugins.render.text.fonts import MAX_SIZE, Fonts, Setting

_SMALL = 2**16
"""Pixels below which a text is set without measuring it first."""
_ALWAYS_SHARP = 64
"""Up to this size, a text of any length is set at the size at which it shows."""
_LEAST_BUDGET = 2**19
"""A larger one is set in about a window's worth of pixels, but at least these, and enlarged."""

_numbers = count(-1, -1)  # those of `Images` count upwards


class PlacedText(NamedTuple):
    """A text, and where it is in the world or on the HUD."""

    text: Text
    x: float
    y: float
    angle: float
    anchor: tuple[float, float]
    hud: bool
    depth: complex
    crop: tuple[float, float, float, float] | None = None
    """The left, top, width and height of the part to show, in the text's own pixels."""


class _Style(NamedTuple):
    setting: Setting
    scale: float
    """Pixels of the picture to a pixel of the world or HUD."""
    anchor: tuple[float, float]
    hud: bool
    crop: tuple[float, float, float, float] | None


class TextGatherer:
    """Sets the texts that may show, and keeps their pictures."""

    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._sources: LruCache[Setting, Source] = LruCache(
            16 * MEGABYTE, lambda source: bytes_of(source.surface)
        )
        self._batches: LruCache[tuple[_Style, ...], SpriteStyles] = LruCache(4)

    def gather(self, texts: list[PlacedText], placement: Placement) -> list[Sprites]:
        shown = [(each, style) for each in texts if (style := self._style(each, placement))]
        if not shown:
            return []
        styles = self._batches.get(tuple(style for _, style in shown), self._styles_of)
        x, y, angle = np.array([(each.x, each.y, each.angle) for each, _ in shown], float).T
        return [Sprites(styles, x, y, angle, np.array([each.depth for each, _ in shown]))]

    def _style(self, placed: PlacedText, placement: Placement) -> _Style | None:
        """How to set a text, or None if it cannot show."""
        text, x, y, angle, anchor, hud, _, crop = placed
        view = placement.view
        (x, y), zoom = ((x, y), 1.0) if hud else (view.to_screen(x, y), view.zoom)
        away = hypot(max(-x, x - view.width, 0), max(-y, y - view.height, 0)) / zoom
        leverage = hypot(*(max(part, 1 - part) for part in anchor))
        # No letter is twice as wide or high as its size.
        length = len(str(text.text))
        reach = max(2 * text.size * length, text.wrap if text.wrap < MAX_REACH else 0) * leverage
        if not (text.opacity > 0 and text.size > 0 and away < reach < MAX_REACH / zoom):
            return None
        if not isfinite(angle + x + y):
            return None
        scale = zoom * placement.density
        if length * (text.size * scale) ** 2 > _SMALL:
            small = min(1, _ALWAYS_SHARP / text.size)
            extent = self._fonts.extent(self._fonts.setting(text, anchor[0], small))
            width, height = (1.1 * side / small + text.size for side in extent)
            if away > max(width, height) * leverage:
                return None
            budget = max(view.width * view.height * placement.density**2, _LEAST_BUDGET)
            affordable = sqrt(budget / max(extent[0] * extent[1], 1)) * small
            own = min(text.size * placement.density, _ALWAYS_SHARP) / text.size
            scale = min(scale, max(affordable, own), MAX_SIZE / text.size)
        return _Style(self._fonts.setting(text, anchor[0], scale), scale, (*anchor,), hud, crop)

    def _styles_of(self, styles: tuple[_Style, ...]) -> SpriteStyles:
        sources = self._sources.get_all([style.setting for style in styles], self._set)
        area = np.array(list(map(_area_of, sources, styles)))
        rows = len(styles)
        return SpriteStyles(
            sources=sources,
            image=np.arange(rows),
            area=area,
            size=area[:, 2:] / np.array([[style.scale] for style in styles]),
            anchor=np.array([style.anchor for style in styles], float),
            flip=np.zeros((rows, 2), bool),
            tint=np.full((rows, 4), 255),
            flash=np.zeros(rows),
            smooth=np.ones(rows, bool),
            blend=np.zeros(rows, np.int64),
            hud=np.array([style.hud for style in styles], bool),
        )

    def _set(self, setting: Setting) -> Source:
        surface = self._fonts.cached_surface(setting)
        return Source(surface.premul_alpha() if surface.width else surface, next(_numbers))


def text_components(world: World, placement: Placement) -> list[PlacedText]:
    """Each `Text` component, with its place."""
    rows = list(_components(world, placement))
    if not rows:
        return []
    entities, texts, xs, ys, angles, anchors, huds = zip(*rows, strict=True)
    layers = np.array([text.layer for text in texts], float)
    depths = placement.depths(layers, np.array(huds, bool), np.array(entities), np.array(ys, float))
    return [
        PlacedText(text, x + text.at[0], y + text.at[1], *rest)
        for text, x, y, *rest in zip(
            texts, xs, ys, angles, anchors, huds, depths.tolist(), strict=True
        )
    ]


def _components(
    world: World, placement: Placement
) -> Iterator[tuple[Entity, Text, float, float, float, tuple[float, float], bool]]:
    for entity, text in world.query(Entity, Text, Without[Transform]):
        yield entity, text, 0, 0, 0, text.anchor or (0, 0), True
    if batch := world.batch(Text, Transform):
        entities = batch.entities.tolist()
        texts = [world.get(entity, Text) for entity in entities]
        places = placement.positions(batch, np.array([text.hud for text in texts], bool))
        columns = (column.tolist() for column in places)
        for entity, text, x, y, angle in zip(entities, texts, *columns, strict=True):
            yield entity, text, x, y, angle, text.anchor or (0.5, 0.5), text.hud


def _area_of(source: Source, style: _Style) -> tuple[int, ...]:
    whole = source.surface.get_rect()
    if style.crop is None:
        return tuple(whole)
    crop = [round(max(-MAX_REACH, min(MAX_REACH, each * style.scale))) for each in style.crop]
    return tuple(part) if (part := whole.clip(crop)) else (0, 0, 0, 0)
