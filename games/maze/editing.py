"""Drawing and erasing walls, with undo and redo."""

from dataclasses import dataclass, field, replace
from math import dist
from typing import NamedTuple

from engine import AutoResource, Entity, Events, Input, Outside, Query, World
from plugins.collision import Wall, closest_point
from plugins.input import Actions, Dropped, Gestures
from plugins.render import Line

from .hud import Notice
from .levels import MAX_WALLS, WALL_WIDTH, Box, Level, Point, Stroke
from .player import make_room
from .race import mark_goals, return_to_start
from .tools import Editor, Tool

PURPLE = (200, 0, 200)
ERASER_REACH = 8
"""Pixels from a wall's surface."""


@dataclass
class Sketch:
    """Tags the preview of a wall that is still being dragged out, and is not yet solid."""


class WallEdit(NamedTuple):
    """A wall that was drawn or erased. It is kept by value, as a restored wall is a new entity."""

    wall: Stroke
    erased: bool


class MarksEdit(NamedTuple):
    """The start and the goals as they were before a change to either."""

    start: Point
    goals: tuple[Box, ...]


Edit = WallEdit | MarksEdit


@dataclass(frozen=True)
class Edited:
    """Event: the level has changed."""


@dataclass
class History(AutoResource):
    """The edits that can be undone, and those that can be redone. The next of each is last."""

    edits: list[Edit] = field(default_factory=list)
    _undone: list[Edit] = field(default_factory=list, init=False)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def record(self, edit: Edit, world: World) -> None:
        """Note a new edit. What was undone before it can no longer be redone."""
        self.edits.append(edit)
        self._undone.clear()
        world.send(Edited())

    def undo(self, world: World) -> None:
        if self.edits:
            self._undone.append(_revert(self.edits.pop(), world))

    def redo(self, world: World) -> None:
        if self._undone:
            self.edits.append(_revert(self._undone.pop(), world))


def stroke_of(wall: Wall) -> Stroke:
    """A wall in the form that a level stores."""
    return wall.x1, wall.y1, wall.x2, wall.y2, wall.width


def edited_level(level: Level, walls: Query[Wall]) -> Level:
    """The level with its walls as they are now."""
    return replace(level, walls=tuple(map(stroke_of, walls)))


def build_walls(world: World, level: Level) -> None:
    """Turn the level's walls into entities, which are the only copy from then on."""
    for stroke in level.walls:
        _spawn_wall(world, stroke)
    world.insert(replace(level, walls=()))


def draw_wall(
    drops: Events[Dropped], walls: Query[Wall], editor: Editor, history: History, world: World
) -> None:
    """Make a wall of each drag with the left button."""
    for drop in drops:
        line = editor.line(drop.start, drop.end, world)
        if drop.button != "mouse_left" or editor.tool is not Tool.WALL or line is None:
            continue
        if len(walls) >= MAX_WALLS:
            world.send(Notice(f"A level holds {MAX_WALLS:,} walls at most; erase one first"))
            continue
        _spawn_wall(world, stroke := (*line, WALL_WIDTH))
        history.record(WallEdit(stroke, erased=False), world)
        world.run(make_room)


def preview_wall(
    sketches: Query[Entity, Sketch],
    actions: Actions,
    gestures: Gestures,
    editor: Editor,
    world: World,
) -> None:
    """Show the wall that releasing the button would make, unless the drag is cancelled."""
    if actions.pressed("cancel"):
        gestures.cancel()
    for entity, _ in sketches:
        world.despawn(entity)
    drag = gestures.drag() if editor.tool is Tool.WALL else None
    if drag and (line := editor.line(drag.start, drag.end, world)):
        world.spawn(Sketch(), Line(*line, PURPLE, WALL_WIDTH))


def erase_wall(
    walls: Query[Entity, Wall], actions: Actions, keys: Input, history: History, world: World
) -> None:
    """Erase the wall nearest to a right click, if one is within reach."""
    if not actions.pressed("erase") or not walls:
        return
    point = keys.pressed_at("mouse_right")

    def gap(wall: Wall) -> float:
        return dist(point, closest_point(*point, wall)) - wall.width / 2

    entity, wall = min(walls, key=lambda row: gap(row[1]))
    if gap(wall) <= ERASER_REACH:
        history.record(WallEdit(stroke_of(wall), erased=True), world)
        world.despawn(entity)


def undo_or_redo(
    actions: Actions, keys: Input, history: History, outside: Outside, world: World
) -> None:
    """Undo the latest edit, or with Shift redo it."""
    if not actions.repeated("undo"):
        return
    # In version 0.1 Ctrl+Shift+Z undid too. Its replays answer None here, and so still match.
    if keys.held("shift") and outside.fetch("redo", lambda: True):
        history.redo(world)
    else:
        history.undo(world)


def set_marks(start: Point, goals: tuple[Box, ...], world: World) -> MarksEdit:
    """Move the start and the goals, and return what they were."""
    level = world.resource(Level)
    world.insert(replace(level, start=start, goals=goals))
    world.run(mark_goals)
    world.run(return_to_start)
    return MarksEdit(level.start, level.goals)


def _revert(edit: Edit, world: World) -> Edit:
    """Take an edit back. Reverting the result makes the edit again."""
    world.send(Edited())
    if isinstance(edit, MarksEdit):
        return set_marks(*edit, world)
    if edit.erased:
        _spawn_wall(world, edit.wall)
        world.run(make_room)
    elif alike := [
        each for each, wall in world.query(Entity, Wall) if stroke_of(wall) == edit.wall
    ]:
        world.despawn(alike[-1])
    return edit._replace(erased=not edit.erased)


def _spawn_wall(world: World, stroke: Stroke) -> None:
    x1, y1, x2, y2, width = stroke
    world.spawn(Wall(*stroke), Line(x1, y1, x2, y2, PURPLE, width or 1))
