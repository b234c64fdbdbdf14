"""Click to leave stars. They are still there the next time that you run it."""

from dataclasses import dataclass, field

from engine import App, Events, Input, Stage, Window, World
from plugins import render, saves
from plugins.render import Pen, Text
from plugins.saves import SaveProblem


@dataclass
class Sky:
    visits: int = 0
    stars: list[tuple[float, float]] = field(default_factory=list)


def welcome(sky: Sky, world: World) -> None:
    sky.visits += 1
    world.spawn(Text(f"Visit {sky.visits}. Click to leave a star.", at=(16, 12)))


def leave_a_star(keys: Input, sky: Sky) -> None:
    if keys.pressed("mouse_left"):
        sky.stars.append(keys.mouse)


def draw_stars(sky: Sky, pen: Pen) -> None:
    pen.dots([x for x, _ in sky.stars], [y for _, y in sky.stars], 5, "gold")


def show_problems(problems: Events[SaveProblem], world: World) -> None:
    for problem in problems:
        world.spawn(Text(problem.message, at=(16, 52), size=16, color="tomato", wrap=768))


def plugin(app: App) -> None:
    app.use(render)
    saves.keep(app, Sky)
    app.insert(Window(title="Saving", background=(16, 20, 32)))
    app.add(Stage.START, welcome)
    app.add(Stage.UPDATE, leave_a_star, show_problems)
    app.add(Stage.DRAW, draw_stars)
