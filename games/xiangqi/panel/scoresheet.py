"""The move list, and stepping through it."""

from dataclasses import dataclass

from pygame import Rect

from engine import AutoResource, Events, Input
from plugins.input import Actions, MouseClicked
from plugins.ui import Clicked

from ..board.view import Board
from ..look import Look
from ..match import Match
from ..notation import Notation, write_move
from .style import CARD, FAINT, GOLD, RAISED, SHEET, SIDE_COLORS, Scribe

ROWS = 11
ROW_HEIGHT = 26
NUMBER_WIDTH = 62
CELL_WIDTH = 138
TOP = SHEET.y + (SHEET.height - ROWS * ROW_HEIGHT) // 2


@dataclass
class Scoresheet(AutoResource):
    """How far the list is scrolled."""

    first_row: int = 0
    shown: int = 0
    """How many moves the board showed when the list last followed it."""


def step_through(
    actions: Actions,
    buttons: Events[Clicked],
    clicks: Events[MouseClicked],
    keys: Input,
    sheet: Scoresheet,
    board: Board,
    match: Match,
) -> None:
    """Step by the keys or the buttons, go to a move that is clicked, and scroll by the wheel."""
    pressed, last = {button.name for button in buttons}, len(match.moves)
    now = last if board.ply is None else board.ply
    for name, ply in {"first": 0, "back": now - 1, "forward": now + 1, "last": last}.items():
        if name in pressed or actions.repeated(name):
            board.step_to(ply, match)
    for click in clicks:
        for index, cell in _cells(sheet, match).items():
            if cell.collidepoint(click.point):
                board.step_to(index + 1, match)
    if SHEET.collidepoint(keys.mouse):
        sheet.first_row -= round(keys.wheel)


def keep_score(sheet: Scoresheet, board: Board, match: Match) -> None:
    """Scroll to the board's move when that changes, and never past the ends of the list."""
    if sheet.shown != len(board.game.moves):
        sheet.shown = len(board.game.moves)
        row = _slot(match, sheet.shown - 1) // 2
        sheet.first_row = min(max(sheet.first_row, row + 2 - ROWS), row - 1)
    sheet.first_row = max(min(sheet.first_row, _rows(match) - ROWS), 0)


def draw_scoresheet(
    sheet: Scoresheet, board: Board, match: Match, look: Look, scribe: Scribe
) -> None:
    """Draw the rows that are in view, with the board's move picked out."""
    game, notation = match.game, Notation(look.notation)
    scribe.card(SHEET)
    if not game.moves:
        scribe.write("No moves yet", 15, FAINT, center=SHEET.center)
    for index, cell in _cells(sheet, match).items():
        position, is_shown = game.positions[index], index == len(board.game.moves) - 1
        if position.red_to_move or index == 0:
            number = f"{position.move_number}."
            scribe.write(number, 14, FAINT, midright=(SHEET.x + NUMBER_WIDTH - 12, cell.centery))
        if is_shown:
            scribe.card(cell, GOLD)
        text = write_move(position, game.moves[index], notation)
        color = CARD if is_shown else SIDE_COLORS[position.turn]
        scribe.write(text, 17, color, midleft=(cell.x + 14, cell.centery))
    if (rows := _rows(match)) > ROWS:
        track = ROWS * ROW_HEIGHT
        length = max(track * ROWS // rows, 20)
        top = TOP + (track - length) * sheet.first_row // (rows - ROWS)
        bar = Rect(SHEET.right - 11, top, 5, length)
        scribe.pen.paint(lambda screen: screen.fill(RAISED, bar))


def _cells(sheet: Scoresheet, match: Match) -> dict[int, Rect]:
    """Return the box of each move in view, by its index in the game."""
    cells = {}
    for place in range(2 * ROWS):
        index = 2 * sheet.first_row + place - _slot(match, 0)
        if 0 <= index < len(match.moves):
            row, column = divmod(place, 2)
            left = SHEET.x + NUMBER_WIDTH + column * CELL_WIDTH
            cells[index] = Rect(left, TOP + row * ROW_HEIGHT, CELL_WIDTH, ROW_HEIGHT)
    return cells


def _slot(match: Match, index: int) -> int:
    """Return a move's place in the list, where Red's first is blank if Black began."""
    return index + (not match.game.start.red_to_move)


def _rows(match: Match) -> int:
    return (_slot(match, len(match.moves)) + 1) // 2
