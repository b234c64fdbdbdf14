"""A fountain, and fireworks wherever you click."""

from engine import App, Events, Input, Rng, Stage, Time, Window, World
from plugins import particles
from plugins.particles import Burst
from plugins.render import Color, Text

WATER: list[Color] = ["deepskyblue", "lightskyblue", "white"]
JET = Burst(400, 600, 12, WATER, speed=620, seconds=2.4, angle=-90, spread=24, gravity=500, drag=0)
FIREWORKS: list[list[Color]] = [
    ["gold", "orangered"],
    ["hotpink", "white"],
    ["springgreen", "cyan"],
]


def explain(world: World) -> None:
    world.spawn(Text("Click for fireworks", at=(16, 12), size=18))


def spout(bursts: Events[Burst]) -> None:
    bursts.send(JET)


def launch(bursts: Events[Burst], keys: Input, time: Time, rng: Rng) -> None:
    if keys.pressed("mouse_left"):
        x, y = keys.mouse
    elif time.tick % 40 == 0:
        x, y = rng.uniform(100, 700), rng.uniform(100, 300)
    else:
        return
    bursts.send(Burst(x, y, 300, rng.choice(FIREWORKS), speed=320, seconds=1.6, gravity=90))


def plugin(app: App) -> None:
    app.use(particles)
    app.insert(Window(title="Particles", background=(10, 12, 28)))
    app.add(Stage.START, explain)
    app.add(Stage.UPDATE, spout, launch)
