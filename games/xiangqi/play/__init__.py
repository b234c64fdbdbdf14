"""Keeping the `Match`: a referee here, a room on a server, and an outside program as a player.

The board and the buttons only send `Play` and `Request` events, and never ask who judges them.
"""

from engine import App, Stage
from plugins import net

from ..match import run_clock
from .archive import keep_copy
from .local import judge_requests
from .online import hear_room, tell_room
from .program import consult_program
from .starting import start_from_flags
from .table import Attention, Mode, fade_notice


def plugin(app: App) -> None:
    """Hear the room before the player acts, and have each request judged in the same tick."""
    app.use(net)
    app.insert(Mode.IDLE, Attention.BOARD)
    app.add(Stage.START, start_from_flags)
    app.add(Stage.INPUT, run_clock, fade_notice)
    app.add(Stage.INPUT, hear_room, when=Mode.ONLINE)
    app.add(Stage.UPDATE, tell_room, when=Mode.ONLINE)
    app.add(Stage.UPDATE, consult_program, judge_requests, when=Mode.LOCAL)
    app.add(Stage.REACT, keep_copy)
