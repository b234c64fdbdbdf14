"""The lines of the board, as grooves that can be laid over any surface."""

from collections.abc import Iterator
from itertools import product

import pygame
from pygame import Surface

from plugins.render import Fonts, Text

from ..geometry import BOARD, LEFT, PITCH, TOP
from ..notation import NUMERALS
from ..rules import Side
from .shading import mask_of, picture_of, shifted

Cell = tuple[float, float]  # a file and a row of the picture, from its top left point

FINE = 2  # lines are drawn this many times too large, and shrunk
NUMBER_OFFSET = 42 / PITCH
MARKED = [*product((1, 7), (2, 7)), *product(range(0, 9, 2), (3, 6))]  # cannons and soldiers
RIVER = {"chinese": ("楚　河", "漢　界"), "latin": ("CHU  RIVER", "HAN  BORDER")}


def engraving(fonts: Fonts, near: Side, lettering: str, *, on_dark: bool) -> Surface:
    """Return the lines, the river's name and the file numbers, cut in and filled with ink."""
    large = Surface((BOARD[2] * FINE, BOARD[3] * FINE), pygame.SRCALPHA)
    for start, end in _strokes():
        is_diagonal = start[0] != end[0] and start[1] != end[1]
        ends = [[value * FINE - 1 for value in _pixel(cell)] for cell in (start, end)]
        pygame.draw.line(large, "white", ends[0], ends[1], 2 * FINE + is_diagonal)
    frame = pygame.Rect(_pixel((0, 0)), (8 * PITCH, 9 * PITCH)).inflate(16, 16)
    pygame.draw.rect(large, "white", [value * FINE for value in frame], 3 * FINE)
    cuts = pygame.transform.smoothscale(large, BOARD[2:])
    for words, size, cell in _inscriptions(near, lettering):
        writing = fonts.render(Text(words, size=size, font="serif.otf"))
        writing = writing.subsurface(writing.get_bounding_rect())
        cuts.blit(writing, writing.get_rect(center=_pixel(cell)))
    return _grooves(cuts, on_dark)


def _grooves(cuts: Surface, on_dark: bool) -> Surface:
    """Light from the top left leaves a groove's near wall in shadow, and catches its far lip."""
    cut = mask_of(cuts)
    lip, wall = (shifted(cut, 1, 1) - cut).clip(0, 1), (cut - shifted(cut, 1, 1)).clip(0, 1)
    picture = picture_of((255, 250, 235), lip * (0.2 if on_dark else 0.6))
    picture.blit(picture_of((240, 214, 150) if on_dark else (66, 38, 18), 0.72 * cut))
    picture.blit(picture_of((24, 12, 4), 0.55 * wall))
    return picture


def _strokes() -> Iterator[tuple[Cell, Cell]]:
    for row in range(10):
        yield (0, row), (8, row)
    for file in range(9):
        for top, foot in [(0, 9)] if file in (0, 8) else [(0, 4), (5, 9)]:
            yield (file, top), (file, foot)
    for top in (0, 7):
        yield (3, top), (5, top + 2)
        yield (5, top), (3, top + 2)
    gap, arm = 6 / PITCH, 10 / PITCH
    for (file, row), across, down in product(MARKED, (-1, 1), (-1, 1)):
        if 0 <= file + across <= 8:
            x, y = file + across * gap, row + down * gap
            yield (x - across / PITCH, y), (x + across * arm, y)
            yield (x, y), (x, y + down * arm)


def _inscriptions(near: Side, lettering: str) -> Iterator[tuple[str, int, Cell]]:
    """Each side's files count from its own right hand."""
    is_chinese = lettering == "chinese"
    for words, file in zip(RIVER[lettering], (2, 6), strict=True):
        yield words, 38 if is_chinese else 24, (file, 4.5)
    for count in range(9):
        red, black = NUMERALS[count] if is_chinese else str(count + 1), str(count + 1)
        ours, theirs = (red, black) if near is Side.RED else (black, red)
        yield ours, 14, (8 - count, 9 + NUMBER_OFFSET)
        yield theirs, 14, (count, -NUMBER_OFFSET)


def _pixel(cell: Cell) -> tuple[int, int]:
    return round(LEFT - BOARD[0] + cell[0] * PITCH), round(TOP - BOARD[1] + cell[1] * PITCH)
