"""For tests of games: scripted input, collected events, waiting, and screenshot assertions."""

from engine.testing.screenshots import assert_screenshot
from engine.testing.script import click, collect, drag, step_until, tap

__all__ = ["assert_screenshot", "click", "collect", "drag", "step_until", "tap"]
