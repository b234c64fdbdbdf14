"""Walls, colliders and velocities drawn over the scene, and finding what a click is on."""

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from engine import Canvas, Entity, World
from plugins.collision import Collider, Wall, closest_point
from plugins.movement import Transform, Velocity, drawn
from plugins.physics import Body
from plugins.render import Pen

WALL, COLLIDER, VELOCITY, SELECTED = (0, 190, 255), (0, 220, 90), (255, 130, 0), (255, 215, 0)

_AHEAD = 0.25
"""A velocity is drawn as the way that it covers in this many seconds."""
_REACH = 30
"""Screen pixels by which a click may miss."""
_MOST = 2000
"""Shapes of each kind in a frame, so that the inspector stays usable in a swarm."""
_FAR = 1e5
"""Screen pixels. pygame takes time in proportion to a shape's size, on the screen or off it."""


def draw_bodies(frame: pygame.Surface, world: World) -> None:
    """Outline each wall, collider and body, and draw each velocity as a line."""
    view, canvas = world.resource(Pen), world.resource(Canvas)
    (wall,) = world.batch(Wall)
    ends = (np.array(column) for column in (wall.x1, wall.y1, wall.x2, wall.y2))
    _lines(frame, view, WALL, *ends)

    for kind in (Collider, Body):
        round_ones = world.batch(Transform, kind)
        x, y = view.to_screen(*drawn(round_ones, canvas)[:2])
        radius = np.array(round_ones[kind].radius) * view.zoom
        for index in _on_screen(frame, x - radius, y - radius, x + radius, y + radius):
            if radius[index] < _FAR:
                pygame.draw.circle(frame, COLLIDER, (x[index], y[index]), max(radius[index], 1), 1)
    _lines(frame, view, COLLIDER, *_edges_of_bodies(world))

    movers = world.batch(Transform, Velocity)
    x, y, _ = drawn(movers, canvas)
    velocity = movers[Velocity]
    _lines(frame, view, VELOCITY, x, y, x + velocity.x * _AHEAD, y + velocity.y * _AHEAD)


def mark(frame: pygame.Surface, world: World, entity: Entity) -> None:
    """Show where an entity is, if it is anywhere."""
    view = world.resource(Pen)
    if world.has(entity, Wall):
        wall = world.get(entity, Wall)
        ends = np.array([[wall.x1], [wall.y1], [wall.x2], [wall.y2]])
        _lines(frame, view, SELECTED, *ends, width=3)
    elif world.has(entity, Transform):
        at = world.get(entity, Transform)
        centre = view.to_screen(at.x, at.y)
        if frame.get_rect().collidepoint(np.nan_to_num(centre, nan=-1).clip(-1, _FAR).tolist()):
            pygame.draw.circle(frame, SELECTED, centre, 8, 2)


def entities_at(world: World, point: tuple[float, float]) -> list[Entity]:
    """The entities near a point of the screen, the nearest first."""
    view = world.resource(Pen)
    x, y = view.to_world(*point)
    gaps: dict[Entity, float] = {}
    for entity, at in world.query(Entity, Transform):
        radius = world.get(entity, Collider).radius if world.has(entity, Collider) else 0
        gaps[entity] = np.hypot(at.x - x, at.y - y) - radius
    for entity, wall in world.query(Entity, Wall):
        near_x, near_y = closest_point(x, y, wall)
        gaps[entity] = np.hypot(near_x - x, near_y - y) - wall.width / 2
    return sorted((e for e, gap in gaps.items() if gap * view.zoom <= _REACH), key=gaps.__getitem__)


def _edges_of_bodies(world: World) -> list[NDArray[np.float64]]:
    """The x1, y1, x2 and y2 of each side of each rigid polygon."""
    bodies = world.batch(Transform, Body)
    x, y, angle = drawn(bodies, world.resource(Canvas))
    codes = bodies[Body].points
    sides = [
        (index, complex(*points[corner - 1]), complex(*points[corner]))
        for index, points in enumerate(codes.values[code] for code in codes)
        for corner in range(len(points))
    ]
    owner, *ends = np.array(sides, complex).reshape(-1, 3).T
    rows = owner.real.astype(int)
    start, end = (x + 1j * y)[rows] + np.exp(1j * np.radians(angle[rows])) * np.array(ends)
    return [start.real, start.imag, end.real, end.imag]


def _lines(
    frame: pygame.Surface,
    view: Pen,
    color: tuple[int, int, int],
    *ends: NDArray[np.float64],
    width: int = 1,
) -> None:
    (x1, y1), (x2, y2) = view.to_screen(*ends[:2]), view.to_screen(*ends[2:])
    box = np.minimum(x1, x2), np.minimum(y1, y2), np.maximum(x1, x2), np.maximum(y1, y2)
    for index in _on_screen(frame, *box):
        line = np.array([x1[index], y1[index], x2[index], y2[index]]).clip(-1e9, 1e9).tolist()
        if inside := frame.get_rect().clipline(line):
            pygame.draw.line(frame, color, *inside, width)


def _on_screen(frame: pygame.Surface, *box: ArrayLike) -> list[int]:
    """Which of these (left, top, right, bottom) boxes show. One with a NaN does not."""
    left, top, right, bottom = map(np.asarray, box)
    shows = (right >= 0) & (bottom >= 0) & (left <= frame.width) & (top <= frame.height)
    indices: list[int] = shows.nonzero()[0][:_MOST].tolist()
    return indices
