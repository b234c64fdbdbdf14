"""Outrun three homing missiles."""

from dataclasses import dataclass
from enum import Enum, auto

from engine import App, Events, Input, Query, Stage, State, Window, World
from plugins import homing, render
from plugins.homing import Arrived, Homing
from plugins.movement import Transform, Velocity
from plugins.render import Sprite


class Phase(Enum):
    PLAYING = auto()
    OVER = auto()


@dataclass
class Pilot:
    speed: float = 220


def setup(world: World) -> None:
    ship = world.spawn(Pilot(), Transform(400, 300), Velocity(), Sprite("ship.png"))
    for x in (0, 400, 800):
        chase = Homing(ship, speed=180, turn_rate=140, hit_radius=12)
        world.spawn(chase, Transform(x, 0), Velocity(), Sprite("missile.png", anchor=(1, 0.5)))


def fly(ships: Query[Pilot, Velocity], keys: Input) -> None:
    for pilot, velocity in ships:
        velocity.x = keys.axis("left", "right") * pilot.speed
        velocity.y = keys.axis("up", "down") * pilot.speed


def explode(hits: Events[Arrived], world: World, phase: State[Phase]) -> None:
    for hit in hits:
        world.despawn(hit.entity)
        phase.set(Phase.OVER)


def plugin(app: App) -> None:
    app.use(homing, render)
    app.insert(Window(800, 600, title="Outrun"))
    app.insert(Phase.PLAYING)
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, fly, when=Phase.PLAYING)
    app.add(Stage.REACT, explode)
