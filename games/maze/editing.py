"""Drawing and erasing walls, and undoing either."""

from dataclasses import dataclass, field, replace
from math import dist
from typing import NamedTuple

from engine import AutoResource, Entity, Events, Input, Query, World
from plugins.collision import Wall, closest_point
from plugins.input import Actions, Dropped, Gestures
from plugins.render import Line

from .hud import Notice
from .levels import MAX_WALLS, WALL_WIDTH, Level, Stroke
from .player import make_room

PURPLE = (200, 0, 200)
ERASER_REACH = 8
"""Pixels from a wall's surface."""


@dataclass
class Sketch:
    """Tags the line of a wall that is still being stretched, and not yet solid."""


class Edit(NamedTuple):
    """A wall that was drawn or erased. It is kept by value, as one put back is a new entity."""

    wall: Stroke
    erased: bool


@dataclass
class History(AutoResource):
    """The edits that can be undone, oldest first."""

    edits: list[Edit] = field(default_factory=list)


def stroke_of(wall: Wall) -> Stroke:
    """A wall as a level holds it."""
    return wall.x1, wall.y1, wall.x2, wall.y2, wall.width


def build_walls(world: World, level: Level) -> None:
    """Turn the level's walls into entities, which are the only copy from then on."""
    for stroke in level.walls:
        _spawn_wall(world, stroke)
    world.insert(replace(level, walls=()))


def draw_wall(drops: Events[Dropped], walls: Query[Wall], history: History, world: World) -> None:
    """Make a wall of each drag with the left button."""
    for drop in drops:
        if drop.button != "mouse_left":
            continue
        if len(walls) >= MAX_WALLS:
            world.send(Notice(f"A level holds {MAX_WALLS:,} walls at most; erase one first"))
            continue
        stroke = (*drop.start, *drop.end, WALL_WIDTH)
        _spawn_wall(world, stroke)
        history.edits.append(Edit(stroke, erased=False))
        world.run(make_room)


def stretch_wall(
    sketches: Query[Entity, Sketch], actions: Actions, gestures: Gestures, world: World
) -> None:
    """Show the wall that letting go would make, until then or until it is cancelled."""
    if actions.pressed("cancel"):
        gestures.cancel()
    for entity, _ in sketches:
        world.despawn(entity)
    if drag := gestures.drag():
        world.spawn(Sketch(), Line(*drag.start, *drag.end, PURPLE, WALL_WIDTH))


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
        history.edits.append(Edit(stroke_of(wall), erased=True))
        world.despawn(entity)


def undo(walls: Query[Entity, Wall], actions: Actions, history: History, world: World) -> None:
    """Take back the latest edit."""
    if not actions.repeated("undo") or not history.edits:
        return
    edit = history.edits.pop()
    if edit.erased:
        _spawn_wall(world, edit.wall)
        world.run(make_room)
    elif alike := [entity for entity, wall in walls if stroke_of(wall) == edit.wall]:
        world.despawn(alike[-1])


def _spawn_wall(world: World, stroke: Stroke) -> None:
    x1, y1, x2, y2, width = stroke
    world.spawn(Wall(*stroke), Line(x1, y1, x2, y2, PURPLE, width or 1))
