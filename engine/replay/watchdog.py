"""Checking a game's state after its ticks and around its frames.

`engine check` does so, and so does a replay that it has made, in order to show the same fault.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING
from zlib import crc32

from engine.ecs.time import Time
from engine.ecs.world import World
from engine.errors import EngineError
from engine.replay.numbers import bad_numbers
from engine.replay.states import Flat, Place, differences, list_differences, place
from engine.replay.tracker import Tracker
from engine.resources.window import Canvas, Window
from engine.runtime.app import App
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled, Stage

if TYPE_CHECKING:
    from pygame import Surface

CHANGES_A_TICK = 40
"""A scene in which more entities change is looked at less often, to keep the cost level."""


class FaultError(EngineError):
    """Raised for a fault that the game itself would not raise."""

    def __init__(self, title: str, where: str, message: str) -> None:
        super().__init__(message)
        self.title, self.where = title, where


class Watchdog(Observer):
    """Raises a `FaultError` for a bad number, and for a `DRAW` system that changes state.

    It draws a frame before tick `first_frame`, then each `frames_every` ticks, or never for 0. From
    tick `closely_from` on it also looks after each system, to say which is at fault.
    """

    def __init__(
        self, app: App, frames_every: int = 0, first_frame: int = 1, closely_from: float = math.inf
    ) -> None:
        self.digests: list[tuple[int, int]] = []
        """The tick of each look, and a digest of all the state seen up to it."""
        self._app, self._tracker = app, Tracker(app.world)
        self._frames_every, self._closely_from = frames_every, closely_from
        self._look_at, self._frame_at = 0, first_frame
        self._surface: Surface | None = None
        self._drawing = False
        self._unseen: set[str] = set()
        """The entries that single systems have changed since the latest look."""
        self._blamed: dict[Place, Scheduled] = {}
        """The system that put a bad number in each field; under (), one that wrote in DRAW."""
        app.observers.append(self)
        if closely_from <= 0:
            self._unseen.update(self._tracker.update()[0])

    def before_tick(self) -> None:
        """Draw now, as a window's frame can see the input that the next tick will get."""
        just_looked = self._latest_look[0] == self._tick
        if self._frames_every and just_looked and self._tick >= self._frame_at:
            self._frame_at = self._tick + self._frames_every
            self._draw()

    def after_tick(self) -> None:
        if self._tick >= min(self._look_at, self._closely_from):
            self.look()

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        if self._tick < self._closely_from or (entry.moment is Stage.DRAW and not self._drawing):
            run()
            return
        before = self._pending()
        run()
        changed, gone = self._tracker.update()
        self._unseen.update(changed)
        for path, _ in bad_numbers(changed, self._app.world):
            self._blamed.setdefault(path, entry)
        if self._drawing and (changed or gone or before != self._pending()):
            self._blamed.setdefault((), entry)

    def look(self) -> None:
        """Examine the state, unless that has been done since the latest tick."""
        latest, digest = self._latest_look
        if latest != self._tick:
            self._look(latest, digest)

    def examine(self) -> None:
        """Look at the state and draw a frame now, whatever the tick. For a run that jumps about."""
        self._look(0, 0)
        self.digests.clear()
        self._draw()

    def _look(self, latest: int, digest: int) -> None:
        changed, gone = self._tracker.update()
        state = self._tracker.state
        changed |= {key: state[key] for key in sorted(self._unseen) if key in state}
        text = json.dumps([changed, gone], sort_keys=True, check_circular=False)
        if "NaN" in text or "Infinity" in text:
            self._refuse_bad_numbers(changed)
        self._unseen.clear()
        self._blamed.clear()
        self._look_at = self._tick + 1 + (len(changed) // CHANGES_A_TICK if latest else 0)
        self.digests.append((self._tick, crc32(text.encode(), digest)))

    @property
    def _tick(self) -> int:
        return self._app.world.resource(Time).tick

    @property
    def _latest_look(self) -> tuple[int, int]:
        return self.digests[-1] if self.digests else (0, 0)

    def _refuse_bad_numbers(self, changed: Flat) -> None:
        found = list(bad_numbers(changed, self._app.world))
        if not found:
            return
        first = [each for path in self._blamed for each in found if each[0] == path]
        path, value = (first or found)[0]
        author = f", made so by {self._blamed[path].label}" if path in self._blamed else ""
        title = "a NaN" if math.isnan(value) else "an infinite value"
        field = ".".join(step for step in path if isinstance(step, str) and not step.isdigit())
        raise FaultError(title, field, f"{place(path)} is {value} in tick {self._tick - 1}{author}")

    def _draw(self) -> None:
        before = self._tracker.state | self._pending()
        if self._surface and self._surface.get_size() != self._app.world.resource(Window).size:
            self._surface = None
        self._drawing = True
        try:
            self._app.draw(self._surface)
            self._surface = self._app.world.resource(Canvas).surface
        finally:
            self._drawing = False
        self._tracker.update()
        after = self._tracker.state | self._pending()
        if fields := list_differences(differences(before, after), "before", "after"):
            author = self._blamed[()].label if () in self._blamed else "a DRAW system"
            fix = "Make the change in UPDATE, or keep it in a Transient resource."
            if any(key.isidentifier() for key in after.keys() - before.keys()):
                fix = "Insert that resource in the plugin, before any frame asks for it."
            raise FaultError(
                "a DRAW system that changes state",
                "DRAW",
                f"{author} changes state in the frame at tick {self._tick}:\n{fields}\n"
                f"The game would go differently at each frame rate. {fix}",
            )

    def _pending(self) -> Flat:
        """What systems have sent or asked for that `state()` does not show."""
        world = self._app.world
        sent = {
            f"count of {k.__name__} events": c.end for k, c in world.data.queues.items() if c.end
        }
        return sent | next_states(world) | {"next entity": world.data.store.context.next_entity()}


def next_states(world: World) -> Flat:
    """The changes of state that have been asked for, and not yet made."""
    return {
        f"next {kind.__name__}": state.name for kind, state in world.data.resources.pending.items()
    }
