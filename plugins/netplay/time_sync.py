"""Slowing down the peer that is ahead, by GGPO's method of comparing frame advantages.

Each side sees the other as behind by the network's delay. Half the difference between the two
views is the true lead, whatever that delay is.
"""

from engine.tools import MAX_PLAYERS

_SMOOTHING = 0.05
_TOLERATED_LEAD = 1.25
"""In ticks. Rounding to whole ticks and jitter make up about this much."""
_SLOWDOWN_PER_TICK, _MAX_SLOWDOWN = 0.03, 0.5


class TimeSync:
    """Keeps a running average of this peer's lead over each other player."""

    def __init__(self) -> None:
        self.heard = [0] * MAX_PLAYERS
        """The latest tick that each player has reported."""
        self._leads: dict[int, float] = {}

    def observe(self, player: int, own_tick: int, their_tick: int, heard_by_them: int) -> None:
        """Take in one message from a player."""
        self.heard[player] = their_tick
        if heard_by_them:
            lead = ((own_tick - their_tick) - (their_tick - heard_by_them)) / 2
            average = self._leads.get(player, 0.0)
            self._leads[player] = average + _SMOOTHING * (max(min(lead, 60), -60) - average)

    def forget(self, player: int) -> None:
        """Stop waiting for a player who has gone."""
        self.heard[player] = 0
        self._leads.pop(player, None)

    @property
    def speed(self) -> float:
        """The fraction of full speed to run at."""
        excess = max(self._leads.values(), default=0) - _TOLERATED_LEAD
        return 1 - min(max(excess, 0) * _SLOWDOWN_PER_TICK, _MAX_SLOWDOWN)
