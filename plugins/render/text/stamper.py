"""Finding the picture of each text on the screen."""

from collections.abc import Iterator
from math import floor, hypot, isfinite
from typing import NamedTuple

import numpy as np

from engine import Canvas, Entity, Without, World
from plugins.movement import Transform, drawn
from plugins.render.cache import MEGABYTE, Cache, bytes_of
from plugins.render.components import Text
from plugins.render.stamps import MAX_REACH, NOTHING, Piece, Stamps, depths
from plugins.render.text.fonts import Fonts, Setting
from plugins.render.turning import TURN, turned
from plugins.render.view import Lens


class _Placed(NamedTuple):
    """A text, and where it is in the world or on the HUD."""

    entity: Entity
    text: Text
    x: float
    y: float
    angle: float
    anchor: tuple[float, float]
    hud: bool


class _Label(NamedTuple):
    """All that decides the picture of a text."""

    setting: Setting
    anchor_x: float
    anchor_y: float
    turn: int


class TextStamper:
    """The pictures made of one world's texts."""

    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._pieces: Cache[_Label, Piece] = Cache(16 * MEGABYTE)

    def stamps(self, world: World, canvas: Canvas, lens: Lens) -> Stamps:
        """The texts that show."""
        labels, rows = [], []
        for entity, text, x, y, angle, anchor, hud in _placed(world, canvas):
            (x, y), zoom = ((x, y), 1.0) if hud else (lens.to_screen(x, y), lens.zoom)
            # No letter is twice as wide or high as its size, so far texts are never rendered.
            reach = (2 * text.size * len(str(text.text))) * zoom * (1 + hypot(*anchor))
            visible = text.opacity > 0 and 0 < reach < MAX_REACH and isfinite(angle)
            if visible and -reach < x < lens.width + reach and -reach < y < lens.height + reach:
                turn = round(angle % 360 / 360 * TURN) % TURN
                labels.append(_Label(self._fonts._setting(text, anchor[0], zoom), *anchor, turn))
                rows.append((text.layer, hud, entity, floor(x + 0.5), floor(y + 0.5)))
        if not rows:
            return NOTHING
        layers, huds, entities, left, top = map(np.array, zip(*rows, strict=True))
        pieces = self._pieces.fetch(labels, self._make)
        return Stamps.of(pieces, depths(layers, huds, entities), left, top)

    def _make(self, label: _Label) -> tuple[Piece, int]:
        surface = self._fonts._surface(label.setting)
        pivot = label.anchor_x * surface.width, label.anchor_y * surface.height
        piece = turned(surface.premul_alpha(), pivot, label.turn)
        return piece, bytes_of(piece[0])


def _placed(world: World, canvas: Canvas) -> Iterator[_Placed]:
    for entity, text in world.query(Entity, Text, Without[Transform]):
        yield _Placed(entity, text, text.at[0], text.at[1], 0, text.anchor or (0, 0), True)
    if batch := world.batch(Text, Transform):
        columns = (column.tolist() for column in (batch.entities, *drawn(batch, canvas)))
        for entity, x, y, angle in zip(*columns, strict=True):
            text = world.get(entity, Text)
            x, y = x + text.at[0], y + text.at[1]
            yield _Placed(entity, text, x, y, angle, text.anchor or (0.5, 0.5), text.hud)
