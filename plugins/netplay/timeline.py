"""Rollback, as in GGPO and GGRS: run ahead on predicted input, and run again when it was wrong.

Input is a stream of changes, so the prediction that a player holds what they held is simply no
change. A tick is confirmed once it has been run with the frame that the host has made final.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from engine import App, Outside, Quit, Snapshot, Time
from engine.tools import for_player, restore_answer, store_answer
from plugins.netplay.messages import Answer, Changes, Frame
from plugins.netplay.shared_state import checksum_of, restore, restore_and_compare, running_again

SNAPSHOT_TICKS = 2
"""Ticks between snapshots. A rollback goes to the latest one before the wrong tick."""
CHECKSUM_TICKS = 60
_CHECKSUMS_KEPT = 8
_RUMBLE_TICKS = 8
"""A rumble within this many ticks of the latest is taken for the same one, run again."""
_SEATING = -1
"""Stands for the host's own joins and leaves, which come before the players' input."""


@dataclass
class _Run:
    """The latest run of a tick that is not confirmed yet."""

    tick: int
    changes: Changes
    offered: tuple[Answer, ...] = ()
    """The answers of the final frame, if there was one at the time."""
    answers: list[Answer] = field(default_factory=list)
    acts: list[Callable[[], object]] = field(default_factory=list)
    asked: Counter[str] = field(default_factory=Counter)
    quit: bool = False
    checksum: int = 0
    """Of the state after it, if that is one that peers compare."""


class Timeline:
    """Runs an app's ticks. It is also the app's `Outside` tape."""

    def __init__(self, app: App, *, answering: bool) -> None:
        self.app, self._time = app, app.world.resource(Time)
        self.answering = answering
        """Whether `Outside` asks its sources here, as on the host."""
        self.confirmed = 0
        self.final_until = 0
        """The first tick whose frame is not final."""
        self.quit = False
        """Whether the game has sent `Quit` in a confirmed tick."""
        self.depth = 0
        """How many ticks the latest call of `correct` ran again."""
        self.checked: dict[int, tuple[Snapshot, int]] = {}
        """The latest confirmed snapshots that peers compare, with their checksums."""
        self._checksum = checksum_of(app)
        self._inputs: dict[int, dict[int, Changes]] = {}
        self._final: dict[int, Frame] = {}
        self._fetched: dict[int, dict[tuple[str, int], Answer | None]] = {}
        self._runs: dict[int, _Run] = {}
        self._snapshots: dict[int, Snapshot] = {}
        self._suspect: set[int] = set()
        """The ticks with news since the last `correct`."""
        self._run: _Run | None = None
        self._acted_until, self._rumbled_at, self._unanswered = 0, -_RUMBLE_TICKS, -1
        self._outside = app.world.resource(Outside)
        self._outside.tape = self

    @property
    def tick(self) -> int:
        """The next tick to run."""
        return self._time.tick

    def begin(self) -> None:
        """Start from the app's present state, and forget any earlier ticks."""
        self.confirmed = self.final_until = self._acted_until = self.tick
        for history in (self._inputs, self._final, self._fetched, self._runs, self.checked):
            history.clear()
        self._snapshots, self._unanswered = {self.tick: self.app.snapshot()}, -1

    def repair(self, snapshot: bytes, tick: int) -> str | None:
        """Go back to the host's snapshot of `tick`, and return the first field that differed.

        The host's frames must follow, and then `catch_up`.
        """
        found = None
        if tick in self.checked:
            found = restore_and_compare(self.app, self.checked[tick][0], snapshot)
        else:
            restore(self.app, snapshot)
        self.confirmed = self.final_until = self.tick
        self._runs.clear()
        self.checked.clear()
        self._snapshots = {self.tick: self.app.snapshot()}
        return found

    def base(self) -> tuple[int, Snapshot]:
        """The latest snapshot that no rollback can change, and its tick."""
        tick = max(each for each in self._snapshots if each <= self.confirmed)
        return tick, self._snapshots[tick]

    def unconfirmed_frames(self) -> list[tuple[int, Frame]]:
        """The final frames that have not been confirmed here yet, with their ticks."""
        return [(tick, self._final[tick]) for tick in range(self.confirmed, self.final_until)]

    def add_input(self, player: int, tick: int, changes: Changes) -> None:
        """Note a player's input for a tick."""
        if changes and tick >= self.final_until:
            self._inputs.setdefault(tick, {})[player] = tuple(
                for_player(player, c) for c in changes
            )
            self._suspect.add(tick)

    def add_seating(self, tick: int, *changes: tuple[Any, ...]) -> None:
        """Add changes that the host makes itself, such as a player's leaving."""
        inputs = self._inputs.setdefault(tick, {})
        inputs[_SEATING] = (*inputs.get(_SEATING, ()), *changes)
        self._suspect.add(tick)

    def add_frames(self, first: int, frames: list[Frame]) -> None:
        """Note final frames from the host. Any that are known already are passed over."""
        for tick, frame in enumerate(frames, first):
            if tick == self.final_until:
                self._final[tick], self.final_until = frame, tick + 1
                self._suspect.add(tick)

    def correct(self, settled: int) -> None:
        """Roll back if a tick has run with the wrong input. `settled` is as for `step`."""
        wrong = [tick for tick in self._suspect if self._ran_wrongly(tick)]
        self._suspect.clear()
        self.depth = 0
        if wrong:
            present = self.tick
            self.depth = present - self._roll_back(min(wrong), present, settled)

    def catch_up(self, tick: int, settled: int) -> None:
        """Run again, up to `tick`."""
        with running_again(self.app):
            self._run_until(tick, settled)

    def step(self, settled: int, *, silent: bool = False) -> bool:
        """Run a new tick if it can be. `settled` is the first tick that lacks somebody's input."""
        with running_again(self.app) if silent else nullcontext():
            return self._step(settled, again=False)

    def confirm(self, own_until: int = 0) -> list[tuple[int, Frame]]:
        """Confirm the ticks that have run with final frames, and return those frames.

        The host makes its own runs final, for the ticks before `own_until`.
        """
        frames = []
        for tick in range(self.confirmed, min(max(self.final_until, own_until), self.tick)):
            run = self._runs[tick]
            frames.append((tick, self._final.setdefault(tick, Frame(run.changes, (*run.answers,)))))
            self.confirmed, self.final_until = tick + 1, max(self.final_until, tick + 1)
            if tick >= self._acted_until:
                self._acted_until, self.quit = tick + 1, self.quit or run.quit
                for action in run.acts:
                    action()
            if self.confirmed % CHECKSUM_TICKS == 0:
                self.checked[self.confirmed] = self._snapshots[self.confirmed], run.checksum
                self.checked.pop(self.confirmed - _CHECKSUMS_KEPT * CHECKSUM_TICKS, None)
        if frames:
            self._forget_before(self.base()[0])
        return frames

    def close(self) -> None:
        """Give the app its `Outside` back."""
        self._outside.tape = None

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        """Answer from the host's frame. The host asks a source once, however often a tick runs."""
        if (run := self._run) is None:
            return source()
        key = name, run.asked[name]
        run.asked[name] += 1
        answer = None
        if run.tick in self._final:
            answer = next((each for each in self._final[run.tick].answers if each[:2] == key), None)
        elif self.answering:
            fetched = self._fetched.setdefault(run.tick, {})
            if key not in fetched:
                fetched[key] = ask(source, *key)
            answer = fetched[key]
        if answer is None:
            return None
        run.answers.append(answer)
        return result_of(answer)

    def act(self, action: Callable[[], object]) -> None:
        """Hold an action back until its tick is confirmed, so that it is done once."""
        if self._run is None:
            action()
        else:
            self._run.acts.append(action)

    def _changes(self, tick: int) -> Changes:
        if tick in self._final:
            return self._final[tick].changes
        inputs = self._inputs.get(tick, {})
        return tuple(chain.from_iterable(inputs[player] for player in sorted(inputs)))

    def _ran_wrongly(self, tick: int) -> bool:
        if tick >= self.tick or (run := self._runs.get(tick)) is None:
            return False
        answers = self._final[tick].answers if tick in self._final else ()
        return run.changes != self._changes(tick) or run.offered != answers

    def _roll_back(self, tick: int, present: int, settled: int) -> int:
        """Run again from the latest snapshot that is not after `tick`, and return its tick."""
        self._snapshots = {at: each for at, each in self._snapshots.items() if at <= tick}
        start = max(self._snapshots)
        with running_again(self.app):
            restore(self.app, self._snapshots[start])
            self._run_until(present, settled)
        return start

    def _run_until(self, tick: int, settled: int) -> None:
        while self.tick < tick and self._step(settled, again=True):
            pass

    def _step(self, settled: int, *, again: bool) -> bool:
        app, tick = self.app, self.tick
        final = self._final.get(tick)
        if final is None and tick == self._unanswered and not self.answering:
            return False
        run = _Run(tick, self._changes(tick), final.answers if final else ())
        local, feed = app.input.local, app.input.feed
        for change in run.changes:
            feed.apply(change)
        rumbles, local.rumbles = local.rumbles, {}
        self._run = run
        try:
            app.step()
        except Exception:
            if final or self.answering or not run.asked:
                raise
            # The tick cannot do without an answer that only the host has, so wait for its frame.
            self._unanswered = tick
            self._roll_back(tick, tick, settled)
            return False
        finally:
            self._run = None
            requested, local.rumbles = local.rumbles, rumbles
        rumble = requested.get(local.player, requested.get(None))
        if rumble and (not again or tick >= self._rumbled_at + _RUMBLE_TICKS):
            local.rumbles[None], self._rumbled_at = rumble, tick
        run.quit, self._runs[tick] = bool(app.world.events(Quit)), run
        if (tick + 1) % CHECKSUM_TICKS == 0:
            run.checksum = self._checksum()
        if _needs_snapshot(tick + 1, settled, again=again):
            self._snapshots[tick + 1] = app.snapshot()
        return True

    def _forget_before(self, tick: int) -> None:
        for history in (self._inputs, self._final, self._fetched, self._runs, self._snapshots):
            for old in [each for each in history if each < tick]:
                del history[old]


def _needs_snapshot(tick: int, settled: int, *, again: bool) -> bool:
    """The next rollback will start at `settled` or later, so a re-run takes only that one."""
    if tick % CHECKSUM_TICKS == 0:
        return True
    useful = tick + SNAPSHOT_TICKS > settled and (tick <= settled or not again)
    return useful and tick % SNAPSHOT_TICKS == 0


def ask(source: Callable[[], Any], name: str, nth: int) -> Answer | None:
    """Call a source of `Outside`, and return what it gave or raised in a form that can be sent."""
    try:
        result = source()
    except Exception as error:
        result = error
    return None if result is None else Answer(name, nth, *store_answer(result))


def result_of(answer: Answer) -> Any:
    """Return or raise what the source did."""
    result = restore_answer(answer.form, answer.text)
    if isinstance(result, Exception):
        raise result
    return result
