"""Measuring and rasterising text."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import pygame
from pygame import Surface

from engine import Assets, AutoResource, EngineError, LruCache, Transient, World
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.colors import Rgba, rgba
from plugins.render.components import Text
from plugins.render.text.faces import Faces

if TYPE_CHECKING:  # ASCII text in the default font needs no shaping
    from plugins.render.text.shaping import Layout

DEFAULT_FONT = "sans.otf"
FALLBACK_FONTS = (DEFAULT_FONT, "sans-latin.ttf", "sans-arabic.ttf", "sans-hebrew.ttf")
MAX_SIZE = 1024
MAX_LENGTH = 20_000

_MAX_PIXELS = 2**26
_CACHE_BYTES = 8 * MEGABYTE
_IN_PYGAMES_FONT = "(?![ĂăĐđĨĩŨũƠơƯư])[\u0100-\u052f]"
"""Accented Latin, Greek and Cyrillic, except Vietnamese, of which that font has only a part."""
_UNPRINTABLE = "[\0-\t\v-\x1f\ud800-\udfff]"
_ALIGNMENTS = (pygame.FONT_LEFT, pygame.FONT_CENTER, pygame.FONT_RIGHT)


class Setting(NamedTuple):
    """Everything that decides the pixels of an upright text."""

    text: str
    font: str | Path | None
    size: int
    color: Rgba
    alignment: int
    wrap: int
    version: int
    """`Assets.version`, so that a changed font file is read again."""


class Fonts(AutoResource, Transient):
    """Measures and renders text, with or without a display."""

    def __init__(self, assets: Assets) -> None:
        self._assets, self._version = assets, assets.version
        self._faces = Faces()
        self._paths: dict[str | Path, Path] = {}
        self._surfaces: LruCache[Setting, Surface] = LruCache(_CACHE_BYTES, bytes_of)
        self._extents: LruCache[Setting, tuple[int, int]] = LruCache(4096)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def measure(self, text: Text) -> tuple[int, int]:
        """The width and height that the text takes on the HUD."""
        return self.cached_surface(self.setting(text, 0)).size

    def render(self, text: Text) -> Surface:
        """The text on a new surface with a clear background, for a game that makes its own art."""
        return self.cached_surface(self.setting(text, (text.anchor or (0, 0))[0])).copy()

    def setting(self, text: Text, anchor_x: float, zoom: float = 1) -> Setting:
        """How the text is rasterised at this zoom. Its lines align as `anchor_x` does."""
        red, green, blue, alpha = rgba(text.color)
        color = red, green, blue, round(alpha * min(1, max(0, text.opacity)))
        size = round(min(MAX_SIZE, max(1, text.size * zoom)))
        alignment = _ALIGNMENTS[2 if anchor_x > 0.75 else 1 if anchor_x > 0.25 else 0]
        wrap = round(text.wrap * zoom) if 0 < text.wrap * zoom < _MAX_PIXELS else 0
        return Setting(
            str(text.text), text.font, size, color, alignment, wrap, self._assets.version
        )

    def cached_surface(self, setting: Setting) -> Surface:
        """The pixels, with straight alpha. Do not draw on them."""
        return self._surfaces.get(setting, self._rasterize)

    def extent(self, setting: Setting) -> tuple[int, int]:
        """About the size of `cached_surface`, without making it. Wrapping may differ by a line."""
        return self._extents.get(setting, self._extent)

    def extent_of(self, words: str, size: int, font: str | None, wrap: int = 0) -> tuple[int, int]:
        """The `extent` of words on the HUD, for a caller that has no `Text`."""
        size, wrap = min(size, MAX_SIZE), wrap if wrap < _MAX_PIXELS else 0
        white, version = (255, 255, 255, 255), self._assets.version
        return self.extent(Setting(words, font, size, white, pygame.FONT_LEFT, wrap, version))

    def _extent(self, setting: Setting) -> tuple[int, int]:
        words = _printable(setting.text)
        path = self._single_font(words, setting)
        if path is None:
            return self._layout(words, setting).size
        font, lines = self._faces.at(path, setting.size), words.removesuffix("\n").split("\n")
        width, count = max(font.size(line)[0] for line in lines), len(lines)
        if setting.wrap:
            count = sum(_lines_needed(line, font, setting.wrap) for line in lines)
            width = setting.wrap if setting.alignment or count > 1 else width
        return width, font.get_height() + font.get_linesize() * (count - 1)

    def _rasterize(self, setting: Setting) -> Surface:
        words, color = _printable(setting.text), setting.color[:3]
        longest = setting.size * max(map(len, words.split("\n")))
        if max(setting.wrap, longest) * setting.size * (words.count("\n") + 1) > _MAX_PIXELS:
            raise EngineError(f"the text {words[:40]!r} is too large; shorten it or lower its size")
        try:
            if path := self._single_font(words, setting):
                font = self._faces.at(path, setting.size)
                font.align = setting.alignment
                visible = words if "\n" in words or font.size(words)[0] else ""
                surface = font.render(visible, True, color, wraplength=setting.wrap)
            else:
                alignment = _ALIGNMENTS.index(setting.alignment) / 2
                surface = self._layout(words, setting).render(color, alignment)
        except pygame.error as error:
            if "zero width" not in str(error):
                raise EngineError(f"cannot draw the text {words[:40]!r}: {error}") from None
            surface = Surface((0, self.extent(setting)[1]), pygame.SRCALPHA)
        if setting.color[3] < 255:
            surface.fill((255, 255, 255, setting.color[3]), special_flags=pygame.BLEND_RGBA_MULT)
        return surface

    def _single_font(self, words: str, setting: Setting) -> Path | None:
        """A font in which SDL_ttf can set the whole text unaided, if there is one."""
        own = self._find(setting.font or DEFAULT_FONT)
        if setting.font is None and words.isascii():
            return own
        from plugins.render.text.shaping import is_attached, needs_shaping

        letters = {each for each in set(words) if not (each.isspace() or is_attached(each))}
        if any(map(needs_shaping, letters)) or self._faces.scale(own, setting.size) != 1:
            return None
        choices = [own]
        if setting.font is None:
            choices += [_pygames_font()] if re.search(_IN_PYGAMES_FONT, words) else []
            choices.append(self._find(FALLBACK_FONTS[1]))
        covers = self._faces.covers
        return next((path for path in choices if all(covers(path, each) for each in letters)), None)

    def _layout(self, words: str, setting: Setting) -> Layout:
        from plugins.render.text.shaping import Layout

        names = (setting.font or DEFAULT_FONT, *FALLBACK_FONTS)
        fonts = [*map(self._find, names), _pygames_font()]
        return Layout(words, fonts, setting.size, setting.wrap, self._faces)

    def _find(self, name: str | Path) -> Path:
        if self._version != self._assets.version:
            self._version, self._faces, self._paths = self._assets.version, Faces(), {}
        if name not in self._paths:
            self._paths[name] = self._assets.find(name)
        return self._paths[name]


def _printable(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise EngineError(f"a Text is over {MAX_LENGTH:,} characters; show a part at a time")
    if not text.isprintable():
        text = re.sub(_UNPRINTABLE, " ", text.replace("\r\n", "\n").expandtabs(4))
    return unicodedata.normalize("NFC", text)


def _lines_needed(line: str, font: pygame.Font, wrap: int) -> int:
    count, x, space = 1, 0, font.size(" ")[0]
    for word in line.split(" "):
        width = font.size(word)[0]
        if x and x + width > wrap:
            count, x = count + 1, 0
        more, rest = divmod(max(width - 1, 0), wrap)
        count, x = count + more, x + rest + 1 + space
    return count


def _pygames_font() -> Path:
    return Path(pygame.__file__).with_name(pygame.font.get_default_font())
