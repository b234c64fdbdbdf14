"""How many ticks a frame owes."""

MAX_CATCH_UP = 0.25
"""Seconds of a stall that are made up for. Beyond that the game slows rather than freezes."""


class Pacer:
    """Turns real time into whole ticks, and keeps the remainder."""

    def __init__(self) -> None:
        self._owed = 1.0  # in ticks: the first frame follows the first tick

    def due(self, seconds: float, dt: float, speed: float = 1) -> int:
        """The ticks to run for `seconds` of real time."""
        self._owed += min(seconds, MAX_CATCH_UP) * speed / dt
        ticks = int(self._owed + 1e-9)
        self._owed -= ticks
        return ticks

    @property
    def alpha(self) -> float:
        """How much of the next tick's time has passed."""
        return max(self._owed, 0.0)
