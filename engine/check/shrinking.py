"""Shrinking a script to the least input that still shows a fault, by delta debugging."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from engine.check.script import Script, edge_of

SECONDS = 20
"""After this long, the shortest so far will do."""

_TRIES, _PATIENT_TICKS = 10, 600

Attempt = Callable[[Script], Script | None]
"""Runs a script. If the fault shows, it returns the input that was played up to there."""


def shrink(script: Script, attempt: Attempt) -> Script:
    """A script with the same fault, from which no step can be dropped and no wait shortened."""
    search = _Search(script, attempt)
    if attempt(script) != script:  # chance has a part, so one try without a step proves nothing
        search.insist(Script(max(2 * script.ticks, _PATIENT_TICKS)))
    while True:
        before = search.best
        search.drop(_steps)
        search.drop(_gaps_in_holds)
        search.shorten_waits()
        if search.best == before:
            return before


class _Search:
    def __init__(self, script: Script, attempt: Attempt) -> None:
        self.best = script
        self._attempt, self._deadline = attempt, monotonic() + SECONDS

    def insist(self, script: Script) -> None:
        """Take this script if it shows the fault in any of several tries."""
        tries = (self._attempt(script) for _ in range(_TRIES) if monotonic() < self._deadline)
        self.best = next(filter(None, tries), self.best)

    def drop(self, parts_of: Callable[[Script], list[list[int]]]) -> None:
        """Try without all the parts, then without each half, each quarter and so on."""
        size = len(parts := parts_of(self.best))
        while size:
            start = 0
            while start < len(parts) and monotonic() < self._deadline:
                out = {index for part in parts[start : start + size] for index in part}
                kept = (event for index, event in enumerate(self.best.events) if index not in out)
                if self._try(Script(self.best.ticks, tuple(kept))):
                    parts = parts_of(self.best)
                else:
                    start += size
            size //= 2

    def shorten_waits(self) -> None:
        """Bring each event, with all after it, as far forward as it will go."""
        index = 0
        while index < len(self.best.events) and monotonic() < self._deadline:
            cut = self._wait_before(index)
            while cut and index < len(self.best.events):
                ticks, events = self.best
                later = ((tick - cut, change) for tick, change in events[index:])
                self._try(Script(ticks, (*events[:index], *later)))
                cut = min(cut // 2, self._wait_before(index))
            index += 1

    def _wait_before(self, index: int) -> int:
        ticks = [0, *(tick for tick, _ in self.best.events[: index + 1])]
        return ticks[-1] - ticks[-2] if len(ticks) > 1 else 0

    def _try(self, script: Script) -> bool:
        found = self._attempt(script)
        if found is None or _size(found) >= _size(self.best):
            return False
        self.best = found
        return True


def _size(script: Script) -> tuple[int, int, int]:
    return len(script.events), script.ticks, sum(tick for tick, _ in script.events)


def _steps(script: Script) -> list[list[int]]:
    """The indices of the events, each press together with its release."""
    releases = script.releases()
    paired = set(releases.values())
    alone = (index for index in range(len(script.events)) if index not in paired)
    return [[index, releases.get(index, index)] for index in alone]


def _gaps_in_holds(script: Script) -> list[list[int]]:
    """Each release of a key that is pressed again. Without it, the two holds are one."""
    edges = [edge_of(change) for _, change in script.events]
    last = {edge: index for index, edge in enumerate(edges)}
    return [
        [index]
        for index, (kind, key) in enumerate(edges)
        if kind == "release" and last.get(("press", key), 0) > index
    ]
