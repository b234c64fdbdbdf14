"""Walls, colliders and velocities drawn over the scene, and finding what a click is on."""

import sys
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from engine import Canvas, Entity, World
from plugins.movement import Transform, Velocity, drawn
from plugins.render import Pen

WALL, COLLIDER, VELOCITY, SELECTED = (0, 190, 255), (0, 220, 90), (255, 130, 0), (255, 215, 0)

Segments = NDArray[np.float64]
"""A row of x1, y1, x2 and y2 for each."""

_AHEAD = 0.25
"""A velocity is drawn as the distance that it covers in this many seconds."""
_REACH = 30
"""Screen pixels by which a click may miss."""
_MOST = 2000
"""Shapes of each kind in a frame, so that the inspector stays usable in a swarm."""
_FAR = 1e5
"""Screen pixels. pygame takes time in proportion to a shape's size, on the screen or off it."""


def draw_bodies(frame: pygame.Surface, world: World) -> None:
    """Outline each wall, collider and body, and draw each velocity as a line."""
    view = world.resource(Pen)
    if collision := _loaded("collision"):
        _lines(frame, view, WALL, collision.wall_segments(world).ends)
        _circles(frame, world, collision.Collider)
        _lines(frame, view, COLLIDER, _edges_of_boxes(world, collision.Collider))
    if physics := _loaded("physics"):
        _circles(frame, world, physics.Body)
        _lines(frame, view, COLLIDER, _edges_of_bodies(world, physics.Body))

    movers = world.batch(Transform, Velocity)
    x, y, _ = drawn(movers, world.resource(Canvas))
    ahead = x + movers[Velocity].x * _AHEAD, y + movers[Velocity].y * _AHEAD
    _lines(frame, view, VELOCITY, np.column_stack([x, y, *ahead]))


def mark(frame: pygame.Surface, world: World, entity: Entity) -> None:
    """Highlight an entity's walls and its position."""
    view = world.resource(Pen)
    if collision := _loaded("collision"):
        walls = collision.wall_segments(world)
        _lines(frame, view, SELECTED, walls.ends[walls.owners == entity], width=3)
    if world.has(entity, Transform):
        at = world.get(entity, Transform)
        centre = view.to_screen(at.x, at.y)
        if frame.get_rect().collidepoint(np.nan_to_num(centre, nan=-1).clip(-1, _FAR).tolist()):
            pygame.draw.circle(frame, SELECTED, centre, 8, 2)


def entities_at(world: World, point: tuple[float, float]) -> list[Entity]:
    """The entities near a point of the screen, the nearest first."""
    view, collision = world.resource(Pen), _loaded("collision")
    (x, y), reach = view.to_world(*point), _REACH / view.zoom
    gaps: dict[Entity, float] = {}
    for entity, at in world.query(Entity, Transform):
        across, down, radius = abs(at.x - x), abs(at.y - y), 0
        if collision and world.has(entity, collision.Collider):
            collider = world.get(entity, collision.Collider)
            across, down = max(across - collider.width / 2, 0), max(down - collider.height / 2, 0)
            radius = collider.radius
        gaps[entity] = np.hypot(across, down) - radius
    if collision:
        walls = collision.wall_segments(world)
        distances = _distances(walls.ends, complex(x, y)) - walls.widths / 2
        for index in (distances <= reach).nonzero()[0]:
            owner = int(walls.owners[index])
            gaps[owner] = min(distances[index], gaps.get(owner, np.inf))
    return sorted((entity for entity, gap in gaps.items() if gap <= reach), key=gaps.__getitem__)


def _loaded(plugin: str) -> Any:
    """A plugin that the game has imported, or None. A built game does not hold the others."""
    return sys.modules.get(f"plugins.{plugin}")


def _distances(segments: Segments, point: complex) -> NDArray[np.float64]:
    start, end = np.ascontiguousarray(segments).view(complex).T
    run = end - start
    along = ((point - start) * run.conj()).real / np.maximum(abs(run) ** 2, 1e-12)
    distances: NDArray[np.float64] = abs(start + along.clip(0, 1) * run - point)
    return distances


def _circles(frame: pygame.Surface, world: World, kind: type) -> None:
    view, batch = world.resource(Pen), world.batch(Transform, kind)
    x, y = view.to_screen(*drawn(batch, world.resource(Canvas))[:2])
    radius = np.array(batch[kind].radius) * view.zoom
    for index in _on_screen(frame, x - radius, y - radius, x + radius, y + radius):
        if radius[index] < _FAR:
            pygame.draw.circle(frame, COLLIDER, (x[index], y[index]), max(radius[index], 1), 1)


def _edges_of_boxes(world: World, kind: type) -> Segments:
    batch = world.batch(Transform, kind)
    x, y, _ = drawn(batch, world.resource(Canvas))
    half = np.column_stack([batch[kind].width, batch[kind].height] * 2) / 2
    signs = np.array([(-1, -1, 1, -1), (1, -1, 1, 1), (1, 1, -1, 1), (-1, 1, -1, -1)])
    edges: Segments = np.column_stack([x, y, x, y])[:, None] + half[:, None] * signs
    return edges.compress(half[:, 0] > 0, axis=0).reshape(-1, 4)


def _edges_of_bodies(world: World, kind: type) -> Segments:
    bodies = world.batch(Transform, kind)
    x, y, angle = drawn(bodies, world.resource(Canvas))
    codes = bodies[kind].points
    sides = [
        (index, complex(*points[corner - 1]), complex(*points[corner]))
        for index, points in enumerate(codes.values[code] for code in codes)
        for corner in range(len(points))
    ]
    owner, *ends = np.array(sides, complex).reshape(-1, 3).T
    rows = owner.real.astype(int)
    start, end = (x + 1j * y)[rows] + np.exp(1j * np.radians(angle[rows])) * np.array(ends)
    return np.column_stack([start.real, start.imag, end.real, end.imag])


def _lines(
    frame: pygame.Surface, view: Pen, color: tuple[int, int, int], ends: Segments, width: int = 1
) -> None:
    (x1, y1), (x2, y2) = (view.to_screen(ends[:, n], ends[:, n + 1]) for n in (0, 2))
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
