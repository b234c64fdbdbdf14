"""The HUD: a line of help, the time or a notice, and the result."""

from dataclasses import dataclass

from engine import Entity, Events, Query, Time, Window, World
from plugins.movement import Transform
from plugins.render import Rectangle, Text

from .levels import Level
from .race import Stopwatch

HELP = (
    "Arrows: move     Drag: draw a wall     Right click: erase     "
    "Ctrl+Z: undo     Ctrl+S: save     R: restart"
)
GREY, INK = (110, 110, 120), (30, 30, 50)
NOTICE_SECONDS = 6


@dataclass(frozen=True)
class Notice:
    """Event: something to tell the player."""

    text: str


@dataclass
class Status:
    """The top line. It shows the latest notice until that expires, and otherwise the time."""

    notice: str = ""
    expires: float = 0


@dataclass
class Result:
    """Tags the parts of the card that a win brings up."""


def spawn_hud(world: World, level: Level) -> None:
    """Put the help at the bottom, and the status at the top."""
    width, height = level.size
    middle, wrap = width / 2, width - 16
    world.spawn(Text(HELP, at=(middle, height - 7), size=13, color=GREY, anchor=(0.5, 1)))
    world.spawn(Status(), Text(at=(middle, 5), size=15, color=INK, anchor=(0.5, 0), wrap=wrap))


def show_status(
    lines: Query[Status, Text],
    notices: Events[Notice],
    stopwatch: Stopwatch,
    level: Level,
    time: Time,
) -> None:
    """Bring the top line up to date."""
    status, text = lines.single()
    for notice in notices:
        status.notice, status.expires = notice.text, time.elapsed + NOTICE_SECONDS
    if time.elapsed < status.expires:
        text.text = status.notice
    else:
        text.text = f"{stopwatch.seconds:.1f} s" if level.goals else ""


def show_result(world: World, stopwatch: Stopwatch, window: Window) -> None:
    """Bring up a card with the time."""
    x, y = window.width / 2, window.height / 4  # most goals are in the middle
    card = Rectangle(340, 110, INK, corner=14, opacity=0.92, hud=True)
    world.spawn(Result(), Transform(x, y), card)
    solved = f"Solved in {stopwatch.seconds:.1f} s"
    world.spawn(Result(), Text(solved, at=(x, y - 16), size=32, anchor=(0.5, 0.5)))
    world.spawn(Result(), Text("Press R to run again", at=(x, y + 26), size=16, anchor=(0.5, 0.5)))


def hide_result(parts: Query[Entity, Result], world: World) -> None:
    """Take the card away."""
    for entity, _ in parts:
        world.despawn(entity)
