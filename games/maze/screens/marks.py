"""The editor's tools for the start and the goals, and its guides on the floor."""

import numpy as np

from engine import Events, Input, World
from plugins.collision import Wall, overlaps
from plugins.input import Dropped, Gestures, MouseClicked
from plugins.render import Pen
from plugins.ui import Focus

from ..editing import PURPLE, History, set_marks
from ..hud import Notice
from ..levels import MAX_GOALS, Box, Level, Point, contains
from ..player import BLUE
from ..race import GREEN
from ..tools import Editor, Tool
from .session import Session

GRID_COLOR = (226, 229, 238)
MAX_GRID_LINES = 400


def place_marks(
    clicks: Events[MouseClicked],
    drops: Events[Dropped],
    editor: Editor,
    focus: Focus,
    level: Level,
    world: World,
) -> None:
    """A click places the start, or adds or removes a goal. A drag makes a goal of any size."""
    if editor.tool is Tool.WALL or focus.pointer:
        return
    for click in clicks:
        if click.button != "mouse_left" or not editor.covers(click.point):
            continue
        if editor.tool is Tool.START:
            _change(_middle(click.point, editor), level.goals, world)
        elif level.is_goal(*click.point):
            kept = tuple(goal for goal in level.goals if not contains(goal, *click.point))
            _change(level.start, kept, world)
        else:
            _change(level.start, (*level.goals, _square(click.point, world)), world)
    for drop in drops:
        box = _box(drop.start, drop.end, world)
        if drop.button == "mouse_left" and editor.tool is Tool.GOAL and box:
            _change(level.start, (*level.goals, box), world)


def _change(start: Point, goals: tuple[Box, ...], world: World) -> None:
    level, walls = world.resource(Level), world.query(Wall)
    if not level.fits(*start):
        world.send(Notice("The token does not fit there: it would be over the edge"))
    elif start != level.start and any(overlaps(*start, level.radius, wall) for wall in walls):
        world.send(Notice("The token does not fit there: a wall is in the way"))
    elif any(contains(goal, *start) for goal in goals):
        world.send(Notice("The start cannot be in a goal"))
    elif len(goals) > MAX_GOALS:
        world.send(Notice(f"A level holds {MAX_GOALS:,} goals at most; remove one first"))
    elif (start, goals) != (level.start, level.goals):
        world.resource(History).record(set_marks(start, goals, world), world)


def _middle(point: Point, editor: Editor) -> Point:
    return editor.grid.nearest(point, offset=0.5) if editor.grid else point


def _square(point: Point, world: World) -> Box:
    """A goal of one cell."""
    side, (x, y) = world.resource(Session).grid.spacing, _middle(point, world.resource(Editor))
    return x - side / 2, y - side / 2, side, side


def _box(start: Point, end: Point, world: World) -> Box | None:
    x1, y1, x2, y2 = world.resource(Editor).line(start, end, world) or (0, 0, 0, 0)
    return (min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1)) if x1 != x2 and y1 != y2 else None


def draw_guides(
    editor: Editor, level: Level, keys: Input, gestures: Gestures, pen: Pen, world: World
) -> None:
    """Draw the grid, and what the left button would place."""
    (width, height), grid = level.size, editor.grid
    if grid and (width + height) / grid.spacing < MAX_GRID_LINES:
        for x in np.arange(grid.x % grid.spacing, width, grid.spacing).tolist():
            pen.line(x, 0, x, height, GRID_COLOR, layer=-2)
        for y in np.arange(grid.y % grid.spacing, height, grid.spacing).tolist():
            pen.line(0, y, width, y, GRID_COLOR, layer=-2)
    if world.resource(Focus).pointer or not editor.covers(keys.mouse):
        return
    if editor.tool is Tool.START:
        pen.circle(*_middle(keys.mouse, editor), level.radius, BLUE, outline=2, opacity=0.6)
    elif editor.tool is Tool.GOAL:
        drag = gestures.drag()
        if box := _box(drag.start, drag.end, world) if drag else _square(keys.mouse, world):
            pen.rectangle(*box, GREEN, opacity=0.6, layer=-1)
    elif (point := editor.snap(keys.mouse, world)) != keys.mouse:
        pen.circle(*point, 6, PURPLE, outline=2)
