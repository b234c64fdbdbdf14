"""From `Text` components to stamps."""

import re
from math import floor, hypot, isfinite
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pygame
from pygame import Surface

from engine import Assets, AutoResource, EngineError, Entity, Transient, World
from plugins.render.cache import MEGABYTE, Cache
from plugins.render.colors import Rgba, rgba
from plugins.render.components import Text
from plugins.render.stamps import NOTHING, Piece, Stamps, depths
from plugins.render.turning import MARGIN, TURN, turned, with_margin
from plugins.render.view import Lens

DEFAULT_FONT = "sans.otf"
MAX_SIZE = 1024
MAX_LENGTH = 20_000

_NOT_IN_DEFAULT = re.compile("[\u0100-\u052f]")
"""Accented Latin, Greek and Cyrillic, which pygame's own font has."""
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\ud800-\udfff]")
_ALIGNMENTS = (pygame.FONT_LEFT, pygame.FONT_CENTER, pygame.FONT_RIGHT)


class _Setting(NamedTuple):
    """All that decides the pixels of an upright text."""

    text: str
    font: str | Path | None
    size: int
    color: Rgba
    alignment: int
    wrap: int

    @classmethod
    def of(cls, text: Text, anchor_x: float, zoom: float = 1) -> Self:
        red, green, blue, alpha = rgba(text.color)
        color = red, green, blue, round(alpha * min(max(text.opacity, 0), 1))
        size = round(min(max(text.size * zoom, 1), MAX_SIZE))
        alignment = _ALIGNMENTS[(anchor_x > 0.25) + (anchor_x > 0.75)]
        return cls(
            str(text.text), text.font, size, color, alignment, max(0, round(text.wrap * zoom))
        )


class Placed(NamedTuple):
    """A text, and where it is in the world or on the HUD."""

    entity: Entity
    text: Text
    x: float
    y: float
    angle: float
    anchor: tuple[float, float]
    hud: bool


class Fonts(AutoResource, Transient):
    """Measures and renders text, with or without a display."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._version = assets.version
        self._upright: Cache[_Setting, Surface] = Cache(16 * MEGABYTE)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def measure(self, text: Text) -> tuple[int, int]:
        """The width and height that the text takes on the HUD."""
        return self._surfaces([_Setting.of(text, 0)])[0].size

    def render(self, text: Text) -> Surface:
        """The text on a new surface with a clear background, for a game that makes its own art."""
        return self._surfaces([_Setting.of(text, (text.anchor or (0, 0))[0])])[0].copy()

    def _surfaces(self, settings: list[_Setting]) -> list[Surface]:
        if self._version != self._assets.version:
            self._version, self._upright = self._assets.version, Cache(self._upright.limit)
        return self._upright.fetch(settings, self._set)

    def _set(self, setting: _Setting) -> tuple[Surface, int]:
        if len(setting.text) > MAX_LENGTH:
            raise EngineError(f"a Text is over {MAX_LENGTH:,} characters; show a part at a time")
        words = _UNPRINTABLE.sub(" ", setting.text.replace("\r\n", "\n").expandtabs(4))
        font = self._open(setting)
        font.align = setting.alignment
        try:
            surface = font.render(words, True, setting.color[:3], wraplength=setting.wrap)
        except pygame.error as error:
            if "zero width" not in str(error):
                raise EngineError(f"cannot draw the text {words[:40]!r}: {error}") from None
            surface = font.render("", True, setting.color[:3])
        if setting.color[3] < 255:
            surface.fill((255, 255, 255, setting.color[3]), special_flags=pygame.BLEND_RGBA_MULT)
        return surface, 4 * surface.width * surface.height

    def _open(self, setting: _Setting) -> pygame.Font:
        """Opened anew each time: it is quick, and one that is kept dies with `pygame.quit()`."""
        pygame.font.init()
        if setting.font is None and _NOT_IN_DEFAULT.search(setting.text):
            path = Path(pygame.__file__).with_name(pygame.font.get_default_font())
        else:
            path = self._assets.find(setting.font or DEFAULT_FONT)
        try:
            font = pygame.Font(path, setting.size)
            font.get_height()
        except (pygame.error, OSError):
            raise EngineError(f"cannot read the font {path}; use a .ttf or .otf file") from None
        return font


def stamp_texts(texts: list[Placed], fonts: Fonts, lens: Lens) -> Stamps:
    """The texts that show."""
    near, settings = [], []
    for each in texts:
        x, y = (each.x, each.y) if each.hud else lens.to_screen(each.x, each.y)
        zoom = 1 if each.hud else lens.zoom
        # No letter is twice as wide or high as its size, so far texts are never rendered.
        reach = 2 * each.text.size * zoom * len(str(each.text.text)) * (1 + hypot(*each.anchor))
        visible = each.text.opacity > 0 and reach > 0 and isfinite(each.angle)
        if visible and -reach < x < lens.width + reach and -reach < y < lens.height + reach:
            near.append(each._replace(x=floor(x + 0.5), y=floor(y + 0.5)))
            settings.append(_Setting.of(each.text, each.anchor[0], zoom))
    if not near:
        return NOTHING
    pictures = [[piece] for piece in map(_anchored, fonts._surfaces(settings), near)]
    rows = [(each.text.layer, each.hud, each.entity, each.x, each.y) for each in near]
    layer, hud, entity, left, top = map(np.array, zip(*rows, strict=True))
    return Stamps.of(pictures, np.arange(len(near)), depths(layer, hud, entity), left, top)


def _anchored(surface: Surface, placed: Placed) -> Piece:
    x, y = placed.anchor[0] * surface.width, placed.anchor[1] * surface.height
    turn = round(placed.angle / 360 * TURN) % TURN
    if turn and surface.width:
        return turned(with_margin(surface), (x + MARGIN, y + MARGIN), turn)
    return surface, -round(x), -round(y)
