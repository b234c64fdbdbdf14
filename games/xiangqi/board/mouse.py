"""Moving a piece with two clicks or a drag."""

from dataclasses import dataclass

from engine import EngineError, Events, World
from plugins.input import Dropped, Gestures, MouseClicked

from ..geometry import PITCH, point_at
from ..play.table import Notice, Play, Table
from ..rules import Move
from .view import Board

DROP_REACH = 0.75 * PITCH  # more than half a square's diagonal, so no drop on the board is lost


@dataclass(frozen=True)
class Branch:
    """Event: a move in an earlier position, which would replace the rest of the game."""

    play: Play


def move_by_mouse(
    clicks: Events[MouseClicked],
    drops: Events[Dropped],
    gestures: Gestures,
    board: Board,
    table: Table,
    world: World,
) -> None:
    """Select the mover's piece under a click or a drag, and play it to where that ends."""
    for drop in drops:
        if drop.button == "mouse_left":
            start = point_at(drop.start, table.near)
            if _can_lift(board, start):
                board.selected = start
                if (end := point_at(drop.end, table.near, DROP_REACH)) != start:
                    _put_down(board, end, world)
            else:
                _put_down(board, start, world)  # a click on the target that slipped a little
    for click in clicks:
        point = point_at(click.point, table.near) if click.button == "mouse_left" else None
        if _can_lift(board, point):
            board.selected = None if point == board.selected else point
        else:
            _put_down(board, point, world)
    if (drag := gestures.drag()) and _can_lift(board, start := point_at(drag.start, table.near)):
        board.selected = start


def cancel_gestures(gestures: Gestures) -> None:
    """Forget a press that began before a dialog opened or closed."""
    gestures.cancel()


def _can_lift(board: Board, point: int | None) -> bool:
    owner = None if point is None else board.game.position.side_at(point)
    return owner is not None and owner is board.mover


def _put_down(board: Board, target: int | None, world: World) -> None:
    source, board.selected = board.selected, None
    if source is None or target is None:
        return
    play = Play(Move(source, target), board.game.moves)
    try:
        board.game.position.play(play.move)
    except EngineError as error:
        world.resource(Notice).show(str(error).removeprefix(f"{play.move} is illegal: "))
    else:
        world.insert(Notice())
        world.send(play if board.ply is None else Branch(play))
