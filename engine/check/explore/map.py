"""A picture of where the player got to, over the level.

The engine knows no plugin, so walls, tile maps and the camera are recognised by their fields.
"""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from zlib import crc32

from engine.check.explore.archive import Cell
from engine.check.explore.avatar import Point, position
from engine.check.explore.session import Session
from engine.ecs.world import World
from engine.resources.window import Window

if TYPE_CHECKING:
    from pygame import Surface

_WALL_FIELDS = ("x1", "y1", "x2", "y2")
_WALLS_COMPARED = 40
_WIDTH, _MOST_HEIGHT, _GAP, _MARGIN = 1600, 900, 8, 24
_MOST_PANELS = 6
_MARK, _RIM, _DIMMED = "magenta", "white", (150, 150, 150)
"""Marks have a rim, and the level is grey and dim, so that they show on any colours."""


@dataclass
class _Level:
    first: Cell
    step: float
    visited: dict[tuple[int, int], Point] = field(default_factory=dict)


class LevelMap:
    """The places that were reached, by level."""

    def __init__(self) -> None:
        self._levels: dict[int, _Level] = {}

    def mark(self, level: int, at: Point, step: float, cell: Cell) -> None:
        known = self._levels.setdefault(level, _Level(cell, step))
        known.visited.setdefault((int(at[0] // known.step), int(at[1] // known.step)), at)

    def png(self, session: Session) -> bytes | None:
        """One panel for each level, or None if nothing that the keys move was found."""
        import pygame

        largest = sorted(self._levels.values(), key=lambda level: -len(level.visited))
        # A level that differs by a wall that was drawn in passing is not worth a panel.
        shown = [each for each in largest if len(each.visited) * 8 >= len(largest[0].visited)]
        shown = sorted(shown[:_MOST_PANELS], key=lambda level: level.first.tick)
        if not (panels := [_panel(level, session) for level in shown]):
            return None
        height = sum(panel.height + _GAP for panel in panels) - _GAP
        picture, top = pygame.Surface((max(panel.width for panel in panels), height)), 0
        picture.fill(_RIM)  # between the panels
        for panel in panels:
            top = picture.blit(panel, (0, top)).bottom + _GAP
        pygame.image.save(picture, file := io.BytesIO(), "map.png")
        return file.getvalue()


def fingerprint(world: World) -> int:
    """A number that tells one level from another, by its map files and its first walls."""
    parts: list[object] = []
    for kind, holders in world.data.store.context.holders.items():
        names = getattr(kind, "__dataclass_fields__", ())
        if wanted := ("file",) if "file" in names else _WALL_FIELDS if "x2" in names else ():
            first = (world.data.entities[e][kind] for e in sorted(holders)[:_WALLS_COMPARED])
            parts += [[getattr(each, name, None) for name in wanted] for each in first]
    return crc32("".join(sorted(map(str, parts))).encode(errors="replace"))


def _panel(level: _Level, session: Session) -> Surface:
    import pygame

    session.go_to(level.first)
    world = session.app.world
    resources = world.data.resources.by_kind
    camera = next((each for kind, each in resources.items() if kind.__name__ == "Camera"), None)
    left, top, zoom = (0.0, 0.0, 1.0) if camera is None else _show_all(world, camera, level)
    picture = pygame.transform.grayscale(session.app.screenshot())
    picture.fill(_DIMMED, special_flags=pygame.BLEND_RGB_MULT)
    radius = min(max(0.3 * level.step * zoom, 3), 8)
    for color, size in ((_RIM, radius + 1), (_MARK, radius)):
        for x, y in level.visited.values():
            pygame.draw.circle(picture, color, ((x - left) * zoom, (y - top) * zoom), size)
    return picture


def _show_all(world: World, camera: Any, level: _Level) -> tuple[float, float, float]:
    """Fit the window and the camera to the level. Returns its top left corner and the zoom."""
    xs, ys = zip(*level.visited.values(), *_landmarks(world, camera), strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    width, height = max(xs) + _MARGIN - left, max(ys) + _MARGIN - top
    zoom = min(_WIDTH / width, _MOST_HEIGHT / height, 3)
    window = world.resource(Window)
    window.width, window.height = math.ceil(width * zoom), math.ceil(height * zoom)
    window.pixel_art = False
    world.insert(type(camera)(left + width / 2, top + height / 2, zoom=zoom))
    return left, top, zoom


def _landmarks(world: World, camera: Any) -> Iterator[Point]:
    if isinstance(bounds := camera.bounds, tuple) and all(map(math.isfinite, bounds)):
        yield from (bounds[:2], bounds[2:])
    for entity, own in world.data.entities.items():
        if (at := position(world, entity)) is not None:
            yield at
        for wall in (each for kind, each in own.items() if kind.__name__ == "Wall"):
            if hasattr(wall, "x2"):
                yield from ((wall.x1, wall.y1), (wall.x2, wall.y2))
