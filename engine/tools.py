"""What a tool needs to watch an app or to work in its window. Games need none of it."""

from engine.resources.feed import (
    MAX_PLAYERS,
    Change,
    InputFeed,
    for_player,
    parse_change,
    split_player,
)
from engine.runtime.profile import Profile
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled
from engine.window.loop import Driver, Loop, Running, Tool

__all__ = [
    "MAX_PLAYERS",
    "Change",
    "Driver",
    "InputFeed",
    "Loop",
    "Observer",
    "Profile",
    "Running",
    "Scheduled",
    "Tool",
    "for_player",
    "parse_change",
    "split_player",
]
