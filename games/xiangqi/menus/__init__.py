"""The main menu and the dialogs, of which one at most is up."""

from engine import App, Stage
from plugins import ui
from plugins.saves import keep

from .answering import answer_dialogs, apply_choices, recall_last_game
from .dialogs import Entries
from .opening import greet, open_dialogs


def plugin(app: App) -> None:
    """Answer at the end of the tick, so that a new match begins with the next."""
    app.use(ui)
    keep(app, Entries)
    app.add(Stage.START, greet)
    app.add(Stage.REACT, recall_last_game, apply_choices, answer_dialogs, open_dialogs)
