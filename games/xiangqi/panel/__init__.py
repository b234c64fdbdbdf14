"""Beside the board: the players and their clocks, the move list, the status, and the buttons."""

from engine import App, Enter, Stage
from plugins import ui
from plugins.input import Actions

from ..play.table import Attention, Mode
from .buttons import press_buttons, spawn_buttons, update_buttons
from .cards import draw_players, draw_status
from .scoresheet import draw_scoresheet, scroll_to_move, step_through
from .style import THEME
from .text import scroll_text


def plugin(app: App) -> None:
    """Act on the buttons and keys, and at the end of the tick show the buttons that apply."""
    app.use(ui)
    app.insert(THEME)
    app.world.resource(Actions).bind(
        back=["left", "pad_left"], forward=["right", "pad_right"], first="home", last="end"
    )
    app.add(Enter(Attention.BOARD), spawn_buttons)
    app.add(Enter(), update_buttons, scroll_to_move)
    app.add(Stage.INPUT, press_buttons, step_through, when=Attention.BOARD)
    app.add(Stage.INPUT, scroll_text)
    app.add(Stage.REACT, update_buttons, scroll_to_move)
    app.add(Stage.DRAW, draw_players, when=(Mode.LOCAL, Mode.ONLINE))
    app.add(Stage.DRAW, draw_scoresheet, draw_status, when=Attention.BOARD)
