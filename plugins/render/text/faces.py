"""Open fonts, at the sizes in use, and which characters each font has."""

from pathlib import Path

import pygame

from engine import EngineError

_MOST_OPEN = 96
"""Each open font holds a file, and macOS allows a process 256."""
_LARGE = 128
"""All sizes above this share one open font, because each keeps the glyphs that it has drawn."""
_PROBE_SIZE = 100
_NO_CHARACTER = "\U0010fffd"
_BITMAP_LINE = 1.25
"""The height of a line in a font with fixed-size glyphs, as a multiple of the size asked for."""


class Faces:
    """A pool of `pygame.Font`s. One that it gives is good until the next call."""

    def __init__(self) -> None:
        self._open: dict[tuple[Path, int], pygame.Font] = {}
        """The most recently used come last."""
        self._bitmap_heights: dict[Path, int] = {}
        self._covered: dict[tuple[Path, str], bool] = {}

    def at(self, path: Path, size: int) -> pygame.Font:
        """The font at a size. One with fixed-size glyphs has to be scaled by `scale`."""
        return self._sized(path, _PROBE_SIZE if self._bitmap_height(path) else size)

    def scale(self, path: Path, size: int) -> float:
        """1, except for a font with fixed-size glyphs, such as colour emoji."""
        height = self._bitmap_height(path)
        return _BITMAP_LINE * size / height if height else 1

    def covers(self, path: Path, character: str) -> bool:
        """Whether the font has a glyph for it. pygame only tells by drawing the "missing" box."""
        if (path, character) not in self._covered:
            font = self.at(path, 16)
            self._covered[path, character] = _glyph(font, character) != _glyph(font, _NO_CHARACTER)
        return self._covered[path, character]

    def _bitmap_height(self, path: Path) -> int:
        """The height of a font that does not grow with its size, and else 0."""
        if path not in self._bitmap_heights:
            small, large = (self._sized(path, n * _LARGE + 1).get_height() for n in (1, 2))
            self._bitmap_heights[path] = small if small == large else 0
        return self._bitmap_heights[path]

    def _sized(self, path: Path, size: int) -> pygame.Font:
        key = path, min(size, _LARGE)
        font = self._open.pop(key, None)
        if font is None and len(self._open) >= _MOST_OPEN:
            oldest = next(iter(self._open))
            dropped = self._open.pop(oldest)
            font = dropped if oldest[0] == path else None  # resizing is cheaper than opening
        try:
            font = font or _open_font(path, size)
            if font.point_size != size:
                font.point_size = size
        except pygame.error:  # `pygame.quit()` has closed them all
            self._open.clear()
            font = _open_font(path, size)
        self._open[key] = font
        return font


def _open_font(path: Path, size: int) -> pygame.Font:
    pygame.font.init()
    try:
        font = pygame.Font(path, size)
        font.size("")  # a broken file opens without complaint; most other calls then crash
    except (pygame.error, OSError, ValueError):
        raise EngineError(f"cannot read the font {path}; use a .ttf or .otf file") from None
    return font


def _glyph(font: pygame.Font, character: str) -> object:
    try:
        surface = font.render(character, True, "white")
    except pygame.error:  # it has no width
        return None
    return surface.size, pygame.image.tobytes(surface, "RGBA")
