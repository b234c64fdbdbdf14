"""Setting text in a font."""

import re
from pathlib import Path
from typing import NamedTuple, Self

import pygame
from pygame import Surface

from engine import Assets, AutoResource, EngineError, Transient, World
from plugins.render.cache import MEGABYTE, Cache, bytes_of
from plugins.render.colors import Rgba, rgba
from plugins.render.components import Text

DEFAULT_FONT = "sans.otf"
MAX_SIZE = 1024
MAX_LENGTH = 20_000

_MAX_PIXELS = 2**26
_FONT_BYTES = MEGABYTE // 4
"""About what an open font takes, with the glyphs that it keeps."""
_NOT_IN_DEFAULT = re.compile("[\u0100-\u052f]")
"""Accented Latin, Greek and Cyrillic, which pygame's own font has."""
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\ud800-\udfff]")
_ALIGNMENTS = (pygame.FONT_LEFT, pygame.FONT_CENTER, pygame.FONT_RIGHT)


class Setting(NamedTuple):
    """All that decides the pixels of an upright text."""

    text: str
    font: str | Path | None
    size: int
    color: Rgba
    alignment: int
    wrap: int
    version: int
    """That of the assets."""


class Fonts(AutoResource, Transient):
    """Measures and renders text, with or without a display."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._surfaces: Cache[Setting, Surface] = Cache(8 * MEGABYTE)
        self._faces: Cache[tuple[str | Path, int, int], pygame.Font] = Cache(32 * _FONT_BYTES)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def measure(self, text: Text) -> tuple[int, int]:
        """The width and height that the text takes on the HUD."""
        return self._surface(self._setting(text, 0)).size

    def render(self, text: Text) -> Surface:
        """The text on a new surface with a clear background, for a game that makes its own art."""
        return self._surface(self._setting(text, (text.anchor or (0, 0))[0])).copy()

    def _setting(self, text: Text, anchor_x: float, zoom: float = 1) -> Setting:
        red, green, blue, alpha = rgba(text.color)
        color = red, green, blue, round(alpha * min(1, max(0, text.opacity)))
        size = round(min(MAX_SIZE, max(1, text.size * zoom)))
        alignment = _ALIGNMENTS[2 if anchor_x > 0.75 else 1 if anchor_x > 0.25 else 0]
        wrap = round(text.wrap * zoom) if 0 < text.wrap * zoom < _MAX_PIXELS else 0
        return Setting(
            str(text.text), text.font, size, color, alignment, wrap, self._assets.version
        )

    def _surface(self, setting: Setting) -> Surface:
        return self._surfaces.fetch([setting], self._set)[0]

    def _set(self, setting: Setting) -> tuple[Surface, int]:
        if len(setting.text) > MAX_LENGTH:
            raise EngineError(f"a Text is over {MAX_LENGTH:,} characters; show a part at a time")
        words = _UNPRINTABLE.sub(" ", setting.text.replace("\r\n", "\n").expandtabs(4))
        width = max(setting.wrap, setting.size * max(map(len, words.split("\n"))))
        if width * setting.size * (words.count("\n") + 1) > _MAX_PIXELS:
            raise EngineError(f"the text {words[:40]!r} is too large; shorten it or lower its size")
        font = self._face(setting)
        font.align = setting.alignment
        try:
            surface = font.render(words, True, setting.color[:3], wraplength=setting.wrap)
        except pygame.error as error:
            if "zero width" not in str(error):
                raise EngineError(f"cannot draw the text {words[:40]!r}: {error}") from None
            surface = font.render("", True, setting.color[:3])
        if setting.color[3] < 255:
            surface.fill((255, 255, 255, setting.color[3]), special_flags=pygame.BLEND_RGBA_MULT)
        return surface, bytes_of(surface)

    def _face(self, setting: Setting) -> pygame.Font:
        name = setting.font or DEFAULT_FONT
        if setting.font is None and _NOT_IN_DEFAULT.search(setting.text):
            name = Path(pygame.__file__).with_name(pygame.font.get_default_font())
        key = name, setting.size, setting.version
        [font] = self._faces.fetch([key], self._open)
        try:
            font.get_height()
        except pygame.error:  # `pygame.quit()` has closed them all
            self._faces = Cache(self._faces.limit)
            [font] = self._faces.fetch([key], self._open)
        return font

    def _open(self, key: tuple[str | Path, int, int]) -> tuple[pygame.Font, int]:
        pygame.font.init()
        path = self._assets.find(key[0])
        try:
            font = pygame.Font(path, key[1])
            font.size("")  # a broken file opens without complaint; most other calls then crash
        except (pygame.error, OSError, ValueError):
            raise EngineError(f"cannot read the font {path}; use a .ttf or .otf file") from None
        return font, _FONT_BYTES
