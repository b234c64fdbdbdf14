"""The piece entities: one for each piece in the position shown, gliding to its point."""

from dataclasses import dataclass

from engine import Entity, Query, World
from plugins.input import Gestures
from plugins.movement import Transform
from plugins.render import Sprite
from plugins.timers import Lifetime
from plugins.tween import Ease, Tween

from ..art.discs import GRID, Discs, frame_of
from ..geometry import Pixel, point_at, spot_of
from ..look import Look
from ..pieces import Piece
from ..play.table import Table
from .layers import Layer
from .view import Board

GLIDE_SECONDS = 0.2
LIFTED_SCALE = 1.12


@dataclass
class Bound:
    """A piece's destination in the window, or None while it is dragged."""

    spot: Pixel | None


def arrange_pieces(
    pieces: Query[Entity, Piece, Bound, Sprite],
    board: Board,
    table: Table,
    look: Look,
    discs: Discs,
    world: World,
) -> None:
    """Move each piece to its point, remove captured ones, and spawn those that come back."""
    spots = {code: spot_of(point, table.near) for point, code in board.codes.items()}
    for entity, piece, bound, sprite in pieces:
        spot = spots.pop(piece.code, None)
        if spot is None:
            _fade_out(world, entity, sprite)
            continue
        if spot != bound.spot:
            bound.spot, (x, y) = spot, spot
            world.add(entity, Tween(Transform, {"x": x, "y": y}, GLIDE_SECONDS, Ease.OUT_CUBIC))
        sprite.layer = Layer.MOVING if world.has(entity, Tween) else Layer.PIECES
        sprite.frame, sprite.scale = frame_of(piece, look.pieces), 1
    for code, spot in spots.items():
        piece = Piece(code)
        frame = frame_of(piece, look.pieces)
        sprite = Sprite(discs.sheet, grid=GRID, frame=frame, layer=Layer.PIECES)
        world.spawn(piece, Bound(spot), Transform(*spot), sprite)


def drag_piece(
    pieces: Query[Entity, Piece, Bound, Transform, Sprite],
    gestures: Gestures,
    board: Board,
    table: Table,
    world: World,
) -> None:
    """Keep the piece that is being dragged under the mouse."""
    drag = gestures.drag()
    if not drag or board.selected is None or board.selected != point_at(drag.start, table.near):
        return
    for entity, piece, bound, at, sprite in pieces:
        if piece.code == board.codes[board.selected]:
            if world.has(entity, Tween):
                world.remove(entity, Tween)
            bound.spot, (at.x, at.y) = None, drag.end
            sprite.layer, sprite.scale = Layer.MOVING, LIFTED_SCALE


def check_pieces(pieces: Query[Piece], board: Board) -> None:
    """Assert that the entities are the pieces of the position, each once and of its own kind."""
    points = {code: point for point, code in board.codes.items()}
    assert sorted(piece.code for piece in pieces) == sorted(points)
    position = board.game.position
    for piece in pieces:
        point = points[piece.code]
        assert (piece.side, piece.kind) == (position.side_at(point), position.board[point].upper())


def _fade_out(world: World, entity: Entity, sprite: Sprite) -> None:
    """Despawn the piece at once, and keep its picture until the capturing piece has arrived."""
    at = world.get(entity, Transform)
    world.spawn(
        Transform(at.x, at.y),
        Sprite(sprite.image, grid=GRID, frame=sprite.frame, layer=Layer.TAKEN),
        Tween(Sprite, {"opacity": 0}, GLIDE_SECONDS, Ease.IN_CUBIC),
        Lifetime(GLIDE_SECONDS),
    )
    world.despawn(entity)
