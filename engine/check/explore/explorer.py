"""The search: go back to a promising situation, and go on from there.

It follows "First return, then explore" (Ecoffet and others, 2021), with the progress of a
coverage-guided fuzzer as part of each cell. Three strategies share the ticks: trying every move
from new places, the same from known places reached with new progress, and random runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from random import Random
from typing import Any

from engine.check.explore.archive import Archive, Cell, Frontier, Place
from engine.check.explore.avatar import (
    PROBE_TICKS,
    Controls,
    Keys,
    Outcome,
    Point,
    find_avatar,
    position,
    watched,
)
from engine.check.explore.goal import Goal
from engine.check.explore.map import LevelMap, fingerprint
from engine.check.explore.progress import Features
from engine.check.explore.session import Session
from engine.check.fuzzer import InputFuzzer
from engine.resources.keys import PAD_AXES, keys_meant_by
from engine.runtime.checksum import Checksum

Policy = Callable[[], Iterator[object]]
"""Makes the input of a run: a generator that yields before each tick."""

_PATIENCE = 12
"""Ticks for which a move is held without its reaching a new situation."""
_STUCK = 4
"""The same, if the avatar does not move at all."""
_LEAST_TICKS_APART = 3
"""Between two cells of a run, so that a fast avatar costs no snapshot a tick."""
_LONGEST_HOLD = 600
_RANDOM_TICKS = 120
_VALUES_EVERY = 4
_MOST_EXAMINED = 8
_MOST_LEVELS = 12
"""A game that makes levels without end would otherwise always offer new places."""
_SNAPSHOT_ENTITIES = 1_000_000
"""The total of all the snapshots kept, each counted as 300 entities at least."""
_SHARES = {"places": 6, "progress": 2, "random": 2}


class GoalReachedError(Exception):
    """Ends the search, with the session at the tick that reached the goal."""


class Explorer:
    """Call `advance` until the budget is spent. A fault of the game is raised from it."""

    def __init__(self, session: Session, seed: int, goal: Goal | None) -> None:
        self.map = LevelMap()
        self._session, self._coverage, self._goal = session, session.coverage, goal
        self._random, self._fuzzer = Random(f"explorer {seed}"), InputFuzzer(seed)
        self._features = Features()
        self._controls: dict[tuple[Any, ...], Controls] = {}
        self._spent = dict.fromkeys(_SHARES, 0)
        self._novelties: list[Cell] = []
        self._levels: set[int] = set()
        self._examine_at = self._barren_since = 0
        # Of the present run:
        self._progress, self._level, self._armed = 0, 0, 0
        self._avatar: Any = None
        self._at: Point | None = None
        self._was_at: Point | None = None

        entities = max(len(session.app.world.data.entities), 300)
        self.archive = Archive(_SNAPSHOT_ENTITIES // entities)
        self._progress = self._features.of_tick(session.app)
        self._level = fingerprint(session.app.world)
        self._keep(self._place(), first_of_its_kind=True)

    def advance(self) -> None:
        """Do one piece of work, for the strategy that is furthest behind its share."""
        archive, before = self.archive, self._session.ticks_run
        frontiers = {"places": archive.new_places, "progress": archive.new_progress}
        idle = [name for name, frontier in frontiers.items() if not frontier]
        name = min(_SHARES.keys() - idle, key=lambda n: (self._spent[n] / _SHARES[n], n))
        if name == "random":
            self._run_at_random()
        else:
            self._expand(frontiers[name])
        self._examine_novelties()
        self._spent[name] += self._session.ticks_run - before
        for other in idle:  # it saves up no ticks while it has nothing to do
            due = self._spent[name] * _SHARES[other] // _SHARES[name]
            self._spent[other] = max(self._spent[other], due)

    # Strategies

    def _expand(self, frontier: Frontier) -> None:
        cell = frontier.pop()
        if not self.archive.is_current(cell):
            return
        if cell.untried is None:
            cell.untried = self._moves_from(cell)
        known = self.archive.size
        while cell.untried and self.archive.size == known:  # depth first: a new cell goes next
            self._run(cell, partial(self._hold, cell.untried.pop()), hold=True)
        if cell.untried:
            frontier.push(cell, oldest=True)

    def _moves_from(self, cell: Cell) -> list[Keys]:
        """The last is to be tried first."""
        self._go_to(cell)
        controls = self._current_controls()
        controls.expansions += 1
        number = controls.expansions
        if learning := number.bit_count() == 1 or (controls.avatar is None and number < 64):
            self._learn(cell, controls)
        moves = list(controls.moves())
        self._random.shuffle(moves)
        commands = controls.commands if learning or self._random.random() < 0.02 else ()
        waiting = tuple(controls.idle)  # with the keys that may open a door just here
        return [waiting, *moves, *((key,) for key in commands)]

    def _run_at_random(self) -> None:
        archive, random = self.archive, self._random
        deep = archive.deepest is not None and random.random() < (0.05 if self._goal else 0.3)
        cell = archive.deepest if deep and archive.deepest else archive.seldom_visited(random)
        self._go_to(cell)
        controls, seed = self._current_controls(), random.getrandbits(32)
        # Towards a goal the mouse comes last: it can cheat, as by erasing a maze's wall.
        barren = self._session.ticks_run - self._barren_since > 20_000
        free = not controls.movers or random.random() < (0.5 if barren or not self._goal else 0)
        policy = self._fuzz if free else lambda: self._wander(controls, Random(seed))
        if self._run(cell, policy, hold=False) and (deep or archive.deepest is None):
            archive.deepest = self._new_cell(self._place())
            archive.keep_snapshot_of(archive.deepest)
        elif deep and cell.parent is not None and random.random() < 0.3:
            archive.deepest = cell.parent

    def _learn(self, cell: Cell, controls: Controls) -> None:
        session = self._session
        self._run(cell, lambda: self._hold((), 1), hold=True)  # so that the game reads its keys
        self._go_to(cell)
        owners = watched(session.app.world)

        def probe(keys: Keys) -> Outcome:
            self._go_to(cell)
            world = session.app.world
            paths: dict[Any, list[Point | None]] = {owner: [] for owner in owners}
            alive = True
            for _ in self._hold(keys, PROBE_TICKS):
                alive = alive and self._step()
                for owner, path in paths.items():
                    path.append(position(world, owner) if alive else None)
            return Outcome(Checksum(world)() if alive else -1, paths)

        read = session.app.input.local.names_read
        names = [name for name in read if name not in PAD_AXES and "mouse_" not in name]
        keys = sorted({keys_meant_by(name)[0] for name in names}, key=_preference)
        controls.learn(session.app.world, keys, probe)

    # Policies

    def _hold(self, keys: Keys, ticks: int = _LONGEST_HOLD) -> Iterator[None]:
        """A key that is down already is pressed anew, since that may be what makes a jump."""
        self._press(keys, again=ticks != PROBE_TICKS)
        for _ in range(ticks):
            yield

    def _wander(self, controls: Controls, random: Random) -> Iterator[None]:
        moves = [(), *controls.moves()]
        others = [*controls.idle, *sorted(controls.synonyms)]
        favourite, ticks = random.choice(moves), 0
        while ticks < _RANDOM_TICKS:
            keys = random.choice([m for m in moves if {*m} & {*favourite}] or moves)
            keys = keys if random.random() < 0.7 else random.choice(moves)
            if others and random.random() < 0.1:
                keys += (random.choice(others),)
            self._press(keys, again=False)
            for _ in range(duration := random.choice((2, 5, 10, 20, 40))):
                yield
            ticks += duration

    def _fuzz(self) -> Iterator[None]:
        self._press((), again=False)
        self._fuzzer.attach(self._session.app)
        for _ in range(_RANDOM_TICKS):
            self._fuzzer.act(self._session.ticks_run)
            yield

    def _press(self, keys: Keys, *, again: bool) -> None:
        feed = self._session.app.input.feed
        for name in sorted(feed.controls_of(0).held):
            if (again and len(keys) > 1) or name not in keys:
                feed.queue(("release", name))
        for name in keys:
            feed.queue(("press", name))

    # Running

    def _run(self, cell: Cell, policy: Policy, *, hold: bool) -> bool:
        """Follow a policy from a cell, and keep what is new. Returns whether the game goes on."""
        session = self._session
        self._go_to(cell)
        place, progress, alive = cell.place, cell.progress, True
        waited, still, kept_at = 0, 0, -_LEAST_TICKS_APART
        for _, number in zip(policy(), count(1), strict=False):
            known, was_at = len(self._features), self._at
            if not (alive := self._step()):
                break
            self._note_progress(values=number % _VALUES_EVERY == 0)
            waited, now = waited + 1, self._place()
            still = still + 1 if self._at == was_at else 0
            moved_on = now != place and number >= kept_at + _LEAST_TICKS_APART
            if moved_on or self._progress != progress:
                place, progress = now, self._progress
                if self.archive.visit(place, progress):
                    self._keep(place, first_of_its_kind=len(self._features) > known)
                    waited, still, kept_at = 0, 0, number
            if hold and (waited >= _PATIENCE or still >= _STUCK):
                break
        unexamined = self._novelties and not session.exact
        if alive and (unexamined or session.ticks_run >= self._examine_at):
            session.examine()
            self._examine_at = session.ticks_run + 400 + len(session.app.world.data.entities)
        return alive

    def _step(self) -> bool:
        alive = self._session.step()
        if self._goal is not None and self._goal.is_reached(self._session.app):
            raise GoalReachedError
        return alive

    def _go_to(self, cell: Cell) -> None:
        if self._armed | cell.progress != cell.progress:
            self._coverage.rearm()
            self._armed = 0
        self._session.go_to(cell)
        if cell.snapshot is None and self._session.exact:
            cell.snapshot = self._session.app.snapshot()
            self.archive.keep_snapshot_of(cell)
        self._progress, self._level = cell.progress, cell.place.level
        self._avatar = None
        self._find_avatar(new_level=False)

    def _examine_novelties(self) -> None:
        """Where something new was met: trace every line of the last ticks, and look closely."""
        session = self._session
        for cell in self._novelties[-_MOST_EXAMINED:] if session.exact else ():
            session.retrace(cell)
            session.examine()
        self._novelties.clear()

    def _note_progress(self, *, values: bool) -> None:
        app, before = self._session.app, self._progress
        lines = self._features.mask(sorted(self._coverage.take_recent()))
        self._armed |= lines
        self._progress |= lines | self._features.of_tick(app)
        if values or self._progress != before:
            data = app.world.data
            own = data.entities.get(self._avatar, {}).values()
            self._progress |= self._features.of_values((*data.resources.by_kind.values(), *own))
        self._find_avatar(new_level=self._progress != before)

    def _find_avatar(self, *, new_level: bool) -> None:
        world, known = self._session.app.world, self._avatar
        self._was_at, self._at = self._at, position(world, known)
        if self._at is None:
            self._avatar = find_avatar(world, self._current_controls().avatar)
            self._was_at = self._at = position(world, self._avatar)
        if new_level or (known is not None and self._avatar not in (known, None)):
            level = fingerprint(world)
            if level in self._levels or len(self._levels) < _MOST_LEVELS:
                self._levels.add(level)
                self._level = level

    def _place(self) -> Place:
        controls, at = self._current_controls(), self._at
        if at is None or not controls.step:
            return Place(self._states(), self._level)
        column, row = int(at[0] // controls.step), int(at[1] // controls.step)
        steady = self._was_at is not None and at[1] == self._was_at[1]
        return Place(self._states(), self._level, column, row, steady)

    def _keep(self, place: Place, *, first_of_its_kind: bool) -> None:
        cell = self._new_cell(place)
        self.archive.add(cell, first_of_its_kind=first_of_its_kind)
        self._novelties += [cell] if first_of_its_kind else []
        self._barren_since = self._session.ticks_run
        if self._at is not None and (step := self._current_controls().step):
            self.map.mark(self._level, self._at, step, cell)

    def _new_cell(self, place: Place) -> Cell:
        session = self._session
        snapshot = session.app.snapshot() if session.exact else None
        cell = Cell(place, self._progress, session.tick, session.cell, (*session.events,), snapshot)
        session.cell, session.events = cell, []
        return cell

    def _states(self) -> tuple[Any, ...]:
        return tuple(self._session.app.runner.entered.values())

    def _current_controls(self) -> Controls:
        states = self._states()
        return self._controls.get(states) or self._controls.setdefault(states, Controls())


def _preference(key: str) -> tuple[bool, bool, str]:
    """Of keys with the same effect, the first in this order is used."""
    return key.startswith("pad_"), key not in ("left", "right", "up", "down", "space"), key
