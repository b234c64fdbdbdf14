"""The checksums that a replay holds between its checkpoints."""

from __future__ import annotations

import math
from time import perf_counter

from engine.ecs.world import World
from engine.runtime.checksum import Checksum

SMALL_SCENE = 400
"""The `Checksum.cost` up to which every tick has a checksum: some 2% of a frame at 60 a second."""
_SHARE = 0.01
"""Of a large scene's ticks, that its checksums may cost. Its checkpoints cost a little more."""
_WIDEST_STEP = 3600


class ChecksumLog:
    """Takes a checksum after every tick, or in a large scene as often as the cost allows."""

    def __init__(self, world: World) -> None:
        self._checksum = Checksum(world)
        self._runs: list[tuple[int, int, list[int]]] = []
        """The first tick, the step and the checksums of each evenly spaced stretch."""
        self._next_tick = self._step = 1
        self._began = self._tick_seconds = 0.0

    def begin_tick(self) -> None:
        self._began = perf_counter()

    def end_tick(self, done: int) -> None:
        ended = perf_counter()
        self._tick_seconds += ended - self._began
        if done < self._next_tick:
            return
        total = self._checksum()
        if self._runs and self._runs[-1][1] == self._step:
            self._runs[-1][2].append(total)
        else:
            self._runs.append((done, self._step, [total]))
        allowed = _SHARE * self._tick_seconds / self._step
        wanted = math.ceil((perf_counter() - ended) / max(allowed, 1e-9))
        # At most doubling, so that one slow call leaves no wide gap.
        step = min(wanted, 2 * self._step, _WIDEST_STEP)
        self._step = 1 if self._checksum.cost <= SMALL_SCENE else max(step, 1)
        self._next_tick, self._tick_seconds = done + self._step, 0.0

    def take_records(self) -> list[tuple[str, int, int, str]]:
        """The records for all checksums since the last call."""
        runs, self._runs = self._runs, []
        return [
            ("checksums", first, step, "".join(f"{each:08x}" for each in sums))
            for first, step, sums in runs
        ]
