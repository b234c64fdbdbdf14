"""Time spent in each system."""

from collections import Counter, defaultdict
from collections.abc import Callable
from time import perf_counter

from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled


class Profile(Observer):
    """Adds up each system's time while it is among an app's `observers`."""

    def __init__(self) -> None:
        self.seconds: defaultdict[Scheduled, float] = defaultdict(float)
        self.calls: Counter[Scheduled] = Counter()

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        start = perf_counter()
        run()
        self.seconds[entry] += perf_counter() - start
        self.calls[entry] += 1

    def slowest(self) -> list[tuple[Scheduled, float]]:
        """Each system that ran, with its seconds, the costliest first."""
        return sorted(self.seconds.items(), key=lambda item: -item[1])
