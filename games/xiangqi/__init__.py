"""Chinese chess: at one board, against a program, or between two machines."""

from engine import App

from .match import Match
from .options import Options
from .pieces import Piece
from .referee import XiangqiReferee

__all__ = ["REFEREE", "Match", "Options", "Piece", "plugin"]

REFEREE = XiangqiReferee


def plugin(app: App) -> None:
    """`play` keeps the `Match`, `board` and `panel` show it, and `menus` starts the next."""
    from . import board, menus, panel, play  # here, so that the rules and the server need no pygame

    app.use(play, board, panel, menus)
