"""The board: its surface and lines, the pieces on it, and moving them with the mouse."""

from engine import App, Enter, Stage, Window
from plugins import audio, input, render, timers, tween
from plugins.saves import keep

from ..geometry import WINDOW
from ..look import Look
from ..play.table import Attention
from .arranging import arrange_pieces, carry_piece, check_pieces
from .background import draw_background, dress_from_flags
from .marks import draw_marks
from .pointing import let_go, move_by_mouse
from .sounds import sound_changes
from .view import follow_match


def plugin(app: App) -> None:
    """Read the mouse, and once the match has had its say, bring the pieces into line with it."""
    app.use(input, tween, timers, render, audio)
    app.insert(Window(*WINDOW, title="Xiangqi", background=(27, 22, 20)))
    keep(app, Look)
    app.add(Stage.START, dress_from_flags)
    app.add(Enter(), let_go, follow_match, arrange_pieces)
    app.add(Stage.INPUT, move_by_mouse, when=Attention.BOARD)
    app.add(Stage.UPDATE, follow_match, arrange_pieces, carry_piece, sound_changes)
    app.add(Stage.DRAW, draw_background, draw_marks)
    app.add(Stage.CHECK, check_pieces)
