"""Marks on the board: the last move, check, the chosen piece and where it can go."""

from functools import cache

from pygame import Surface

from plugins.render import Pen

from ..art.shading import Rgb, glow, ring
from ..geometry import RADIUS, spot_of
from ..play.table import Table
from .layers import Layer
from .view import Board

LAST_MOVE = (24, 104, 196)
LIFTED = (255, 214, 40)
REACH = (16, 138, 84)
CHECK = (235, 20, 16)


def draw_marks(board: Board, table: Table, pen: Pen) -> None:
    """Mark the last move in blue, check in red, the chosen piece in gold and its moves in green."""

    def mark(picture: Surface, point: int, layer: Layer = Layer.UNDER_PIECES) -> None:
        pen.image(picture, *spot_of(point, table.near), anchor=(0.5, 0.5), layer=layer)

    position = board.game.position
    for source, target in board.game.moves[-1:]:
        mark(_ring(LAST_MOVE, 15, 3.5), source)
        mark(_ring(LAST_MOVE, 6, 6), source)
        mark(_ring(LAST_MOVE, RADIUS + 4.5, 5), target)
    if position.in_check:
        mark(_glow(CHECK, RADIUS + 22), position.board.index("K" if position.red_to_move else "k"))
    if board.selected is not None:
        mark(_glow(LIFTED, RADIUS + 13), board.selected)
        for source, target in position.legal_moves():
            if source == board.selected and position.side_at(target):
                mark(_ring(REACH, RADIUS + 3.5, 5.5), target, Layer.OVER_PIECES)
            elif source == board.selected:
                mark(_ring(REACH, 10, 10), target)


@cache
def _ring(color: Rgb, radius: float, width: float) -> Surface:
    return ring(color, radius, width)


@cache
def _glow(color: Rgb, radius: float) -> Surface:
    return glow(color, RADIUS + 3, radius)
