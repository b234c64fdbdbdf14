"""How many ticks a frame owes."""

MAX_CATCH_UP = 0.25
"""Seconds of a stall that are made up for. Beyond that the game slows rather than freezes."""


class Pacer:
    """Turns real time into whole ticks, and keeps the remainder."""

    def __init__(self) -> None:
        self._owed = 1.0  # in ticks: the first frame follows the first tick
        self._late = 0

    def due(self, seconds: float, dt: float, speed: float = 1) -> int:
        """The ticks to run for `seconds` of real time."""
        late = min(self._late * dt + seconds * speed, MAX_CATCH_UP * speed)
        self._owed, self._late = self._owed + late / dt, 0
        ticks = int(self._owed + 1e-9)
        self._owed -= ticks
        return ticks

    def defer(self, ticks: int) -> None:
        """Leave ticks that were due to a later frame."""
        self._late = ticks

    @property
    def alpha(self) -> float:
        """How much of the next tick's time has passed."""
        return max(self._owed, 0.0)
