"""Showing the way from the token to a goal."""

from dataclasses import dataclass
from itertools import pairwise, product
from math import dist

from engine import AutoResource, Events, Query, Time, World
from plugins.collision import Wall
from plugins.input import Actions
from plugins.movement import Transform
from plugins.render import Pen
from plugins.ui import Focus

from ..hud import Notice
from ..levels import Box, Level, Point
from ..player import Token
from .session import LevelChanged, Session

ORANGE = (255, 150, 30)
REFRESH_SECONDS = 0.1
NO_GOAL = "There is no goal yet. To add one, set Place to Goals and click."
GOALS_TRIED = 8
"""The nearest in a straight line."""


@dataclass
class Hint(AutoResource):
    """The way out, while the player wants to see it."""

    shown: bool = False
    path: tuple[Point, ...] = ()
    key: str = ""
    """The key of the level in which `path` was found."""


def update_hint(
    tokens: Query[Token, Transform],
    changes: Events[LevelChanged],
    hint: Hint,
    actions: Actions,
    session: Session,
    time: Time,
    world: World,
) -> None:
    """Search again when the level has changed, and now and then as the token moves."""
    if actions.pressed("hint") and not world.resource(Focus).typing:
        hint.shown = not hint.shown
    if list(changes) or not hint.shown:
        hint.shown, hint.path, hint.key = False, (), ""
        return
    _, at = tokens.single()
    moved = bool(hint.path) and hint.path[0] != (at.x, at.y)
    if hint.key != session.key or (
        moved and time.tick % max(round(REFRESH_SECONDS / time.dt), 1) == 0
    ):
        level = world.resource(Level)
        hint.path, hint.key = _way_out((at.x, at.y), level, world), session.key
        if not hint.path:
            hint.shown = False
            world.send(Notice("There is no way to a goal" if level.goals else NO_GOAL))


def _way_out(start: Point, level: Level, world: World) -> tuple[Point, ...]:
    path = _shortest(start, level, world)
    if not all(level.fits(*point) for point in path):  # try again, with the edges as walls
        width, height = level.size
        corners = (0, 0), (width, 0), (width, height), (0, height), (0, 0)
        edges = [world.spawn(Wall(*a, *b)) for a, b in pairwise(corners)]
        path = _shortest(start, level, world)
        for edge in edges:
            world.despawn(edge)
    return path


def _shortest(start: Point, level: Level, world: World) -> tuple[Point, ...]:
    from plugins.navigation import find_path  # here, so that the game starts sooner

    goals = sorted(level.goals, key=lambda goal: dist(start, goal[:2]))[:GOALS_TRIED]
    paths = []
    for goal in goals:
        found = (find_path(world, start, end, level.radius) for end in _spots(goal))
        if path := next(filter(None, found), None):
            paths.append(tuple(path))
    return min(paths, key=lambda path: sum(dist(*leg) for leg in pairwise(path)), default=())


def _spots(goal: Box) -> list[Point]:
    """Places in a goal, the middle first, since a wall may lie across it."""
    left, top, width, height = goal
    return [(left + u * width, top + v * height) for u, v in product((0.5, 0.05, 0.95), repeat=2)]


def draw_hint(hint: Hint, level: Level, pen: Pen) -> None:
    """Draw the way on the floor."""
    for a, b in pairwise(hint.path):
        pen.line(*a, *b, ORANGE, width=min(max(level.radius / 3, 1), 4), layer=-1)
