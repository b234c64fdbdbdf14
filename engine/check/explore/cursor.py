"""The present run of a search: where it is, what it has met, and keeping what is new."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from math import dist
from typing import Any

from engine.check.explore.archive import Archive, Cell, Place, Scene
from engine.check.explore.avatar import (
    PROBE_TICKS,
    Controls,
    Keys,
    Outcome,
    Point,
    find_avatar,
    keys_for,
    position,
)
from engine.check.explore.goal import Goal
from engine.check.explore.map import LevelMap, fingerprint
from engine.check.explore.progress import Features
from engine.check.explore.session import Session

_LEAST_TICKS_APART = 3
"""Between two cells of a run, so that a fast avatar costs no snapshot a tick."""
_ENTITIES_A_TICK = 100
"""Snapshots of a large world are slow, so its cells are one more tick apart for each so many."""
_BEFORE_A_FALL, _BEFORE_A_DEATH = 5, 10
"""Ticks back to a brink."""
_VALUES_EVERY = 4
_EXAMINE_EVERY, _EXAMINE_PER_ENTITY = 400, 8
"""Ticks between two of the costly checks, which read every entity."""
_MOST_EXAMINED = 8
_MOST_LEVELS = 12
"""A game that makes levels without end would otherwise always offer new places."""
_SNAPSHOT_ENTITIES = 1_000_000
"""The total of all the snapshots kept, each counted as 300 entities at least."""


class GoalReachedError(Exception):
    """Ends the search, with the session at the tick that reached the goal."""


class Keep(Enum):
    """Which situations of a run become cells, besides those that meet something new."""

    NEW_PLACES = auto()
    NEW_PROGRESS = auto()
    """Also known places that are reached with other progress."""


class Cursor:
    """Goes back to cells and plays on from them, adding to the archive."""

    def __init__(self, session: Session, goal: Goal | None) -> None:
        self.session, self.map = session, LevelMap()
        self.scenes: dict[tuple[Hashable, int], Scene] = {}
        self.archive = Archive(_SNAPSHOT_ENTITIES // max(self._entities(), 300))
        self.discoveries = 0
        """Places on the ground, and cells that met something new."""
        self._coverage, self._goal, self._features = session.coverage, goal, Features()
        self._controls: dict[Hashable, Controls] = {}
        self._novelties: list[Cell] = []
        self._levels: set[int] = set()
        self._keys_read: set[str] = set()
        self._brinks: set[tuple[Place, bool]] = set()
        self._examine_at = self._armed = 0

        # Of the present run:
        self.at: Point | None = None
        self.playing = True
        """False once the game has quit."""
        self.stale = self.still = 0
        """Ticks since the latest new cell, and since the avatar last moved."""
        self.commanding = False
        """Whether the input is other than moves."""
        self._progress = self._features.of_tick(session.app)
        self._level = fingerprint(session.app.world)
        self._avatar: Any = None
        self._heights: deque[float] = deque(maxlen=3)
        self.place = Place(self._scene(None))
        self._keep(novel=True)

    def controls(self, scene: Scene) -> Controls:
        known = self._controls.get(scene.states)
        return known or self._controls.setdefault(scene.states, Controls())

    def go_to(self, cell: Cell) -> None:
        if self._armed | cell.progress != cell.progress:
            self._coverage.rearm()
            self._armed = 0
        session = self.session
        session.go_to(cell)
        if cell.snapshot is None and session.exact:
            cell.snapshot = session.app.snapshot()
            self.archive.keep_snapshot_of(cell)
        self.place, self._progress, self._level = cell.place, cell.progress, cell.place.scene.level
        self.playing, self.stale, self.still, self._avatar = True, 0, 0, None
        self._heights.clear()
        self._find_avatar(self.controls(cell.place.scene))

    def follow(self, policy: Iterator[object], keep: Keep) -> None:
        """Run a tick each time that the policy, which makes the input, yields."""
        apart = _LEAST_TICKS_APART + self._entities() // _ENTITIES_A_TICK
        judged, kept_at, region = (self.place, self._progress), -apart, self.place.region
        walk: list[tuple[Place, Point]] = []
        read = self.session.app.input.local.names_read
        for number, _ in enumerate(policy, 1):
            if self.at is not None and self.place.square and not self.place.airborne:
                walk.append((self.place, self.at))
            features, names, was_at = len(self._features), len(read), self.at
            if not self._step():
                return
            self._observe(values=number % _VALUES_EVERY == 0)
            self.stale += 1
            self.still = self.still + 1 if self.at == was_at else 0
            asked = self._first_asked(list(read)[names:]) if len(read) > names else ()
            place, novel = self.place, len(self._features) > features or bool(asked)
            if walk and (place.airborne or self.at is None):
                self._keep_brink(walk)
                walk.clear()
            if place.region != region:
                region = place.region
                place.scene.new_places.visits[region] += 1
                place.scene.new_progress.visits[region, self._progress] += 1
            if place.square and not place.airborne:
                place.scene.new_places.trodden.add(place.square)
                place.scene.new_progress.trodden.add((place.square, self._progress))
            due = number >= kept_at + apart or self.still or place.scene is not judged[0].scene
            if novel or (due and (place, self._progress) != judged):
                judged = place, self._progress
                revisit = keep is Keep.NEW_PROGRESS and not place.airborne
                if novel or place not in self.archive or (revisit and self.archive.is_new(*judged)):
                    self._keep(novel=novel).asked = asked
                    self.stale, kept_at = 0, number
        session = self.session
        if (self._novelties and not session.exact) or session.ticks_run >= self._examine_at:
            session.examine()
            self._examine_at = (
                session.ticks_run + _EXAMINE_EVERY + _EXAMINE_PER_ENTITY * self._entities()
            )

    def probe(self, cell: Cell, owners: list[Any], keys: Keys) -> Outcome:
        """Hold keys from a cell, and see where these entities and resources go."""
        self.go_to(cell)
        world = self.session.app.world
        paths: dict[Any, list[Point | None]] = {owner: [] for owner in owners}
        self.press(())
        self._step()
        self.press(keys)
        for _ in range(PROBE_TICKS):
            same_states = (
                self.playing and self._step() and self._states() == cell.place.scene.states
            )
            for owner, path in paths.items():
                path.append(position(world, owner) if same_states else None)
        return Outcome(self.session.checksum() if self.playing else -1, paths)

    def press(self, keys: Keys, *, anew: Keys = ()) -> None:
        """Hold just these keys. Those in `anew` are released first if they are down already."""
        feed = self.session.app.input.feed
        for name in sorted(feed.controls_of(0).held):
            if name in anew or name not in keys:
                feed.queue(("release", name))
        for name in keys:
            feed.queue(("press", name))

    def bookmark(self) -> Cell:
        """A cell for the present situation that is not in the archive."""
        self.archive.keep_snapshot_of(cell := self._new_cell())
        return cell

    def examine_novelties(self) -> None:
        """Where something new was met: trace every line of the last ticks, and look closely."""
        session = self.session
        for cell in self._novelties[-_MOST_EXAMINED:] if session.exact else ():
            session.retrace(cell)
            session.examine()
        self._novelties.clear()

    def _step(self) -> bool:
        self.playing = self.session.step()
        if self._goal is not None and self._goal.is_reached(self.session.app):
            raise GoalReachedError
        return self.playing

    def _observe(self, *, values: bool) -> None:
        """Bring the progress and the place up to date after a tick."""
        app, before, avatar, was_at = self.session.app, self._progress, self._avatar, self.at
        lines = self._features.mask(sorted(self._coverage.take_recent()))
        self._armed |= lines
        self._progress |= lines | self._features.of_tick(app)
        if values or self._progress != before:
            data = app.world.data
            own = data.entities.get(avatar, {}).values()
            self._progress |= self._features.of_values((*data.resources.by_kind.values(), *own))
        scene, states = self.place.scene, self._states()
        if states != scene.states:
            self._avatar = None
        controls = self._controls.get(states) or Controls()
        self._find_avatar(controls)
        if self._progress != before or states != scene.states or self._avatar != avatar:
            level = fingerprint(app.world)
            if level in self._levels or len(self._levels) < _MOST_LEVELS:
                self._levels.add(level)
                self._level = level
            previous, scene = scene, self._scene(scene)
            if not scene.cells and states == previous.states and self._stayed(was_at, controls):
                # The walls changed around it, as when a door opens, so new ground comes first.
                scene.new_places.visits = previous.new_places.visits.copy()
        if self.at is None or not controls.step:
            self.place = Place(scene)
        else:
            known = len(self._heights) == self._heights.maxlen
            airborne = controls.is_airborne(*self._heights) if known else self.place.airborne
            self.place = Place(scene, controls.square(self.at), airborne)

    def _stayed(self, was_at: Point | None, controls: Controls) -> bool:
        return self.at is not None and was_at is not None and dist(self.at, was_at) < controls.step

    def _first_asked(self, names: list[str]) -> Keys:
        """Note the names that this tick was the first to read. Returns the keys that are new.

        A game may read a key only where it has a use, as at a door.
        """
        controls = self.controls(self.place.scene)
        keys = [key for key in keys_for(names) if key not in self._keys_read]
        self._keys_read.update(keys)
        if not controls.movers:  # `learn` has yet to try all the keys
            return ()
        controls.idle += [key for key in keys if key not in controls.idle]
        return tuple(keys)

    def _find_avatar(self, controls: Controls) -> None:
        world = self.session.app.world
        self.at = position(world, self._avatar)
        if self.at is None:
            self._avatar = find_avatar(world, controls.avatar)
            self.at = position(world, self._avatar)
            self._heights.clear()
        if self.at is not None:
            self._heights.append(self.at[1])

    def _scene(self, previous: Scene | None) -> Scene:
        key = self._states(), self._level
        detour = previous is not None and (
            previous.detour or (self.commanding and bool(self.controls(previous).movers))
        )
        scene = self.scenes.get(key) or self.scenes.setdefault(key, Scene(*key, detour=detour))
        scene.detour &= detour
        return scene

    def _keep(self, *, novel: bool) -> Cell:
        cell, scene = self._new_cell(), self.place.scene
        if novel or not (cell.place.airborne or cell.place in self.archive):
            self.discoveries += 1
        self.archive.add(cell, novel=novel)
        self._novelties += [cell] if novel else []
        if self.at is not None and (step := self.controls(scene).step):
            self.map.mark(self._level, self.at, step, cell)
        return cell

    def _keep_brink(self, walk: list[tuple[Place, Point]]) -> None:
        """A walk has just ended. If that was no jump, keep the last moment at which to make one."""
        if self.at is not None and self.at[1] <= walk[-1][1][1]:
            return
        back = min(_BEFORE_A_DEATH if self.at is None else _BEFORE_A_FALL, len(walk))
        place, at = walk[-back]
        key = place, at[0] < walk[-1][1][0]
        if back > 1 and key not in self._brinks:
            self._brinks.add(key)
            way = self.session.way_back(back)
            place.scene.cells.append(Cell(place, at, way[1].progress, *way, brink=True))

    def _new_cell(self) -> Cell:
        session = self.session
        snapshot = session.app.snapshot() if session.exact else None
        way = session.tick, session.cell, tuple(session.events)
        cell = Cell(self.place, self.at, self._progress, *way, snapshot)
        session.cell, session.events = cell, []
        return cell

    def _states(self) -> Hashable:
        return tuple(self.session.app.runner.entered.values())

    def _entities(self) -> int:
        return len(self.session.app.world.data.entities)
