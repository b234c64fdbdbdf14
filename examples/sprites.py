"""Sprites: anchors, scale, tint and animation. Click for an explosion."""

from engine import App, Events, Input, Stage, Window, World
from plugins import render
from plugins.movement import Transform, Velocity
from plugins.render import Animation, AnimationEnded, Circle, Sprite, Text


def setup(world: World) -> None:
    world.spawn(Text("Click for an explosion", at=(16, 12), size=18))
    exhibits: dict[str, list[object]] = {
        "anchor=(0.5, 0.5)": [Sprite("ship.png"), Velocity(spin=90)],
        "anchor=(1, 0.5)": [Sprite("ship.png", anchor=(1, 0.5)), Velocity(spin=90)],
        "flip_x=True": [Sprite("ship.png", flip_x=True)],
        "scale=3, smooth=False": [Sprite("heart.png", scale=3, smooth=False)],
        'tint="hotpink"': [Sprite("brick.png", tint="hotpink")],
        "Animation()": [Sprite("coin_spin.png", grid=(8, 1)), Animation()],
    }
    for index, (caption, components) in enumerate(exhibits.items()):
        x, y = 170 + 230 * (index % 3), 170 + 220 * (index // 3)
        world.spawn(Transform(x, y), Circle(60, "#252b42"), *components)
        world.spawn(Transform(x, y + 85), Text(caption, size=18, color="lightsteelblue"))


def explode(keys: Input, world: World) -> None:
    if keys.pressed("mouse_left"):
        blast = Sprite("explosion.png", grid=(8, 1))
        world.spawn(blast, Animation(fps=20, loop=False), Transform(*keys.mouse))


def clear_away(ended: Events[AnimationEnded], world: World) -> None:
    for event in ended:
        world.despawn(event.entity)


def plugin(app: App) -> None:
    app.use(render)
    app.insert(Window(title="Sprites", background=(22, 26, 40)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, explode, clear_away)
