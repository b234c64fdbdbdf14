"""The surface of the board, and the lines that are laid over it."""

import os
from functools import cache
from pathlib import Path
from typing import Self

from pygame import Surface

from engine import AutoResource, EngineError, Outside, Transient, World
from plugins.render import Fonts, Pen

from ..art.lines import engraving
from ..art.surfaces import generated, is_dark, own_image, slab
from ..geometry import BOARD
from ..look import SURFACES, Look
from ..options import Options
from ..play.table import Notice, Table
from ..rules import Side
from .layers import Layer

IMAGE_LIMIT = 32 * 2**20  # bytes


class BoardImages(AutoResource, Transient):
    """The player's own image, and the pictures of the board that have been composed."""

    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._own: dict[str, Surface] = {}
        self.picture = cache(self._compose)
        """The board for a background, the side at its foot, and a lettering."""

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Fonts))

    def prepare(self, background: str, outside: Outside) -> str:
        """Load `background` if it is a file, and return a name that holds in any working folder."""
        if background in SURFACES:
            return background
        try:
            image = own_image(outside.read(background, IMAGE_LIMIT))
        except EngineError as error:
            advice = f"give {', '.join(SURFACES)} or an image file"
            raise EngineError(f"no background {background!r}: {error}; {advice}") from None
        whole = outside.fetch("path", lambda: str(Path(os.path.expanduser(background)).absolute()))
        self._own = {whole or background: image}
        self.picture.cache_clear()
        return whole or background

    def _compose(self, background: str, near: Side, lettering: str) -> Surface:
        surface = (self._own.get(background) or generated(_built_in(background))).copy()
        surface.blit(engraving(self._fonts, near, lettering, on_dark=is_dark(surface)))
        return slab(surface)


def _built_in(background: str) -> str:
    """A snapshot from another run may name an image that was never loaded here."""
    return background if background in SURFACES else SURFACES[0]


def apply_look_flags(
    options: Options, look: Look, images: BoardImages, outside: Outside, notice: Notice
) -> None:
    """Let flags override the saved look. If the saved image is missing, use wood."""
    look.pieces, look.notation = options.pieces or look.pieces, options.notation or look.notation
    try:
        look.background = images.prepare(options.background or look.background, outside)
    except EngineError as error:
        if options.background:
            raise
        look.background = SURFACES[0]
        notice.show(error)


def draw_background(look: Look, table: Table, images: BoardImages, pen: Pen) -> None:
    """Draw the board under everything else."""
    picture = images.picture(look.background, table.near, look.pieces)
    pen.image(picture, *BOARD[:2], layer=Layer.SURFACE)
