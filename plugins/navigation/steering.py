"""The system that sets the `Velocity` of each entity with a `Navigate`.

Each entity heads straight for a waypoint, which is part of the world's state. Choosing one is the
costly step, so the entities take turns to do it, unless something has happened that cannot wait.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan
from typing import Any, NamedTuple

import numpy as np

from engine import AutoResource, Batch, EngineError, Entity, Time, Without, World
from plugins.collision import Collider, Solid
from plugins.movement import Transform, Velocity
from plugins.navigation.components import Navigate, check_speed, target_point
from plugins.navigation.detours import find_detours
from plugins.navigation.obstacles import Floats, Ints
from plugins.navigation.roadmap import Roadmaps
from plugins.navigation.search import GOAL
from plugins.navigation.separation import keep_apart

_REPLAN_SECONDS = 0.25
_JUMP = 16  # pixels; a target that moves farther in one tick is treated as a new target
_IN_SIGHT = -2  # in `Navigate._corner`: the way to the target itself is clear


@dataclass
class SolidPoses(AutoResource):
    """Where each solid was in the previous tick."""

    __state__ = None

    poses: tuple[tuple[Entity, float, float, float], ...] = ()

    def update(self, world: World) -> tuple[Entity, ...]:
        """Note where they are now, and return those that have moved."""
        before = {pose[0]: pose for pose in self.poses}
        solids = world.query(Entity, Solid, Transform)
        self.poses = tuple((entity, at.x, at.y, at.angle) for entity, _, at in solids)
        return tuple(pose[0] for pose in self.poses if before.get(pose[0], pose) != pose)


class _Agents(NamedTuple):
    """One item for each navigating entity."""

    rows: Ints
    entities: Ints
    x: Floats
    y: Floats
    radius: Floats
    crowd: Ints
    """A number that is equal for those with the same target."""
    target: Ints
    """The target's entity, or 0 for a point."""
    target_x: Floats
    """NaN if the target is gone."""
    target_y: Floats


def navigate(
    moving: Batch[Navigate, Transform, Velocity],
    unequipped: Batch[Navigate, Without[Velocity]],
    time: Time,
    world: World,
) -> None:
    """Set each navigating entity's `Velocity` for this tick, and give it one if it has none."""
    for entity in sorted(unequipped.entities.tolist()):
        if not world.has(entity, Transform):
            raise EngineError(
                f"entity {entity} has a Navigate but no Transform; spawn it with Transform(x, y)"
            )
        world.add(entity, Velocity())
    if not len(moving):
        return
    plans, _, velocity = moving
    agents, span = _gather(moving, world), moving.span
    step = plans.speed.whole[span] * time.dt
    if not 0 <= step.min() <= step.max() < np.inf:
        for speed in plans.speed:
            check_speed(speed)

    roadmaps = world.resource(Roadmaps)
    roadmaps.expect(2 * len(step))
    roadmaps.refresh()
    in_motion = world.resource(SolidPoses).update(world)
    due = _due(agents, plans, span, step, roadmaps.layout(in_motion).checksum, time)
    if len(due):
        _plan(_Agents._make(field[due] for field in agents), plans, roadmaps, in_motion)
    # Without a collider to stop it at a wall, an entity keeps to the line that was checked.
    follows = (plans._corner.whole[span] == _IN_SIGHT) & (agents.radius > 0)
    dx = np.where(follows, agents.target_x, plans._way_x.whole[span]) - agents.x
    dy = np.where(follows, agents.target_y, plans._way_y.whole[span]) - agents.y
    lost = np.isnan(dx + agents.target_x)
    dx[lost] = dy[lost] = 0
    to_go = np.sqrt(dx * dx + dy * dy) + plans._beyond.whole[span]
    dx, dy = _limited(dx, dy, step)

    sized = np.flatnonzero(agents.radius) if not agents.radius.all() else slice(None)
    if len(agents.radius[sized]) > 1:
        fields: tuple[Any, ...] = (
            agents.x,
            agents.y,
            dx,
            dy,
            step,
            agents.radius,
            agents.crowd,
            to_go,
        )
        moves = keep_apart(*(field[sized] for field in fields))
        dx[sized], dy[sized] = _limited(*moves, step[sized])
    velocity.x, velocity.y = dx / time.dt, dy / time.dt


def _limited(dx: Floats, dy: Floats, limit: Floats) -> tuple[Floats, Floats]:
    share = limit / np.maximum(np.sqrt(dx * dx + dy * dy), limit + 1e-300)
    return dx * share, dy * share


