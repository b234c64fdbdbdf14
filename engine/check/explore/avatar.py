"""Finding what the player controls and which keys matter, by trying each key from a snapshot."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise
from typing import Any, NamedTuple

from engine.ecs.world import World
from engine.resources.keys import PAD_AXES, keys_meant_by
from engine.runtime.sources import is_built_in
from engine.runtime.state import is_listed

Point = tuple[float, float]
Keys = tuple[str, ...]

PROBE_TICKS = 8
_MOST_WATCHED = 300
"""Entities whose positions a probe compares. Those of the rarest kinds come first."""
_MOST_MOVERS = 8
_CELL = 0.75
_VELOCITIES = ("Velocity", "Gravity")


class Likeness(NamedTuple):
    """How to know an entity again, by the classes of its components."""

    kinds: frozenset[type]
    rarest: list[type]
    """It must still have one of these, or an enemy that is built like it would pass for it."""


class Outcome(NamedTuple):
    """What holding some keys for `PROBE_TICKS` led to."""

    checksum: int
    paths: dict[Any, list[Point | None]]
    """The position of each watched entity or resource, after each tick."""


@dataclass
class Controls:
    """What is known of the keys while the game is in one combination of states."""

    avatar: Any = None
    """The `Likeness` of the entity that the keys move, or the class of such a resource."""
    step: float = 0
    """The size of a cell, from how far it goes in `PROBE_TICKS`."""
    movers: dict[str, Point] = field(default_factory=dict)
    """One key for each way of moving it, with the direction."""
    commands: list[str] = field(default_factory=list)
    """One key for each other effect."""
    synonyms: set[str] = field(default_factory=set)
    """Keys that move it just as another does."""
    idle: list[str] = field(default_factory=list)
    """Keys that have done nothing so far."""
    gravity: float = 0
    """How much faster it falls each tick, if a key makes it jump."""
    lag: int = 0
    """The most ticks for which a move that is held leaves it still, as between steps on a grid."""
    turns: int = 0
    """How often the search has worked in these states."""

    def moves(self) -> Iterator[Keys]:
        """Each moving key alone, and with each other one that is not its opposite."""
        yield from ((key,) for key in self.movers)
        for (one, a), (two, b) in combinations(self.movers.items(), 2):
            if a[0] * b[0] + a[1] * b[1] > -0.7 * _length(a) * _length(b):
                yield one, two

    def jumps(self, key: str) -> bool:
        x, y = self.movers.get(key, (0, 0))
        return bool(self.gravity) and y < -abs(x)

    def needing_a_press(self, keys: Keys) -> Keys:
        """Those of the keys that may do nothing if they are merely still held."""
        return tuple(key for key in keys if self.lag or key not in self.movers or self.jumps(key))

    def square(self, at: Point) -> tuple[int, int]:
        """The column and row of the cell that holds a point."""
        return int(at[0] // self.step), int(at[1] // self.step)

    def ahead(self, at: Point, keys: Keys, cells: int) -> Point:
        """Where a move aims, so many cells away. A jump to one side comes down again."""
        shifts = [self.movers[key] for key in keys]
        x, y = (sum(shift[axis] / _length(shift) for shift in shifts) for axis in (0, 1))
        if self.gravity and abs(x) > 0.5 and y < -0.5:
            x, y = 1.5 * x, 0
        return at[0] + x * cells * self.step, at[1] + y * cells * self.step

    def is_airborne(self, first: float, second: float, third: float) -> bool:
        """From its last three heights: it is pulled down, or is faster than on any slope."""
        if not self.gravity:
            return False
        pulled = third - 2 * second + first > self.gravity / 2
        return pulled or abs(third - second) > self.step / (_CELL * PROBE_TICKS)

    def learn(
        self, world: World, keys: list[str], owners: list[Any], probe: Callable[[Keys], Outcome]
    ) -> None:
        """Try the keys that are not yet understood. `probe` starts each from the same moment."""
        # What looked like a command may have been a move that was blocked.
        unknown = [key for key in keys if key not in self.movers and key not in self.synonyms]
        if not unknown:
            return
        looks = {owner: _describe(world, owner) for owner in owners}
        still = probe(())
        tried = {key: probe((key,)) for key in (*self.movers, *unknown)}
        same = [key for key in unknown if tried[key].checksum == still.checksum]
        self.idle = [key for key in same if key not in self.commands]
        self.commands = [key for key in same if key in self.commands]
        active = [key for key in unknown if key not in same]
        owner = owners[0] if self.avatar is not None and len(owners) == 1 else None
        if owner is None:
            owner = _most_moved(still, [tried[key] for key in tried if key not in same])
            self.avatar = looks.get(owner, self.avatar)
        rest = still.paths.get(owner, [None])
        paths = {key: each.paths.get(owner, [None]) for key, each in tried.items()}
        shifts = {key: self._move(path, rest) for key, path in paths.items()}
        for key, shift in list(self.movers.items()):  # a wall may have cut it short before
            if _shift(paths[key][:2], rest[:2]) and self._move(paths[key][:2], rest[:2]) is None:
                self.commands.append(key)  # a restart, which near the start looked like a move
                del self.movers[key]
            elif _length(shifts[key] or (0, 0)) > 1.5 * _length(shift):
                self.movers[key] = shifts[key] or shift
        for key in active:
            self._classify(key, tried, owner, shifts[key])
        self.step = _CELL * max(map(_length, self.movers.values()), default=self.step / _CELL)
        self.lag = max([self.lag, *(_lag(paths[key]) for key in active if key in self.movers)])
        rising = [key for key, shift in self.movers.items() if shift[1] < -abs(shift[0])]
        self.gravity = self.gravity or max((_gravity(paths[key]) for key in rising), default=0)

    def _move(self, path: list[Point | None], rest: list[Point | None]) -> Point | None:
        """None for a leap that is far longer than any known move, as on a restart or a death."""
        for points in (path, rest):
            known = [point for point in (rest[0], *points) if point is not None]
            if any(0 < 2 * self.step < math.dist(*pair) for pair in pairwise(known)):
                return None
        return _shift(path, rest)

    def _classify(
        self, key: str, tried: dict[str, Outcome], owner: Any, shift: Point | None
    ) -> None:
        if shift is not None:
            same = (tried[other].paths[owner] == tried[key].paths[owner] for other in self.movers)
            if len(self.movers) == _MOST_MOVERS or any(same):
                self.synonyms.add(key)
            else:
                self.movers[key] = shift
        elif all(tried[other].checksum != tried[key].checksum for other in self.commands):
            self.commands.append(key)


def keys_for(names: Iterable[str]) -> list[str]:
    """A key for each name that is no stick or mouse button. The more usual keys come first."""
    usable = (name for name in names if name not in PAD_AXES and "mouse_" not in name)
    usual = ("left", "right", "up", "down", "space")
    keys = {keys_meant_by(name)[0] for name in usable}
    return sorted(keys, key=lambda key: (key.startswith("pad_"), key not in usual, key))


def find_avatar(world: World, avatar: Any) -> Any:
    """The entity, or the resource's class, that `Controls.avatar` describes; None if it is gone.

    After a death or a new level it is another entity, and it may have gained or lost a component.
    """
    if avatar is None or isinstance(avatar, type):
        return avatar
    holders, entities = world.data.store.context.holders, world.data.entities
    marked = sorted({entity for kind in avatar.rarest for entity in holders.get(kind, ())})
    changes = {entity: len(entities[entity].keys() ^ avatar.kinds) for entity in marked}
    best = min(changes, key=changes.__getitem__, default=None)
    return best if best is not None and changes[best] <= len(avatar.kinds) // 3 else None


def watched(world: World) -> list[Any]:
    """The entities, and the classes of the game's resources, that could be the avatar."""
    entities, resources = world.data.entities, world.data.resources.by_kind
    archetypes = Counter(map(tuple, entities.values()))
    rarest = sorted(entities, key=lambda entity: archetypes[tuple(entities[entity])])
    own = [kind for kind in resources if is_listed(kind) and not is_built_in(kind)]
    return [each for each in (*rarest[:_MOST_WATCHED], *own) if position(world, each) is not None]


