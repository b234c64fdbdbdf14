"""What updates the `Match`: a local referee, a room on a server, and the opponents.

The board and the buttons only send `Play` and `Request` events, whoever referees the match.
"""

from engine import App, Stage
from plugins import net

from ..match import run_clock
from .archive import autosave
from .local import judge_requests
from .online import print_address, receive_state, send_requests
from .program import play_opponent
from .startup import start_from_flags
from .table import Attention, Mode, fade_notice


def plugin(app: App) -> None:
    """Read the server's state before the player acts, and judge each request in the same tick."""
    app.use(net)
    app.insert(Mode.IDLE, Attention.BOARD)
    app.add(Stage.START, start_from_flags)
    app.add(Stage.INPUT, run_clock, fade_notice)
    app.add(Stage.INPUT, receive_state, print_address, when=Mode.ONLINE)
    app.add(Stage.UPDATE, send_requests, when=Mode.ONLINE)
    app.add(Stage.UPDATE, play_opponent, judge_requests, when=Mode.LOCAL)
    app.add(Stage.REACT, autosave)
