"""Moving about in a replay, by snapshots that are taken along the way."""

from __future__ import annotations

from engine.replay.player import Bookmark, Player
from engine.runtime.app import inexact_state

_MAX_BOOKMARKS = 120


class Timeline:
    """Plays forward, and goes back to the nearest earlier bookmark.

    A game that a snapshot does not bring back exactly is played again from its start instead.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._bookmarks: list[Bookmark] = []
        self._spacing = 60
        """Ticks. It doubles when there are too many bookmarks."""
        self._exact = True
        self._furthest = 0

    def step(self) -> None:
        """Start the game, or run a tick."""
        player = self._player
        player.step()
        if player.tick > self._furthest or not player.tick:
            self._furthest = max(player.tick, self._furthest)
            self._bookmark()
        elif self._exact and player.comparing and not player.is_as_recorded():
            self._give_up_bookmarks()
            player.restart()

    def approach(self, tick: int, *, crashed: bool = False) -> None:
        """Jump to the latest known moment that is not after `tick`, unless this one is nearer."""
        player = self._player
        nearest = next((each for each in reversed(self._bookmarks) if each.tick <= tick), None)
        going_back = crashed or tick < player.tick
        if nearest is not None and (going_back or nearest.tick > player.tick):
            player.go_to(nearest)
        elif going_back:
            player.restart()

    def _bookmark(self) -> None:
        if not self._exact or self._player.tick % self._spacing:
            return
        if inexact_state(self._player.app):
            self._give_up_bookmarks()
            return
        self._bookmarks.append(self._player.bookmark())
        if len(self._bookmarks) > _MAX_BOOKMARKS:
            self._bookmarks, self._spacing = self._bookmarks[::2], 2 * self._spacing

    def _give_up_bookmarks(self) -> None:
        self._exact = False
        self._bookmarks.clear()