def _gather(moving: Batch[Navigate, Transform, Velocity], world: World) -> _Agents:
    plans, at, _ = moving
    span, colliders = moving.span, world.batch(Collider, Navigate, Transform, Velocity)
    shape, radius = colliders[Collider], np.zeros(moving.rows[-1] + 1)
    if len(colliders):  # a box slides round any corner that the circle of its longer side clears
        circle, width, height = (
            column.whole[colliders.span] for column in (shape.radius, shape.width, shape.height)
        )
        radius[colliders.span] = np.maximum(circle, np.maximum(width, height) / 2)
    crowd = plans.target.whole[span]
    targets = np.zeros(len(plans.target.values), np.int64)
    places = np.zeros((2, len(targets)))
    for code in np.flatnonzero(np.bincount(crowd)).tolist():
        targets[code], places[:, code] = _locate(plans.target.values[code], world)
    x, y = np.array(at.x), np.array(at.y)
    target = targets[crowd], places[0][crowd], places[1][crowd]
    return _Agents(moving.rows, moving.entities, x, y, radius[span], crowd, *target)


def _locate(target: Any, world: World) -> tuple[int, tuple[float, float]]:
    if not isinstance(target, int | np.integer):
        return 0, target_point(target)
    entity = int(target)
    if not world.alive(entity):
        return entity, (nan, nan)
    if not world.has(entity, Transform):
        raise EngineError(
            f"entity {entity} is the target of a Navigate but has no Transform; "
            "give it one, or choose another target"
        )
    at = world.get(entity, Transform)
    return entity, (at.x, at.y)


def _due(
    agents: _Agents, plans: Any, span: slice | Ints, step: Floats, walls: int, time: Time
) -> Ints:
    """Note where the targets are, and list the entities that must choose a waypoint now."""
    period = max(round(_REPLAN_SECONDS / time.dt), 1)
    x, y = agents.target_x, agents.target_y
    moved = abs(x - plans._seen_x.whole[span]) + abs(y - plans._seen_y.whole[span])
    jumped = ~(moved <= _JUMP)
    plans._seen_x.whole[span], plans._seen_y.whole[span] = x, y
    # All who follow one target take its position in the same tick, so that they share a search.
    resampled = np.flatnonzero(jumped | (agents.target % period == time.tick % period))
    rows = agents.rows[resampled]
    plans._goal_x.whole[rows], plans._goal_y.whole[rows] = x[resampled], y[resampled]

    dx, dy = plans._way_x.whole[span] - agents.x, plans._way_y.whole[span] - agents.y
    due = dx * dx + dy * dy <= step * step
    due |= jumped | (plans._walls.whole[span] != walls)
    due |= agents.entities % period == time.tick % period
    plans._walls.whole[span] = walls
    return np.flatnonzero(due & ~np.isnan(x))


def _plan(agents: _Agents, plans: Any, roadmaps: Roadmaps, in_motion: tuple[Entity, ...]) -> None:
    """Choose a waypoint for each of the agents."""
    places = np.column_stack((agents.x, agents.y))
    ways = np.column_stack((agents.target_x, agents.target_y, np.zeros(len(places))))
    corners = np.full(len(places), _IN_SIGHT)
    # Neither its own walls nor its target's are in an entity's way.
    ignored = [
        np.array([roadmaps.has_walls(each) for each in column.tolist()]) * column
        for column in (agents.entities, agents.target)
    ]
    for (radius, *owners), group in _groups(agents.radius, *ignored):
        ignoring = tuple(filter(None, owners))
        if roadmap := roadmaps.roadmap(radius, ignoring + in_motion):
            hidden = group[~roadmap.are_clear(places[group], ways[group, :2], lenient=True)]
            rows = agents.rows[hidden]
            for (x, y), part in _groups(plans._goal_x.whole[rows], plans._goal_y.whole[rows]):
                chosen = np.maximum(plans._corner.whole[rows[part]], GOAL)
                ways[hidden[part]] = roadmap.waypoints(places[hidden[part]], chosen, (x, y))
                corners[hidden[part]] = chosen
        if in_motion:
            going = group[~np.isnan(ways[group, 0])]
            blocked, detours = find_detours(
                roadmaps, in_motion, ignoring, radius, places[going], ways[going]
            )
            ways[going[blocked]] = detours
            corners[going[blocked]] = np.maximum(corners[going[blocked]], GOAL)
    plans._corner.whole[agents.rows] = corners
    for column, values in zip((plans._way_x, plans._way_y, plans._beyond), ways.T, strict=True):
        column.whole[agents.rows] = values


def _groups(*columns: Floats | Ints) -> Iterator[tuple[tuple[Any, ...], Ints]]:
    """Each distinct row of the columns, with the positions at which it occurs."""
    if len(columns[0]) and all(column.min() == column.max() for column in columns):
        return iter([(tuple(column[0].item() for column in columns), np.arange(len(columns[0])))])
    positions: dict[tuple[Any, ...], list[int]] = {}
    for position, key in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        positions.setdefault(key, []).append(position)
    return ((key, np.array(each)) for key, each in positions.items())
