"""The main menu and the dialogs. At most one is open."""

from engine import App, Stage
from plugins import ui
from plugins.saves import keep

from .actions import answer_dialogs, apply_choices, recall_last_game
from .dialogs import Entries
from .opening import open_dialogs, open_first_menu


def plugin(app: App) -> None:
    """Act on a dialog at the end of the tick, so that a new match begins with the next."""
    app.use(ui)
    keep(app, Entries)
    app.add(Stage.START, open_first_menu)
    app.add(Stage.REACT, recall_last_game, apply_choices, answer_dialogs, open_dialogs)