def position(world: World, owner: Any) -> Point | None:
    """Where an entity or a resource is, by the first of its parts that has a place."""
    data = world.data
    if isinstance(owner, type):
        return _place_of(data.resources.by_kind.get(owner))
    parts = data.entities.get(owner, {})
    for kind in sorted(parts, key=lambda kind: kind.__name__ != "Transform"):
        if kind.__name__ not in _VELOCITIES and (point := _place_of(parts[kind])) is not None:
            return point
    return None


def _place_of(part: Any) -> Point | None:
    for name in ("position", "pos"):
        part = getattr(part, name, part)
    try:
        x, y = part if type(part) is tuple else (part.x, part.y)
        return (float(x), float(y)) if math.isfinite(x + y) else None
    except (AttributeError, TypeError, ValueError):
        return None


def _describe(world: World, owner: Any) -> Any:
    if isinstance(owner, type):
        return owner
    holders = world.data.store.context.holders
    counts = {kind: len(holders[kind]) for kind in world.data.entities[owner]}
    least = min(counts.values())
    return Likeness(frozenset(counts), [kind for kind in counts if counts[kind] == least])


def _most_moved(still: Outcome, outcomes: list[Outcome]) -> Any:
    """What the most keys send in different directions; of equals, what responds first."""

    def score(owner: Any) -> tuple[int, int]:
        rest, paths = still.paths[owner], [each.paths[owner] for each in outcomes]
        moved = [path for path in paths if _shift(path, rest)]
        delays = (next(n for n, at in enumerate(path) if at != rest[n]) for path in moved)
        return len(set(map(tuple, moved))), -min(delays, default=0)

    scores = {owner: score(owner) for owner in still.paths}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best][0] else None


def _length(shift: Point) -> float:
    return math.hypot(*shift)


def _shift(path: list[Point | None], rest: list[Point | None]) -> Point | None:
    """How far a key takes something from where it would have been, unless it removes it.

    For what is still gathering speed, that is how far it would go at its last speed.
    """
    ends = [
        (at[0] - usual[0], at[1] - usual[1])
        for at, usual in zip(path[-3:], rest[-3:], strict=False)
        if at is not None and usual is not None
    ]
    if len(ends) < len(path[-3:]) or not (length := _length(ends[-1])):
        return None
    speed = min((_length(b) - _length(a) for a, b in pairwise(ends)), default=0)
    scale = max(speed * len(path) / length, 1)
    return ends[-1][0] * scale, ends[-1][1] * scale


def _lag(path: list[Point | None]) -> int:
    stills = (list(run) for _, run in groupby(path))
    return max(map(len, stills)) - 1


def _gravity(path: list[Point | None]) -> float:
    """The steady loss of speed of something that rises, as in a jump; else 0."""
    speeds = [b[1] - a[1] for a, b in pairwise(path[-5:]) if a and b]
    gains = [b - a for a, b in pairwise(speeds)]
    steady = len(gains) == 3 and 0 < 0.8 * max(gains) < min(gains)
    return min(gains) if steady and speeds[0] < 0 and min(gains) > 1e-6 else 0
