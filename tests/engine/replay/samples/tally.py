"""The game of `version-1.replay`. Neither file is ever to change."""

from contextlib import suppress
from dataclasses import dataclass, field

from engine import App, EngineError, Input, Outside, Rng, Stage, World


@dataclass
class Options:
    step: int = 1


@dataclass
class Tally:
    total: int = 0
    heard: list = field(default_factory=list)


@dataclass
class Mark:
    x: float


def start(tally: Tally, outside: Outside):
    tally.heard.append(outside.read("motto.txt").decode())
    with suppress(EngineError):
        tally.heard.append(outside.read("absent.txt"))


def count(tally: Tally, keys: Input, options: Options, world: World, outside: Outside, rng: Rng):
    tally.total += options.step * keys.held("up") + keys.wheel
    if keys.pressed("mouse_left"):
        world.spawn(Mark(keys.mouse[0] + rng.random()))
    if keys.pressed("backspace"):
        world.despawn(1)
    if keys.text:
        tally.heard.append([outside.fetch("echo", keys.text.upper), keys.analog("pad_left_x")])


def plugin(app: App):
    app.insert(Tally())
    app.add(Stage.START, start)
    app.add(Stage.UPDATE, count)
