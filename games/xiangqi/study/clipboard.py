"""Copying and pasting a position, a game or a room's address."""

from engine import EngineError, Events, Outside, World
from plugins.net import Network
from plugins.ui import Button, Clicked, Menu, Title, read_clipboard, write_clipboard

from ..board.view import Board
from ..menus.dialogs import cancel_button, close, show
from ..play.files import pgn_of
from ..play.local import play_here
from ..play.table import Notice, Table
from ..records import Record, read_record


def copy_and_paste(
    clicks: Events[Clicked], board: Board, table: Table, network: Network, world: World
) -> None:
    """Ask what to copy and copy it, or go on from the position or game that is pasted."""
    for name in (click.name for click in clicks):
        try:
            if name == "copy":
                show(world, name, _copy_dialog())
            elif name == "copy fen":
                _copy(world, "position", board.game.position.fen)
            elif name == "copy game":
                _copy(world, "game", world.resource(Outside).fetch("pgn", lambda: pgn_of(world)))
            elif name == "copy address":
                _copy(world, "address", network.address)
            elif name == "paste":
                play_here(world, pasted_record(world), table.near, None)
        except EngineError as error:
            world.resource(Notice).show(error)


def pasted_record(world: World) -> Record:
    """Return the FEN or the game that is on the clipboard."""
    if not (text := read_clipboard(world.resource(Outside)).strip()):
        raise EngineError("the clipboard is empty; copy a FEN or a game first")
    try:
        return read_record(text.encode(errors="replace"))
    except EngineError as error:
        raise EngineError(f"cannot paste that: {error}") from None


def _copy(world: World, what: str, text: str | None) -> None:
    close(world)
    write_clipboard(world.resource(Outside), text or "")
    world.resource(Notice).show(f"the {what} is on the clipboard")


def _copy_dialog() -> Menu:
    return Menu(
        Title("Copy", size=28),
        Button("The position, as FEN", name="copy fen"),
        Button("The game, as PGN", name="copy game"),
        cancel_button(),
    )
