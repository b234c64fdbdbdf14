"""What a tool needs to watch an app or to work in its window. Games need none of it."""

from contextlib import AbstractContextManager

from engine.cli.running import GameCommand
from engine.replay.answers import restore as restore_answer
from engine.replay.answers import store as store_answer
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.replay.states import first_difference
from engine.resources.feed import MAX_PLAYERS, Change, for_player, parse_change, split_player
from engine.runtime.app import App, inexact_state
from engine.runtime.checksum import Checksum
from engine.runtime.profile import Profile
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled
from engine.window.loop import Loop, Running, Tool

__all__ = [
    "MAX_PLAYERS",
    "Change",
    "Checksum",
    "GameCommand",
    "Loop",
    "Observer",
    "Profile",
    "Recorder",
    "Running",
    "Scheduled",
    "Setup",
    "Tool",
    "first_difference",
    "for_player",
    "inexact_state",
    "parse_change",
    "rerunning",
    "restore_answer",
    "split_player",
    "store_answer",
]


def rerunning(app: App) -> AbstractContextManager[None]:
    """For a rollback: restore a snapshot and run its ticks again inside this `with`.

    Observers are not called, no sound plays twice, and `DRAW` systems see no event twice.
    """
    return app.snapshots.rerunning()
