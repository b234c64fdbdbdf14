"""Named actions and gestures. Drive the disc, hold Space to grow it, and click or drag to mark."""

from dataclasses import dataclass

from engine import App, Entity, Events, Query, Stage, Window, World
from plugins import input, render
from plugins.input import Actions, Dropped, KeyMovement, MouseClicked
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Line, Text

HELP = "Arrows: move    Space: grow    Shift+Space: shrink    Click or drag: mark    Delete: clear"


@dataclass
class Mark:
    """Tags what the mouse made."""


def setup(world: World) -> None:
    world.spawn(KeyMovement(speed=260), Transform(400, 300), Velocity(), Circle(24, "gold"))
    world.spawn(Text(HELP, at=(400, 590), size=16, anchor=(0.5, 1)))


def resize(discs: Query[KeyMovement, Circle], actions: Actions) -> None:
    change = 4 * (actions.repeated("grow") - actions.repeated("shrink"))
    for _, disc in discs:
        disc.radius = min(max(disc.radius + change, 8), 120)


def mark(clicks: Events[MouseClicked], drops: Events[Dropped], world: World) -> None:
    for click in clicks:
        world.spawn(Mark(), Transform(*click.point), Circle(6, "tomato"))
    for drop in drops:
        world.spawn(Mark(), Line(*drop.start, *drop.end, "skyblue", width=4))


def clear(marks: Query[Entity, Mark], actions: Actions, world: World) -> None:
    if actions.pressed("clear"):
        for entity, _ in marks:
            world.despawn(entity)


def plugin(app: App) -> None:
    app.use(input, render)
    app.insert(Window(title="Actions", background=(24, 28, 40)))
    app.insert(Actions(grow=["space", "pad_a"], shrink=["shift+space", "pad_b"], clear="delete"))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, resize, mark, clear)
