"""The board: its surface and lines, the pieces on it, and moving them with the mouse."""

from engine import App, Enter, Stage, Window
from plugins import audio, input, render, timers, tween
from plugins.saves import keep

from ..geometry import WINDOW
from ..look import Look
from ..play.table import Attention
from .background import apply_look_flags, draw_background
from .marks import draw_marks
from .mouse import cancel_gestures, move_by_mouse
from .sounds import play_sounds
from .sprites import arrange_pieces, check_pieces, drag_piece
from .view import follow_match


def plugin(app: App) -> None:
    """Read the mouse first. Once the match is up to date, move the pieces to agree with it."""
    app.use(input, tween, timers, render, audio)
    app.insert(Window(*WINDOW, title="Xiangqi", background=(27, 22, 20)))
    keep(app, Look)
    app.add(Stage.START, apply_look_flags)
    app.add(Enter(), cancel_gestures, follow_match, arrange_pieces)
    app.add(Stage.INPUT, move_by_mouse, when=Attention.BOARD)
    app.add(Stage.UPDATE, follow_match, arrange_pieces, drag_piece, play_sounds)
    app.add(Stage.DRAW, draw_background, draw_marks)
    app.add(Stage.CHECK, check_pieces)
