"""Times and counts, averaged over long enough to be read."""

from collections import Counter
from dataclasses import dataclass, field
from time import perf_counter

from engine import App, Entity
from engine.tools import Profile

_PERIOD = 0.5


@dataclass(frozen=True)
class Reading:
    """One period's figures. Times are seconds a frame."""

    frames_a_second: float = 0
    mean: float = 0
    worst: float = 0
    systems: list[tuple[str, float]] = field(default_factory=list)
    entities: int = 0
    components: list[tuple[str, int]] = field(default_factory=list)


class Meter:
    """Watches an app until `stop`, and renews its `reading` twice a second."""

    def __init__(self, app: App) -> None:
        self.app = app
        self._profile = Profile()
        self._frames: list[float] = []
        self._since = perf_counter()
        self.reading = self._read(elapsed=1)
        app.observers.append(self._profile)

    def count_frame(self, seconds: float) -> None:
        self._frames.append(seconds)
        if (now := perf_counter()) - self._since >= _PERIOD:
            self.reading = self._read(now - self._since)
            self._frames, self._since = [], now
            self._profile.seconds.clear()

    def stop(self) -> None:
        self.app.observers.remove(self._profile)

    def _read(self, elapsed: float) -> Reading:
        world, frames = self.app.world, max(len(self._frames), 1)
        entities = world.query(Entity)
        kinds = Counter(type(each) for entity in entities for each in world.components(entity))
        return Reading(
            frames_a_second=len(self._frames) / elapsed,
            mean=sum(self._frames) / frames,
            worst=max(self._frames, default=0),
            systems=[(entry.name, seconds / frames) for entry, seconds in self._profile.slowest()],
            entities=len(entities),
            components=[(kind.__name__, number) for kind, number in kinds.most_common()],
        )
