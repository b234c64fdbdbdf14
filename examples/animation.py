"""Named clips and a hit flash. The coin spins while the arrows move it. Click to hit it."""

from engine import App, Entity, Input, Query, Stage, Window, World
from plugins import input, render
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Animation, Clip, Flash, Sprite, Text

CLIPS = {"rest": Clip([0, 1, 0, 7], seconds=[1, 0.1, 0.1, 0.1]), "spin": Clip(range(8), fps=20)}


def setup(world: World) -> None:
    coin = Sprite("coin_spin.png", grid=(8, 1), scale=4)
    world.spawn(coin, Animation(clips=CLIPS), KeyMovement(), Transform(400, 300), Velocity())
    world.spawn(Text("Arrows move · A click hits", at=(16, 12), size=18))


def choose_clip(coins: Query[Animation, Velocity]) -> None:
    for animation, velocity in coins:
        animation.play("spin" if velocity.x or velocity.y else "rest")


def hit(coins: Query[Entity, Animation], keys: Input, world: World) -> None:
    if keys.pressed("mouse_left"):
        for coin, _ in coins:
            world.add(coin, Flash(0.25))


def plugin(app: App) -> None:
    app.use(input, render)
    app.insert(Window(title="Animation", background=(24, 28, 42)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, choose_clip, hit, before=render.animate)
