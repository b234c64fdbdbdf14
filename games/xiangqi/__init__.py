"""Chinese chess: at one board, against the computer or a program, or between two machines."""

from engine import App

from .match import Match
from .options import Options
from .pieces import Piece
from .profile import Profile, has_profile
from .referee import XiangqiReferee

__all__ = ["REFEREE", "Match", "Options", "Piece", "plugin"]

REFEREE = XiangqiReferee


def plugin(app: App) -> None:
    """`play` keeps the `Match`, `board` and `panel` show it, and `menus` starts the next."""
    # Imported here, so that the rules and the server need no pygame.
    from plugins.saves import keep

    from . import board, chat, menus, panel, play, study

    app.use(play, board, panel, menus)
    options = app.world.resource(Options)
    if has_profile(app) or options.menu:
        profile = keep(app, Profile)
        profile.name = options.name or profile.name
        profile.level = options.computer or min(max(profile.level, 1), 5)
        app.use(study, chat)
