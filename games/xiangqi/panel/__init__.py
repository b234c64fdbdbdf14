"""Beside the board: the players and their clocks, the move list, the news, and the buttons."""

from engine import App, Enter, Stage
from plugins import ui
from plugins.input import Actions

from ..play.table import Attention, Mode
from .buttons import offer_buttons, press_buttons, spawn_buttons
from .cards import draw_players, draw_status
from .scoresheet import draw_scoresheet, keep_score, step_through
from .style import THEME


def plugin(app: App) -> None:
    """Act on the buttons and keys, and at the end of the tick show the buttons that apply."""
    app.use(ui)
    app.insert(THEME)
    app.world.resource(Actions).bind(
        back=["left", "pad_left"], forward=["right", "pad_right"], first="home", last="end"
    )
    app.add(Enter(Attention.BOARD), spawn_buttons)
    app.add(Enter(), offer_buttons, keep_score)
    app.add(Stage.INPUT, press_buttons, step_through, when=Attention.BOARD)
    app.add(Stage.REACT, offer_buttons, keep_score)
    app.add(Stage.DRAW, draw_players, when=(Mode.LOCAL, Mode.ONLINE))
    app.add(Stage.DRAW, draw_scoresheet, draw_status, when=Attention.BOARD)
