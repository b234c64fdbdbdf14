"""The position editor: a dialog with a palette of pieces, and a draft drawn over the board."""

from dataclasses import dataclass

from pygame import Rect

from engine import EngineError, Events, Outside, Query, World
from plugins.input import Dropped, Gestures, MouseClicked
from plugins.render import Pen
from plugins.ui import Button, Choice, Clicked, Label, Menu, Row, write_clipboard

from ..art.discs import Discs, area_of
from ..board.background import BoardImages
from ..board.layers import Layer
from ..board.mouse import DROP_REACH
from ..board.view import Board
from ..geometry import BOARD, Pixel, point_at, spot_of
from ..look import Look
from ..menus.dialogs import cancel_button, close, problem_label, show, show_problem
from ..panel.style import FAINT, GAP, GOLD, SHEET
from ..panel.text import draw_card
from ..play.local import play_here
from ..play.table import Table
from ..profile import Profile
from ..records import Record
from ..rules import OPENING, Game, Position, Side
from ..rules.points import EMPTY
from .clipboard import pasted_record

CELL = 48
PALETTE = Rect(SHEET.topleft, (SHEET.width, 2 * CELL + 24))
CELLS = {
    letter: Rect(PALETTE.x + 12 + column * CELL, PALETTE.y + 12 + row * CELL, CELL, CELL)
    for row, letters in enumerate(("kabnrcp", "KABNRCP"))
    for column, letter in enumerate(letters)
}
GENERALS_ALONE = Position.from_fen("4k4/9/9/9/9/9/9/9/9/3K5 w")
HELP = "Pick a piece and click points, or drag. Right-click removes."


@dataclass
class Draft:
    """The pieces as they are being set up, which need not be a possible position yet."""

    board: str
    brush: str = "R"
    """The piece that a click puts down."""

    def put(self, point: int | None, letter: str) -> None:
        """Put a piece or `EMPTY` on a point, if there is one. A general is moved, not doubled."""
        if point is not None:
            board = self.board.replace(letter, EMPTY) if letter in "Kk" else self.board
            self.board = board[:point] + letter + board[point + 1 :]

    def piece_at(self, pixel: Pixel, near: Side) -> tuple[str, int | None]:
        """Return the piece or `EMPTY` under a pixel, and its point unless it is in the palette."""
        if (point := point_at(pixel, near)) is not None:
            return self.board[point], point
        return next((key for key, cell in CELLS.items() if cell.collidepoint(pixel)), EMPTY), None


def open_editor(clicks: Events[Clicked], board: Board, profile: Profile, world: World) -> None:
    """Start from the position on the board."""
    if any(click.name == "editor" for click in clicks):
        position = board.game.position
        menu = Menu(
            Label(HELP, size=14, color=FAINT, lines=2),
            Choice("To move", ["Red", "Black"], int(not position.red_to_move), name="turn"),
            Choice("Against", ["A friend", f"Level {profile.level}"], name="against"),
            Row(Button("Clear", name="clear"), Button("Opening", name="opening")),
            Row(Button("Copy FEN", name="copy draft"), Button("Paste", name="paste draft")),
            Row(cancel_button(), Button("Play", name="play draft")),
            problem_label(lines=3),
            y=PALETTE.bottom + GAP,
            anchor=(0.5, 0),
        )
        world.add(show(world, "editor", menu), Draft(position.board))
        world.resource(Gestures).cancel()


def edit_by_mouse(
    drafts: Query[Draft], clicks: Events[MouseClicked], drops: Events[Dropped], table: Table
) -> None:
    """Put down, move and remove pieces. A piece that is dragged off the board is removed."""
    clicked, dropped = list(clicks), list(drops)
    for draft in drafts:
        for click in clicked:
            letter, point = draft.piece_at(click.point, table.near)
            if point is None and letter != EMPTY:
                draft.brush = letter
            removes = click.button != "mouse_left" or letter == draft.brush
            draft.put(point, EMPTY if removes else draft.brush)
        for drop in dropped:
            letter, point = draft.piece_at(drop.start, table.near)
            if letter != EMPTY and drop.button == "mouse_left":
                draft.put(point, EMPTY)
                draft.put(point_at(drop.end, table.near, DROP_REACH), letter)


def edit_by_buttons(
    clicks: Events[Clicked], drafts: Query[Draft, Menu], profile: Profile, world: World
) -> None:
    """Reset, copy or paste the draft, or play from it. An impossible one gets its reason."""
    names = [click.name for click in clicks]
    for draft, menu in drafts:
        for name in names:
            menu["problem"].visible = False
            try:
                if name in ("clear", "opening", "paste draft"):
                    presets = {"clear": GENERALS_ALONE, "opening": OPENING}
                    position = presets.get(name) or pasted_record(world).game.position
                    draft.board, menu["turn"].index = position.board, int(not position.red_to_move)
                elif name == "copy draft":
                    write_clipboard(world.resource(Outside), _position(draft, menu).fen)
                elif name == "play draft":
                    position, level = _position(draft, menu), menu["against"].index * profile.level
                    side = position.turn if level else world.resource(Table).near
                    play_here(world, Record(Game(position)), side, None, level or None)
                    close(world)
            except EngineError as error:
                show_problem(menu, error)


def draw_editor(
    drafts: Query[Draft],
    table: Table,
    look: Look,
    discs: Discs,
    images: BoardImages,
    gestures: Gestures,
    pen: Pen,
) -> None:
    """Cover the match with the draft, and draw the palette and the piece that is being dragged."""

    def piece(letter: str, at: Pixel, size: Pixel | None = None, *, hud: bool = False) -> None:
        area, middle, layer = area_of(letter, look.pieces), (0.5, 0.5), Layer.EDITOR
        pen.image(discs.sheet, *at, area=area, size=size, anchor=middle, layer=layer, hud=hud)

    for draft in drafts:
        picture = images.picture(look.background, table.near, look.pieces)
        pen.image(picture, *BOARD[:2], layer=Layer.EDITOR)
        drag = gestures.drag()
        lifted, source = draft.piece_at(drag.start, table.near) if drag else (EMPTY, None)
        for point, letter in enumerate(draft.board):
            if letter != EMPTY and point != source:
                piece(letter, spot_of(point, table.near))
        draw_card(pen, PALETTE)
        draw_card(pen, CELLS[draft.brush], GOLD)
        for letter, cell in CELLS.items():
            piece(letter, cell.center, (CELL + 4, CELL + 4), hud=True)
        if drag and lifted != EMPTY:
            piece(lifted, drag.end, hud=True)


def _position(draft: Draft, menu: Menu) -> Position:
    try:
        return Position.from_fen(Position(draft.board, menu["turn"].index == 0, 0, 1).fen)
    except EngineError as error:
        raise EngineError(str(error).partition(": ")[2]) from None  # without the FEN
