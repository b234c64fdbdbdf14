"""Laying out text that one left-to-right font cannot: font fallback, bidi and joined scripts.

A line is cut into runs of one font, script and direction, and SDL_ttf's HarfBuzz shapes each.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import Surface

from plugins.render.text.bidi import embedding_levels, in_visual_order, is_right_to_left
from plugins.render.text.faces import Faces

_SCRIPTS = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "SYRIAC": "Syrc",
    "THAANA": "Thaa",
    "NKO": "Nkoo",
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "ORIYA": "Orya",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "LAO": "Laoo",
    "MALAYALAM": "Mlym",
    "SINHALA": "Sinh",
    "THAI": "Thai",
    "TIBETAN": "Tibt",
    "MYANMAR": "Mymr",
    "KHMER": "Khmr",
    "MONGOLIAN": "Mong",
    "ADLAM": "Adlm",
}
"""The ISO 15924 codes of scripts that need shaping, by the first word of their letters' names."""
_UNKNOWN_SCRIPT = "Zzzz"
_WORDS = re.compile(r"[\u2e80-\u9fff] *|[^ \u2e80-\u9fff]+ *| +")
"""A line may break after spaces, and between Chinese or Japanese characters."""


class Run(NamedTuple):
    """Characters that are shaped together."""

    text: str
    font: Path
    script: str
    right_to_left: bool


def needs_shaping(character: str) -> bool:
    """Whether the character runs right to left, or changes with its neighbours."""
    return _script(character) != _UNKNOWN_SCRIPT or is_right_to_left(character)


def is_attached(character: str) -> bool:
    """Whether it is a mark or a joiner, which goes in the font of the character before it."""
    return unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")


class Layout:
    """A text broken into lines of runs. Each character takes the first of `fonts` that has it."""

    def __init__(
        self, text: str, fonts: Sequence[Path], size: int, wrap: int, faces: Faces
    ) -> None:
        self._fonts, self._size, self._faces = fonts, size, faces
        self._lines = [
            self._runs(line, is_right_to_left(paragraph))
            for paragraph in text.split("\n")
            for line in (self._wrapped(paragraph, wrap) if wrap else [paragraph])
        ]
        used = {run.font for line in self._lines for run in line} or {fonts[0]}
        self._ascent = max(map(self._ascent_of, used))
        self._line_height = self._ascent + max(map(self._descent_of, used))
        self._widths = [sum(map(self._width, line)) for line in self._lines]
        self.size = max(self._widths), self._line_height * len(self._lines)

    def render(self, color: tuple[int, int, int], alignment: float) -> Surface:
        """The text on a clear surface. An `alignment` of 0 is left, and 1 right."""
        surface = Surface(self.size, pygame.SRCALPHA)
        for index, (line, width) in enumerate(zip(self._lines, self._widths, strict=True)):
            x = round((self.size[0] - width) * alignment)
            baseline = index * self._line_height + self._ascent
            for run in filter(self._width, line):
                with self._set_for(run) as font:
                    picture = font.render(run.text, True, color)
                if (scale := self._faces.scale(run.font, self._size)) != 1:
                    size = self._width(run), ceil(picture.height * scale)
                    picture = pygame.transform.smoothscale(picture, size)
                surface.blit(picture, (x, baseline - self._ascent_of(run.font)))
                x += self._width(run)
        return surface

    def _wrapped(self, paragraph: str, wrap: int) -> Iterator[str]:
        line, width = "", 0
        for word in _WORDS.findall(paragraph):
            for part in [word] if self._measure(word.rstrip()) <= wrap else word:
                if (
                    line
                    and width + self._measure(part.rstrip()) > wrap
                    and not is_attached(part[0])
                ):
                    yield line.rstrip()
                    line, width = "", 0
                line, width = line + part, width + self._measure(part)
        yield line.rstrip()

    def _measure(self, text: str) -> int:
        return sum(map(self._width, self._runs(text, is_right_to_left(text))))

    def _runs(self, line: str, right_to_left: bool) -> list[Run]:
        """The runs of a line, from left to right."""
        styles, font, script = [], self._fonts[0], _UNKNOWN_SCRIPT
        for character, level in zip(line, embedding_levels(line, right_to_left), strict=True):
            if not is_attached(character):
                having = (each for each in self._fonts if self._faces.covers(each, character))
                font, script = next(having, self._fonts[0]), _script(character)
            styles.append((level, font, script))
        runs, start = [], 0
        for (level, font, script), group in groupby(styles):
            end = start + len(list(group))
            runs.append((level, Run(line[start:end], font, script, bool(level % 2))))
            start = end
        return [run for _, run in in_visual_order(runs)]

    def _width(self, run: Run) -> int:
        with self._set_for(run) as font:
            width = font.size(run.text)[0]
        return ceil(width * self._faces.scale(run.font, self._size))

    def _ascent_of(self, path: Path) -> int:
        scale = self._faces.scale(path, self._size)
        return round(self._faces.at(path, self._size).get_ascent() * scale)

    def _descent_of(self, path: Path) -> int:
        scale = self._faces.scale(path, self._size)
        return ceil(self._faces.at(path, self._size).get_height() * scale) - self._ascent_of(path)

    @contextmanager
    def _set_for(self, run: Run) -> Iterator[pygame.Font]:
        font = self._faces.at(run.font, self._size)
        font.set_script(run.script)
        font.set_direction(pygame.DIRECTION_RTL if run.right_to_left else pygame.DIRECTION_LTR)
        try:
            yield font
        finally:
            font.set_script(_UNKNOWN_SCRIPT)
            font.set_direction(pygame.DIRECTION_LTR)


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], _UNKNOWN_SCRIPT)
