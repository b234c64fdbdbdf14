"""Solids push boxes and balls at any speed. The press destroys what it crushes."""

from engine import App, Events, Query, Rng, Stage, Window, World
from plugins import collision, render, tween
from plugins.collision import Collider, Crushed, Response, Solid
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Polygon, Rectangle
from plugins.tween import Tween

GREY = "slategray"


def setup(world: World) -> None:
    world.spawn(Transform(400, 320), Solid.box(720, 560), Rectangle(720, 560, GREY, outline=2))
    star = [(130, 0), (18, 18), (0, 130), (-18, 18), (-130, 0), (-18, -18), (0, -130), (18, -18)]
    world.spawn(Transform(250, 320), Velocity(spin=120), Solid(star), Polygon(star, "steelblue"))
    stroke = Tween(Transform, {"y": 549}, 2, repeat=True, yoyo=True)
    world.spawn(Transform(600, 150), Solid.box(180, 100), Rectangle(180, 100, "indianred"), stroke)


def refill(pieces: Query[Collider], rng: Rng, world: World) -> None:
    if len(pieces) < 40:
        box = Collider.box(18, 14, Response.BOUNCE), Rectangle(18, 14, "wheat")
        ball = Collider(8, Response.BOUNCE), Circle(8, "gold")
        world.spawn(
            Transform(90, 90), Velocity.along(rng.uniform(0, 90), 200), *rng.choice([box, ball])
        )


def destroy(crushes: Events[Crushed], world: World) -> None:
    for crushed in crushes:
        world.despawn(crushed.entity)


def plugin(app: App) -> None:
    app.use(collision, tween, render)
    app.insert(Window(800, 640, title="Solids", background=(16, 18, 32)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, refill)
    app.add(Stage.REACT, destroy)
