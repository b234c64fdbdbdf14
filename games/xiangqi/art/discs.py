"""The pieces: round, turned from pale wood, with a carved and painted character."""

from typing import Self

import numpy as np
import pygame
from pygame import Surface

from engine import AutoResource, Transient, World
from plugins.render import Fonts, Text

from ..geometry import RADIUS
from ..pieces import KINDS, Piece
from ..rules import Side
from .shading import Floats, Rgb, centred, mask_of, mix, picture_of, shifted, within

INK = {Side.RED: (186, 26, 22), Side.BLACK: (30, 32, 36)}
FACES = {  # a row of the sheet for each, in the order of KINDS
    ("chinese", Side.RED): "帥俥炮傌相仕兵",
    ("chinese", Side.BLACK): "將車砲馬象士卒",
    ("latin", Side.RED): "KRCHEAP",
    ("latin", Side.BLACK): "KRCHEAP",
}
GRID = (len(KINDS), len(FACES))
FRAME = 2 * RADIUS + 18  # with room for the shadow


class Discs(AutoResource, Transient):
    """The sprite sheet of all the pieces."""

    def __init__(self, fonts: Fonts) -> None:
        self.sheet = Surface((GRID[0] * FRAME, GRID[1] * FRAME), pygame.SRCALPHA)
        for row, ((_, side), faces) in enumerate(FACES.items()):
            for column, face in enumerate(faces):
                disc = _disc(_lettering(fonts, face), INK[side])
                self.sheet.blit(disc, (column * FRAME, row * FRAME))

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Fonts))


def area_of(letter: str, lettering: str) -> tuple[int, int, int, int]:
    """Return the part of the sheet that shows a FEN letter's piece."""
    row = list(FACES).index((lettering, Side.RED if letter.isupper() else Side.BLACK))
    return KINDS.index(letter.upper()) * FRAME, row * FRAME, FRAME, FRAME


def frame_of(piece: Piece, lettering: str) -> int:
    """Return a piece's frame in the sheet."""
    return list(FACES).index((lettering, piece.side)) * len(KINDS) + KINDS.index(piece.kind)


def _lettering(fonts: Fonts, face: str) -> Floats:
    glyph = fonts.render(Text(face, size=36 if face.isascii() else 35, font="serif.otf"))
    glyph = glyph.subsurface(glyph.get_bounding_rect())
    square = Surface((FRAME, FRAME), pygame.SRCALPHA)
    square.blit(glyph, glyph.get_rect(center=square.get_rect().center))
    return mask_of(square)


def _disc(lettering: Floats, ink: Rgb) -> Surface:
    x, y = centred(FRAME)
    distance = np.hypot(x, y)
    lit = -(0.5 * x + 0.86 * y) / RADIUS  # 1 at the edge that faces the light
    rim = ((distance - (RADIUS - 5)) / 5).clip(0, 1) ** 1.5
    wood = mix((240, 214, 166), (255, 243, 214), 0.55 + 0.45 * lit)
    wood = mix(wood, mix((128, 82, 38), (255, 246, 222), (0.42 + 0.55 * lit).clip(0, 1)), rim)
    wood = mix(wood, (104, 66, 30), 0.55 * (1 - within(distance, RADIUS - 1)))
    cut = np.maximum(lettering, 0.9 * within(abs(distance - (RADIUS - 6)), 0.7))
    wood = mix(wood, (255, 255, 248), 0.8 * (shifted(cut, 1, 1) - cut).clip(0, 1))
    wood = mix(wood, ink, cut)
    wood = mix(wood, (20, 6, 2), 0.3 * (cut - shifted(cut, 1, 1)).clip(0, 1))
    shadow = 0.55 * within(np.hypot(x - 1.5, y - 3.5), RADIUS - 0.5, softness=8) ** 1.3
    picture = picture_of((30, 16, 6), shadow)
    picture.blit(picture_of(wood, within(distance, RADIUS)))
    return picture
