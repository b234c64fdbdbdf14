"""Named actions, so that a game asks for `jump` and not for a key."""

from __future__ import annotations

from functools import cache
from math import floor
from typing import NamedTuple

from engine import AutoResource, EngineError, Input, Players, Time, suggest
from plugins.input.bindings import Bindings, Chord, Tilt, listed, parse_all

_BUTTON_THRESHOLD = 0.4
"""The strength from which a stick or trigger counts as a button that is down."""


class _Status(NamedTuple):
    """What an action's bindings come to in one tick."""

    strength: float = 0
    held: bool = False
    pressed: bool = False
    released: bool = False
    repeated: bool = False
    ticks_held: int = 0


_IDLE = _Status()


class _ActionReader:
    """The questions that a game asks about actions, of one player or of all as one."""

    def held(self, action: str) -> bool:
        """Whether the action was pressed and is still down."""
        return self._status(action).held

    def pressed(self, action: str) -> bool:
        """Whether one of its bindings went down for this tick."""
        return self._status(action).pressed

    def released(self, action: str) -> bool:
        """Whether the last of them came up for this tick."""
        return self._status(action).released

    def repeated(self, action: str) -> bool:
        """Like `pressed`, and true again at intervals while the action is held."""
        return self._status(action).repeated

    def strength(self, action: str) -> float:
        """From 0 to 1: how far a stick or trigger is moved. A key gives 1, however brief a tap."""
        return self._status(action).strength

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1, from two opposite actions."""
        return self.strength(positive) - self.strength(negative)

    def _status(self, action: str) -> _Status:
        raise NotImplementedError


class _PlayerActions(_ActionReader):
    def __init__(self, bindings: dict[str, tuple[str, ...]], active: dict[str, _Status]) -> None:
        self._bindings, self._active = bindings, active

    def _status(self, action: str) -> _Status:
        _check_action(action, self._bindings)
        return self._active.get(action, _IDLE)


class Actions(_ActionReader, AutoResource):
    """The game's actions, as in `Actions(jump=["space", "pad_a"], save="ctrl+s")`.

    A binding is a name that `Input` knows, a chord of them joined by `+`, a trigger, or a stick
    direction such as `pad_left_x-`. While `ctrl+s` is down, an action bound to `s` is not.
    `actions[n]` answers the same questions for player n alone.
    """

    def __init__(self, **bindings: Bindings) -> None:
        self.bindings: dict[str, tuple[str, ...]] = {}
        """What each action is bound to. Change it with `bind`."""
        self.repeat_delay = 0.3
        """Seconds from a press to its first repeat."""
        self.repeat_interval = 0.05
        """Seconds between repeats. There is at most one in a tick."""
        self._active: dict[str, _Status] = {}
        """The actions that are not idle, for all players as one."""
        self._by_player: list[dict[str, _Status]] = []
        """The same for each player. It is empty while player 0 plays alone."""
        self.bind(**bindings)

    def __getitem__(self, player: int) -> _ActionReader:
        """Player `player`'s own actions in this tick."""
        if player not in range(4):
            raise EngineError(f"there is no player {player!r}; players are 0 to 3")
        by_player = self._by_player or [self._active, {}, {}, {}]
        return _PlayerActions(self.bindings, by_player[player])

    def bind(self, **bindings: Bindings) -> None:
        """Add actions, or give some of them other bindings."""
        self.bindings |= {name: listed(each) for name, each in bindings.items()}
        for active in (self._active, *self._by_player):
            for name in bindings:
                active.pop(name, None)

    def update(self, keys: Input, dt: float) -> None:
        """Bring each action up to this tick's input. `read_actions` calls it."""
        if keys.feed.separate and not self._by_player:
            self._by_player = [dict(self._active), {}, {}, {}]
        self._advance(self._active, keys, dt)
        for player, active in enumerate(self._by_player):
            if player in keys.feed.separate:
                self._advance(active, Players(keys)[player], dt)

    def _status(self, action: str) -> _Status:
        _check_action(action, self.bindings)
        return self._active.get(action, _IDLE)

    def _advance(self, active: dict[str, _Status], keys: Input, dt: float) -> None:
        parsed = {
            name: _parsed(tuple(bindings))
            for name, bindings in self.bindings.items()
            if keys.touches(parse_all(tuple(bindings))[1]) or name in active
        }
        down = [chord for chords, _ in parsed.values() for chord in chords if chord.strength(keys)]
        meant = [chord for chord in down if not any(other.extends(chord) for other in down)]
        for name, (chords, tilts) in parsed.items():
            before = active.pop(name, _IDLE)
            own = [chord for chord in meant if chord in chords]
            tilt = max([each.strength(keys) for each in tilts], default=0.0)
            if own or tilt or before.held:
                active[name] = self._next(before, own, tilt, keys, dt)

    def _next(
        self, before: _Status, down: list[Chord], tilt: float, keys: Input, dt: float
    ) -> _Status:
        firm = tilt >= _BUTTON_THRESHOLD
        pressed = any(chord.pressed(keys) for chord in down) or (firm and not before.held)
        begun = before.held or pressed
        held = begun and (firm or any(chord.held(keys) for chord in down))
        ticks = before.ticks_held + 1 if held and not pressed else 0
        due = ticks > 0 and self._repeats(ticks * dt) > self._repeats((ticks - 1) * dt)
        strength = 1.0 if down and begun else tilt
        return _Status(strength, held, pressed, begun and not held, pressed or due, ticks)

    def _repeats(self, seconds: float) -> int:
        late = seconds - self.repeat_delay + 1e-9  # a repeat due on a tick is not lost to rounding
        return 0 if late < 0 else 1 + floor(late / max(self.repeat_interval, 1e-9))


def read_actions(actions: Actions, keys: Input, time: Time) -> None:
    """Bring each action up to this tick's input."""
    actions.update(keys, time.dt)


@cache
def _parsed(bindings: tuple[str, ...]) -> tuple[list[Chord], list[Tilt]]:
    parsed, _ = parse_all(bindings)
    chords = [each for each in parsed if isinstance(each, Chord)]
    return chords, [each for each in parsed if isinstance(each, Tilt)]


def _check_action(action: str, bindings: dict[str, tuple[str, ...]]) -> None:
    if action not in bindings:
        hint = suggest(action, bindings) or f"; bind it, as in Actions({action}='space')"
        raise EngineError(f"there is no action {action!r}{hint}")
