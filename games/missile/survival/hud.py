"""The HUD: the ready screen, the clock and the result."""

from dataclasses import dataclass

from engine import Query, World
from plugins.audio import PlaySound
from plugins.render import Text
from plugins.timers import During, Lifetime

from ..options import Options
from ..pieces import HEIGHT, WIDTH
from .rounds import Best, Phase, Score

GREY, GOLD = "#aab4c8", "#ffc53d"
RULES = "Steer with the mouse. Lure the missiles into walls and each other."


@dataclass
class Clock:
    """Marks the text that shows the score."""


def show_ready_screen(best: Best, options: Options, world: World) -> None:
    """Give the rules and the time to beat, before the first round."""
    record = best.at(options)
    for line in (
        _centred("Survive", 290, size=56, color=GOLD),
        _centred(RULES, 346, size=18),
        _centred(f"Best: {record:.1f}" if record else "One hit ends it.", 378, size=18, color=GREY),
        _centred("Space or click to start", 428, size=20),
    ):
        world.spawn(line, During(Phase.READY))


def show_hud(best: Best, options: Options, world: World) -> None:
    """Spawn the clock, the time to beat and, for a few seconds, the rules."""
    world.spawn(Clock(), _centred("", 36, size=34), During(Phase.PLAYING))
    if record := best.at(options):
        world.spawn(_centred(f"best {record:.1f}", 68, size=16, color=GREY), During(Phase.PLAYING))
    world.spawn(
        _centred(RULES, HEIGHT - 60, size=18, color=GREY), Lifetime(4), During(Phase.PLAYING)
    )


def update_clock(clocks: Query[Clock, Text], score: Score) -> None:
    """Show the seconds survived."""
    for _, text in clocks:
        text.text = f"{score.seconds:.1f}"


def show_result(score: Score, best: Best, options: Options, world: World) -> None:
    """Show how the round went. It runs before `keep_best`, so it still sees the old record."""
    record = best.at(options)
    beaten = score.seconds > record
    verdict = "A new best!" if beaten else f"Best: {record:.1f}"
    for line in (
        _centred(f"{score.seconds:.1f} seconds", 290, size=56),
        _centred(verdict, 346, size=24, color=GOLD if beaten else GREY),
        _centred(f"Missiles wrecked: {score.wrecked}", 382, size=18, color=GREY),
        _centred("Space or click to play again", 428, size=20),
    ):
        world.spawn(line, During(Phase.OVER))
    if beaten and record:
        world.send(PlaySound("win.wav"))


def _centred(words: str, y: float, size: float, color: str = "white") -> Text:
    return Text(words, at=(WIDTH / 2, y), size=size, color=color, anchor=(0.5, 0.5))
