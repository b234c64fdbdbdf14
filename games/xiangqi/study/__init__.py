"""The study tools: hints, a review of the game, variations, the clipboard, a position editor."""

from engine import App, Enter, Stage

from ..panel.cards import draw_status
from ..panel.scoresheet import scroll_to_move
from ..play.table import Attention
from .analysis import Hint, Review, find_hint, review_game
from .clipboard import copy_and_paste
from .editor import draw_editor, edit_by_buttons, edit_by_mouse, open_editor
from .overlay import describe_analysis, draw_arrows, draw_review
from .tools import press_tools, spawn_tools, update_tools
from .variations import choose_variation, list_variations, spawn_variations


def plugin(app: App) -> None:
    """Add a row of tools under the move list, and a row of variations if the record has any."""
    app.insert(Hint(), Review())
    app.add(Enter(Attention.BOARD), spawn_tools, spawn_variations)
    app.add(Enter(), update_tools, list_variations)
    app.add(Stage.INPUT, press_tools, choose_variation, when=Attention.BOARD)
    app.add(Stage.INPUT, edit_by_mouse)
    app.add(Stage.UPDATE, find_hint, review_game, describe_analysis)
    app.add(Stage.REACT, update_tools, list_variations, before=scroll_to_move)
    app.add(Stage.REACT, copy_and_paste, edit_by_buttons, open_editor)
    app.add(Stage.DRAW, draw_arrows, draw_review, when=Attention.BOARD, after=draw_status)
    app.add(Stage.DRAW, draw_editor)
