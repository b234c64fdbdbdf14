"""Click to leave stars. They are still there the next time that you run it."""

from dataclasses import dataclass, field

from engine import App, Events, Input, Stage, Window, World
from plugins import render, saves
from plugins.movement import Transform
from plugins.render import Sprite, Text
from plugins.saves import SaveProblem


@dataclass
class Sky:
    visits: int = 0
    stars: list[tuple[float, float]] = field(default_factory=list)


def restore(sky: Sky, world: World) -> None:
    sky.visits += 1
    world.spawn(Text(f"Visit {sky.visits}. Click to leave a star.", (16, 12)))
    for place in sky.stars:
        world.spawn(Transform(*place), Sprite("star.png"))


def leave_a_star(keys: Input, sky: Sky, world: World) -> None:
    if keys.pressed("mouse_left"):
        sky.stars.append(keys.mouse)
        world.spawn(Transform(*keys.mouse), Sprite("star.png"))


def show_problems(problems: Events[SaveProblem], world: World) -> None:
    for problem in problems:
        world.spawn(Text(problem.message, (16, 52), size=16, color="tomato", wrap=768))


def plugin(app: App) -> None:
    app.use(render)
    saves.keep(app, Sky)
    app.insert(Window(title="Saving", background=(16, 20, 32)))
    app.add(Stage.START, restore)
    app.add(Stage.UPDATE, leave_a_star, show_problems)
