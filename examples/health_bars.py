"""Drawing with the Pen: a bar over each ship, and a card on the HUD. Click a ship to hurt it."""

from dataclasses import dataclass
from math import dist

from engine import App, Entity, Input, Query, Stage, Window, World
from plugins import render
from plugins.movement import Transform, Velocity
from plugins.render import Pen, Sprite


@dataclass
class Health:
    points: int = 10


def setup(world: World) -> None:
    for n in range(4):
        at, spin = Transform(160 + 160 * n, 320), Velocity(spin=40)
        world.spawn(Sprite("ship.png", scale=2), at, spin, Health(10 - 2 * n))


def hurt(ships: Query[Entity, Transform, Health], keys: Input, world: World) -> None:
    for ship, at, health in ships:
        if keys.pressed("mouse_left") and dist(keys.mouse, (at.x, at.y)) < 50:
            health.points -= 1
            if not health.points:
                world.despawn(ship)


def draw_health(ships: Query[Entity, Health], pen: Pen) -> None:
    for ship, health in ships:
        pen.bar(-40, -65, 80, 8, health.points / 10, corner=4, on=ship)
    pen.rectangle(20, 20, 250, 56, (40, 48, 72), corner=12, hud=True)
    pen.rectangle(20, 20, 250, 56, "gold", outline=2, corner=12, hud=True)
    pen.image("ship.png", 56, 48, anchor=(0.5, 0.5), hud=True)
    pen.text(f"{len(ships)} ships left", 92, 48, anchor=(0, 0.5), hud=True)


def plugin(app: App) -> None:
    app.use(render)
    app.insert(Window(title="Health bars", background=(22, 26, 40)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, hurt)
    app.add(Stage.DRAW, draw_health)
