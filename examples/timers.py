"""A timer blows bubbles, each with a lifetime. By night there are stars, which go at dawn."""

from dataclasses import dataclass
from enum import Enum, auto

from engine import App, Enter, Events, Rng, Stage, Window, World
from plugins import render, timers
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Sprite
from plugins.timers import During, Lifetime, Timer


class Sky(Enum):
    DAY = auto()
    NIGHT = auto()


@dataclass(frozen=True)
class Puff:
    pass


def start_blowing(world: World) -> None:
    world.spawn(Timer(0.1, Puff(), repeat=True))


def blow_bubbles(puffs: Events[Puff], world: World, rng: Rng) -> None:
    for _ in puffs:
        look = Circle(rng.uniform(8, 24), "lightcyan", outline=2)
        world.spawn(Transform(400, 600), Velocity(rng.uniform(-90, 90), -200), look, Lifetime(2))


def dawn(world: World, window: Window) -> None:
    window.background = "steelblue"
    world.spawn(Timer(3, Sky.NIGHT), During(Sky.DAY))


def dusk(world: World, window: Window, rng: Rng) -> None:
    window.background = "midnightblue"
    world.spawn(Timer(3, Sky.DAY), During(Sky.NIGHT))
    for _ in range(30):
        place = Transform(rng.uniform(0, 800), rng.uniform(0, 400))
        world.spawn(place, Sprite("star.png", scale=0.5), During(Sky.NIGHT))


def plugin(app: App) -> None:
    app.use(timers, render)
    app.insert(Window(title="Timers"), Sky.DAY)
    app.add(Stage.START, start_blowing)
    app.add(Stage.UPDATE, blow_bubbles)
    app.add(Enter(Sky.DAY), dawn)
    app.add(Enter(Sky.NIGHT), dusk)
