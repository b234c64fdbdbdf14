"""The move list, and stepping through it."""

from dataclasses import dataclass

from pygame import Rect

from engine import AutoResource, Events, Input
from plugins.input import Actions, MouseClicked
from plugins.render import Pen
from plugins.ui import Clicked, Focus

from ..board.view import Board
from ..look import Look
from ..match import Match
from ..notation import Notation, write_move
from ..play.table import Annotations
from ..rules import Game
from .style import CARD, FAINT, GOLD, SHEET, SIDE_COLORS
from .text import draw_card, draw_scrollbar

ROW_HEIGHT = 26
NUMBER_WIDTH = 62
CELL_WIDTH = 138


@dataclass
class Scoresheet(AutoResource):
    """How far the list is scrolled, and how tall it is."""

    first_row: int = 0
    shown: int = 0
    """How many moves the board showed when the list last followed it."""
    _bottom: int = SHEET.bottom

    @property
    def box(self) -> Rect:
        """Where the list is."""
        return Rect(SHEET.topleft, (SHEET.width, self._bottom - SHEET.y))

    @property
    def rows(self) -> int:
        """How many rows are in view."""
        return (self.box.height - 8) // ROW_HEIGHT

    def end_at(self, bottom: int) -> None:
        """Leave the room below this y to other controls."""
        if bottom != self._bottom:
            self._bottom, self.shown = bottom, -1  # so that it scrolls to the board's move again

    def cells(self, line: Game) -> dict[int, Rect]:
        """Return the box of each move in view, by its index in the line."""
        cells, top = {}, SHEET.y + (self.box.height - self.rows * ROW_HEIGHT) // 2
        for place in range(2 * self.rows):
            index = 2 * self.first_row + place - _slot(line, 0)
            if 0 <= index < len(line.moves):
                row, column = divmod(place, 2)
                left = SHEET.x + NUMBER_WIDTH + column * CELL_WIDTH
                cells[index] = Rect(left, top + row * ROW_HEIGHT, CELL_WIDTH, ROW_HEIGHT)
        return cells


def step_through(
    actions: Actions,
    buttons: Events[Clicked],
    clicks: Events[MouseClicked],
    keys: Input,
    focus: Focus,
    sheet: Scoresheet,
    board: Board,
    match: Match,
) -> None:
    """Step by the keys or the buttons, go to a move that is clicked, and scroll by the wheel."""
    pressed, line = {button.name for button in buttons}, board.line(match)
    last = len(line.moves)
    now = last if board.ply is None else board.ply
    for name, ply in {"first": 0, "back": now - 1, "forward": now + 1, "last": last}.items():
        if name in pressed or (actions.repeated(name) and not focus.typing):
            board.step_to(ply, match)
    for click in clicks:
        for index, cell in sheet.cells(line).items():
            if cell.collidepoint(click.point):
                board.step_to(index + 1, match)
    if sheet.box.collidepoint(keys.mouse):
        sheet.first_row -= round(keys.wheel)


def scroll_to_move(sheet: Scoresheet, board: Board, match: Match) -> None:
    """Scroll to the board's move when that changes, and never past the ends of the list."""
    line = board.line(match)
    if sheet.shown != len(board.game.moves):
        sheet.shown = len(board.game.moves)
        row = _slot(line, sheet.shown - 1) // 2
        sheet.first_row = min(max(sheet.first_row, row + 2 - sheet.rows), row - 1)
    sheet.first_row = max(min(sheet.first_row, _rows(line) - sheet.rows), 0)


def draw_scoresheet(
    sheet: Scoresheet, board: Board, match: Match, look: Look, annotations: Annotations, pen: Pen
) -> None:
    """Draw the rows in view. A dot marks a move with a comment, and a ring one with variations."""
    line, notation, tree = board.line(match), Notation(look.notation), annotations.tree
    nodes = tree.path(line.moves)
    draw_card(pen, sheet.box)
    if not line.moves:
        pen.text(
            "No moves yet", *sheet.box.center, size=15, color=FAINT, anchor=(0.5, 0.5), hud=True
        )
    for index, cell in sheet.cells(line).items():
        position, is_shown = line.positions[index], index == len(board.game.moves) - 1
        if position.red_to_move or index == 0:
            number, right = f"{position.move_number}.", SHEET.x + NUMBER_WIDTH - 12
            pen.text(number, right, cell.centery, size=14, color=FAINT, anchor=(1, 0.5), hud=True)
        if is_shown:
            draw_card(pen, cell, GOLD)
        color, accent = (CARD, CARD) if is_shown else (SIDE_COLORS[position.turn], GOLD)
        node = nodes[index + 1] if index + 1 < len(nodes) else -1
        mark = tree.marks.get(node, "")
        text = write_move(position, line.moves[index], notation) + mark * (mark[:1] != "$")
        pen.text(text, cell.x + 14, cell.centery, size=17, color=color, anchor=(0, 0.5), hud=True)
        if node in tree.comments:
            pen.circle(cell.x + 7, cell.centery, 2, accent, hud=True)
        if index < len(nodes) and len(tree.branches[nodes[index]]) > (node >= 0):
            pen.circle(cell.x + 7, cell.centery, 5, accent, 1, hud=True)
    draw_scrollbar(pen, sheet.box.inflate(-32, -20), sheet.first_row, sheet.rows, _rows(line))


def _slot(line: Game, index: int) -> int:
    """Return a move's place in the list, where Red's first is blank if Black began."""
    return index + (not line.start.red_to_move)


def _rows(line: Game) -> int:
    return (_slot(line, len(line.moves)) + 1) // 2
