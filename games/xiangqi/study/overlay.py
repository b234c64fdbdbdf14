"""Showing a hint and a review: arrows, scores in the move list, a graph, and a few words."""

from pygame import Rect, Vector2

from plugins.render import Color, Pen

from ..board.layers import Layer
from ..board.view import Board
from ..computer.scores import DECIDED, MATE, MATE_FOUND
from ..geometry import spot_of
from ..look import Look
from ..match import Match
from ..notation import Notation, write_move
from ..panel.cards import FOOT, StatusExtras
from ..panel.scoresheet import Scoresheet
from ..panel.style import ALARM, CARD, FAINT, GOLD, RAISED, SIDE_COLORS
from ..panel.wording import GETTING_READY
from ..play.table import Table
from ..rules import Move, Position, Side
from .analysis import Adviser, Hint, Review, expected_points

ARROW = (14, 132, 80)
MARK_COLORS: dict[str, Color] = {"??": (255, 92, 72), "?": GOLD}
MARK_NAMES = {"??": "A blunder", "?": "A mistake"}


def describe_analysis(
    hint: Hint,
    review: Review,
    adviser: Adviser,
    board: Board,
    match: Match,
    look: Look,
    extras: StatusExtras,
) -> None:
    """Put the hint, or the review's opinion of the move on the board, in the status card."""

    def written(position: Position, move: str) -> str:
        return write_move(position, Move.from_iccs(move), Notation(look.notation))

    line, ply = board.line(match), len(board.game.moves)
    extras.text, extras.uses_foot = "", review.is_on
    if adviser.is_loading and (review.is_on or hint.fen is not None):
        extras.text = GETTING_READY
    elif hint.fen is not None:
        move = hint.move and written(board.game.position, hint.move)
        extras.text = f"Hint: {move}" if move else "Looking for a good move..."
    elif review.is_on and len(review.scores) <= len(line.moves):
        extras.text = f"Reviewing: {len(review.scores)} of {len(line.moves) + 1} positions..."
    elif review.is_on and board.ply in (None, 0):
        counts = dict.fromkeys(Side, 0)
        for index in range(len(line.moves)):
            counts[line.positions[index].turn] += review.mark(index, line) == "??"
        extras.text = f"Blunders: Red {counts[Side.RED]}, Black {counts[Side.BLACK]}."
    elif review.is_on:
        before, after = (score_text(review.scores[each]) for each in (ply - 1, ply))
        extras.text = f"The score for Red goes from {before} to {after}."
        if (mark := review.mark(ply - 1, line)) and (best := review.best.get(ply - 1)):
            better = written(line.positions[ply - 1], best)
            extras.text = f"{MARK_NAMES[mark]}. Better was {better}.\n{extras.text}"


def score_text(score: int) -> str:
    """Return `+1.2`, where a horse is about 4, or `+M3` for a mate in three moves."""
    sign = "-" if score < 0 else "+"
    if abs(score) > MATE_FOUND:
        return f"{sign}M{(MATE - abs(score) + 1) // 2 or ''}"
    return f"{sign}win" if abs(score) > DECIDED else f"{sign}{abs(score) / 100:.1f}"


def draw_arrows(
    hint: Hint, review: Review, board: Board, match: Match, table: Table, pen: Pen
) -> None:
    """Draw the hint, or else the move that was better than a mistake, as an arrow."""
    move, index, line = hint.move, len(board.game.moves) - 1, board.line(match)
    if move is None and review.is_of(line) and index >= 0 and review.mark(index, line):
        move = review.best.get(index)
    if move is not None:
        tail, tip = (Vector2(spot_of(point, table.near)) for point in Move.from_iccs(move))
        along = (tip - tail).normalize()
        across, neck = along.rotate(90), tip - 28 * along
        half = [(tail + 14 * along, 6), (neck, 6), (neck, 16)]
        left, right = ([at + side * width * across for at, width in half] for side in (1, -1))
        outline = [(point.x, point.y) for point in (*left, tip, *reversed(right))]
        pen.polygon(outline, ARROW, opacity=0.85, layer=Layer.OVER_PIECES)


def draw_review(review: Review, sheet: Scoresheet, board: Board, match: Match, pen: Pen) -> None:
    """Draw each move's score or mark in the list, and a graph of Red's chances."""
    line, ply = board.line(match), len(board.game.moves)
    if not review.is_of(line):
        return
    for index, cell in sheet.cells(line).items():
        if index + 1 in review.scores:
            mark = review.mark(index, line)
            color = CARD if index == ply - 1 else MARK_COLORS.get(mark, FAINT)
            text, size = (mark, 17) if mark else (score_text(review.scores[index + 1]), 12)
            at = cell.right - 8, cell.centery
            pen.text(text, *at, size=size, color=color, anchor=(1, 0.5), hud=True)
    _draw_graph(review, [review.mark(i, line) for i in range(len(line.moves))], ply, FOOT, pen)


def _draw_graph(review: Review, marks: list[str], ply: int, box: Rect, pen: Pen) -> None:
    step = box.width / len(marks)
    curve = {
        index: (box.x + index * step, box.bottom - 1 - (box.height - 2) * expected_points(score))
        for index, score in sorted(review.scores.items())
    }
    pen.rectangle(box.x, box.y, box.width, box.height, RAISED, hud=True)
    if len(curve) > 1:
        points = list(curve.values())
        area = [(points[0][0], box.bottom), *points, (points[-1][0], box.bottom)]
        pen.polygon(area, SIDE_COLORS[Side.RED], opacity=0.55, hud=True)
    pen.rectangle(box.x, box.centery, box.width, 1, CARD, hud=True)
    pen.rectangle(box.x + ply * step - 1, box.y, 2, box.height, GOLD, hud=True)
    for index, point in curve.items():
        if index and marks[index - 1] == "??":
            pen.circle(*point, 4.5, CARD, hud=True)
            pen.circle(*point, 3, ALARM, hud=True)
