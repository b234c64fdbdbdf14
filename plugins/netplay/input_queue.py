"""This machine's input, from its devices to the ticks that it is scheduled for."""

from collections import deque

from engine import Input
from engine.tools import Change, split_player
from plugins.netplay.messages import (
    DEVICE_CHANGES,
    MAX_CHANGES_PER_TICK,
    MAX_TEXT_PER_TICK,
    MAX_TICKS_PER_MESSAGE,
    Changes,
)


class InputQueue:
    """Gives each tick its share of the local input, and keeps it until it is confirmed."""

    def __init__(self, game_input: Input) -> None:
        self.devices = Input()
        self.devices.local = game_input.local  # one key map, and the game's rumble and IME requests
        self.next_tick = 0
        """The first tick that has no input yet."""
        self.unsent = 0
        """The first tick whose input has not been sent."""
        self._scheduled: dict[int, Changes] = {}
        self._backlog: deque[Change] = deque()

    def restart(self, tick: int) -> None:
        """Begin again at this tick, as in a new seat."""
        self.next_tick = self.unsent = tick
        self._scheduled.clear()

    def schedule(self, tick: int) -> Changes | None:
        """Give the devices' latest changes to `tick`, unless it already has its input."""
        if tick < self.next_tick:
            return None
        self._collect()
        changes: list[Change] = []
        typed = 0
        while self._backlog and len(changes) < MAX_CHANGES_PER_TICK:
            change = self._backlog[0]
            typed += len(change[1]) if change[0] == "text" else 0
            if typed > MAX_TEXT_PER_TICK:
                break
            changes.append(self._backlog.popleft())
        self.next_tick, self._scheduled[tick] = tick + 1, tuple(changes)
        return self._scheduled[tick]

    def take_unsent(self) -> tuple[int, list[Changes]]:
        """The first tick and the input for the next message."""
        first = self.unsent
        self.unsent = max(min(self.next_tick, first + MAX_TICKS_PER_MESSAGE), first)
        return first, [self._scheduled.get(tick, ()) for tick in range(first, self.unsent)]

    def forget_before(self, tick: int) -> None:
        """Drop the input that the host has confirmed."""
        for old in [each for each in self._scheduled if each < min(tick, self.unsent)]:
            del self._scheduled[old]

    def discard(self) -> None:
        """Throw away what the devices have done, as for a spectator."""
        self._collect()
        self._backlog.clear()

    def _collect(self) -> None:
        # Online, all of this machine's pads are its one player.
        changes = [split_player(change)[1] for change in self.devices.feed.applied]
        self.devices.feed.end_tick()
        last_tilts = {change[1]: change for change in changes if change[0] == "tilt"}
        for change in changes:
            if change[0] == "text":
                text, size = change[1], MAX_TEXT_PER_TICK
                self._backlog += [
                    ("text", text[at : at + size]) for at in range(0, len(text), size)
                ]
            elif change[0] in DEVICE_CHANGES and change[0] != "tilt":
                self._backlog.append(change)
        self._backlog += last_tilts.values()
