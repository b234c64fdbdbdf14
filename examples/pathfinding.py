"""A crowd that finds its way round walls. Click to move its goal; the line is one shortest path."""

from dataclasses import dataclass
from itertools import pairwise

from engine import App, Input, Query, Rng, Stage, Window, World
from plugins import collision, navigation, render
from plugins.collision import Collider, Wall
from plugins.movement import Transform, teleport
from plugins.navigation import Navigate, find_path
from plugins.render import Circle, Line, Pen, Text

HOME = 80, 300
RADIUS = 8
WALLS = [(200, 100, 200, 480), (200, 100, 420, 160), (380, 280, 380, 580), (540, 60, 620, 420)]


@dataclass
class Goal:
    pass


def setup(world: World, rng: Rng) -> None:
    world.spawn(Text("Click to move the goal", at=(16, 12), size=18))
    for ends in WALLS:
        world.spawn(Wall(*ends, width=12), Line(*ends, "steelblue", width=12))
    goal = world.spawn(Goal(), Transform(720, 200), Circle(6, "gold", layer=1))
    for _ in range(40):
        at = Transform(HOME[0] + rng.uniform(-50, 50), HOME[1] + rng.uniform(-50, 50))
        world.spawn(at, Collider(RADIUS), Navigate(goal, speed=140), Circle(RADIUS, "tomato"))


def move_goal(goals: Query[Goal, Transform], keys: Input) -> None:
    if keys.held("mouse_left"):
        teleport(goals.single()[1], *keys.mouse)


def draw_path(goals: Query[Goal, Transform], world: World, pen: Pen) -> None:
    _, goal = goals.single()
    for a, b in pairwise(find_path(world, HOME, (goal.x, goal.y), RADIUS) or []):
        pen.line(*a, *b, "gold", width=2)


def plugin(app: App) -> None:
    app.use(collision, navigation, render)
    app.insert(Window(title="Pathfinding", background=(16, 18, 32)))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, move_goal)
    app.add(Stage.DRAW, draw_path)
