"""What a tool needs to watch an app or to work in its window. Games need none of it."""

from engine.runtime.profile import Profile
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled
from engine.window.loop import Loop, Tool

__all__ = ["Loop", "Observer", "Profile", "Scheduled", "Tool"]
