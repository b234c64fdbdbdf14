"""Running with no window, as fast as the game goes."""

import sys
from time import perf_counter

from engine.cli.progress import progress
from engine.resources.window import Quit
from engine.runtime.app import App

_QUIET_SECONDS = 0.7
"""A run shorter than this shows no progress bar."""


class Headless:
    """Steps an app until the ticks are done, the game quits or `running` is cleared."""

    def __init__(self, app: App, ticks: int | None) -> None:
        self.app = app
        self.running = True
        self._limit = ticks
        self._done = 0

    def run(self) -> None:
        if self._limit is None:
            print("engine: running until Ctrl+C, as --ticks is not given", file=sys.stderr)
        self.app.step(0)
        if not self._run_for(_QUIET_SECONDS if sys.stderr.isatty() else float("inf")):
            return
        with progress("ticks", self._limit, done=self._done, keep=True) as advance:
            more = True
            while more:
                before = self._done
                more = self._run_for(0.1)
                advance(self._done - before)

    def _run_for(self, seconds: float) -> bool:
        """Returns whether there is more to do."""
        end = perf_counter() + seconds
        while self.running and self._done != self._limit and not self.app.world.events(Quit):
            if perf_counter() > end:
                return True
            self.app.step()
            self._done += 1
        return False
