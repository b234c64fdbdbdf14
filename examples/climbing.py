"""A platformer's hero with a ladder, a double jump and wall jumps, in a few lines each."""

from dataclasses import dataclass
from math import copysign

from engine import App, Input, Query, Stage, Window, World
from plugins import character, render
from plugins.character import Character, CharacterKeys
from plugins.collision import Collider, Solid, within
from plugins.movement import Transform, Velocity
from plugins.render import Polygon, Rectangle, Text

GRAVITY, STONE = 1800, (70, 78, 112)


@dataclass
class Hero:
    air_jumps: int = 0
    climbing: bool = False


def setup(world: World) -> None:
    world.spawn(
        Text("Arrows move and climb. Space jumps, twice, and off walls.", at=(40, 12), size=18)
    )
    blocks = [(400, 620, 800, 40), (10, 300, 20, 600), (790, 300, 20, 600), (660, 300, 20, 380)]
    for x, y, width, height in blocks:
        world.spawn(Transform(x, y), Solid.box(width, height), Rectangle(width, height, STONE))
    hill = [(-130, 0), (-30, -70), (30, -70), (130, 0)]
    world.spawn(Transform(420, 600), Solid(hill), Polygon(hill, STONE))
    for x, y in [(120, 305), (330, 260), (520, 190)]:
        world.spawn(Transform(x, y), Solid.box(140, 10, one_way=True), Rectangle(140, 10, "tan"))
    world.spawn(
        Transform(120, 450),
        Collider.box(24, 300, layer="ladder", sensor=True),
        Rectangle(24, 300, "peru", 3),
    )
    body = Transform(220, 580), Velocity(), Collider.box(20, 32), Rectangle(20, 32, "gold", layer=1)
    world.spawn(Hero(), Character(240, 90, acceleration=1800), CharacterKeys(jump="space"), *body)


def double_jump(heroes: Query[Hero, Character], keys: Input) -> None:
    for hero, body in heroes:
        if body.on_ground or body.on_wall or hero.climbing:
            hero.air_jumps = 1
        elif keys.pressed("space") and hero.air_jumps:
            hero.air_jumps -= 1
            body.allow_jump()


def wall_jump(heroes: Query[Character, Velocity], keys: Input) -> None:
    for body, velocity in heroes:
        sliding = body.on_wall and not body.on_ground
        body.max_fall = 120 if sliding else 900
        if sliding and keys.pressed("space"):
            body.allow_jump()
            velocity.x = copysign(420, -body.move)


def climb(heroes: Query[Hero, Character, Transform, Velocity], keys: Input, world: World) -> None:
    for hero, body, at, velocity in heroes:
        way = keys.held("down") - keys.held("up")
        on_ladder = bool(within(world, (at.x, at.y + 8), 10, "ladder"))
        if hero.climbing:
            velocity.y = 140 * way
            body.allow_jump()
        hero.climbing = on_ladder and (hero.climbing or way != 0) and not keys.held("space")
        body.gravity = 0 if hero.climbing else GRAVITY


def plugin(app: App) -> None:
    app.use(character, render)
    app.insert(Window(800, 640, title="Climbing", background=(16, 18, 32)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, double_jump, wall_jump, climb)
