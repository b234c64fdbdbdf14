"""The stream of input changes of all players, and the state of the controls that it leads to.

Devices, tests, replays and peers write changes to an `InputFeed`. Games read it through `Input`.
"""

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from engine.resources.keys import PAD_AXES, is_key, is_physical, names_of

MAX_PLAYERS = 4

Change: TypeAlias = tuple[Any, ...]
"""One change of player 0's controls, or `("player", number, change)` for any player's:

- `("press", name)` and `("release", name)`. Where the layout is not US English, the key's other
  names follow, as in `("press", "z", "key_w")`.
- `("mouse", x, y)`, `("wheel", clicks)`, `("text", text)` and `("tilt", name, value)`.
- `("join",)` and `("leave",)`, and `("online",)` at the start of an online game.
"""

_LARGEST_NUMBER = 1e9


def for_player(player: int, change: Change) -> Change:
    """A plain change as that player's."""
    return ("player", player, change) if player else change


def split_player(change: Change) -> tuple[int, Change]:
    """The player who made a change, and the plain change."""
    return change[1:] if change[0] == "player" else (0, change)


def parse_change(data: object) -> Change:
    """A change from untrusted JSON data. Raises `ValueError` if it is not one."""
    match data:
        case ["player", int(player), change] if 0 <= player < MAX_PLAYERS:
            return for_player(int(player), _parse_plain(change))
    return _parse_plain(data)


def _parse_plain(data: object) -> Change:
    match data:
        case ["press" | "release", *names]:
            valid = 1 <= len(names) <= 3 and all(map(is_key, names))
        case ["mouse", x, y]:
            valid = _is_number(x) and _is_number(y)
        case ["wheel", clicks]:
            valid = _is_number(clicks)
        case ["tilt", name, value]:
            valid = name in PAD_AXES and _is_number(value)
        case ["text", str()] | ["join" | "leave" | "online"]:
            valid = True
        case _:
            valid = False
    if not valid or not isinstance(data, list | tuple):
        raise ValueError(f"it has the unknown input {str(data)[:60]}")
    return tuple(data)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= _LARGEST_NUMBER


@dataclass
class Controls:
    """The keys, pointer and sticks of one player, or of all as one, in the current tick."""

    # The sets are immutable so that a snapshot can share them.
    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()
    released: frozenset[str] = frozenset()
    presses: tuple[str, ...] = ()
    """One name for each key in `pressed`, in the order of pressing."""
    mouse: tuple[float, float] = (0, 0)
    wheel: float = 0
    text: str = ""
    tilts: dict[str, float] = field(default_factory=dict)
    clicks: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Where the pointer was at the latest press (`+name`) and release (`-name`) of each name."""

    def apply(self, change: Change) -> bool:
        """Make a plain change, and return whether it had any effect."""
        match change:
            case ("press", *given) if names := [n for n in names_of(given) if n not in self.held]:
                self.held, self.pressed = self.held.union(names), self.pressed.union(names)
                self.presses += (next(filter(is_physical, names), names[0]),)
                self.clicks.update({f"+{name}": self.mouse for name in names})
            case ("release", *given) if names := [n for n in names_of(given) if n in self.held]:
                self.release(names)
            case ("mouse", x, y):
                self.mouse = (x, y)
            case ("wheel", clicks):
                self.wheel += clicks
            case ("text", text):
                self.text += text
            case ("tilt", name, value):
                self.tilts[name] = value
            case _:
                return False
        return True

    def release(self, names: list[str]) -> None:
        self.held, self.released = self.held.difference(names), self.released.union(names)
        self.clicks.update({f"-{name}": self.mouse for name in names})

    def would_hide(self, change: Change) -> bool:
        """Whether a change must wait, so that a tick sees the earlier ones as they were made.

        That keeps each click at its place, each chord whole, and typing in order.
        """
        edges = self.pressed | self.released
        match change:
            case ("press", name, *_):
                return name in edges or (not _types_text(name) and bool(self.text))
            case ("release", *_) | ("leave",):
                return bool(self.pressed)
            case ("mouse", *_):
                return any(name.startswith("mouse_") for name in edges)
            case ("text", _):
                return any(not _types_text(name) and name != "space" for name in self.pressed)
        return False

    def end_tick(self) -> None:
        self.pressed = self.released = frozenset()
        self.presses, self.wheel, self.text = (), 0, ""


def _types_text(name: str) -> bool:
    return len(name) == 1 or is_physical(name)


@dataclass
class InputFeed:
    """Takes changes, and keeps the `Controls` of each player and of all as one.

    A restored snapshot may replace it, so ask `Input` for it each time.
    """

    merged: Controls = field(default_factory=Controls)
    separate: dict[int, Controls] = field(default_factory=dict)
    """Each player's own controls. While only player 0 has played, `merged` serves for them."""
    present: tuple[int, ...] = (0,)
    present_before: tuple[int, ...] = (0,)
    """As it was in the previous tick."""
    online: bool = False
    applied: list[Change] = field(default_factory=list)
    """The changes that make this tick's input out of the previous tick's."""
    waiting: list[Change] = field(default_factory=list)
    key_owners: dict[str, int] = field(default_factory=dict)
    pad_owners: dict[int, int] = field(default_factory=dict)
    """The keys and pads that the game has assigned to players."""

    def controls_of(self, player: int) -> Controls:
        """A player's controls, to read."""
        return self.separate.get(player) or (Controls() if player else self.merged)

    def queue(self, change: Change) -> None:
        """Take a change from a device: at once, unless it would hide one that no tick has seen."""
        if self.waiting or self._would_hide(change):
            self.waiting.append(change)
        else:
            self.apply(change)

    def enter(self, change: Change) -> None:
        """Take a change from a test: at once, unless it is a second press in one tick."""
        player, plain = split_player(change)
        own = self.controls_of(player)
        if self.waiting or (plain[0] == "press" and plain[1] in own.pressed - own.held):
            self.waiting.append(change)
        else:
            self.apply(change)

    def apply(self, change: Change) -> None:
        """Make a change in this tick, as when it was recorded."""
        player, plain = split_player(change)
        if plain[0] == "online":
            self.online = True
        elif plain[0] == "leave":
            if player not in self.present:
                return
            self._let_go(player)
            self.present = tuple(each for each in self.present if each != player)
        elif plain[0] in ("join", "press") and player not in self.present:
            self.present = tuple(sorted((*self.present, player)))
            self._change_controls(player, plain)
        elif not self._change_controls(player, plain):
            return
        if plain[0] == "mouse" and self.applied:
            previous_player, previous = split_player(self.applied[-1])
            if (previous_player, previous[0]) == (player, "mouse"):
                self.applied.pop()
        self.applied.append(for_player(player, plain))

    def end_tick(self) -> None:
        """Forget what lasts one tick, and take the changes that have waited for the next."""
        if self.applied:
            self.applied, self.present_before = [], self.present
            for controls in (self.merged, *self.separate.values()):
                controls.end_tick()
        while self.waiting and not self._would_hide(self.waiting[0]):
            self.apply(self.waiting.pop(0))

    def _would_hide(self, change: Change) -> bool:
        player, plain = split_player(change)
        return self.controls_of(player).would_hide(plain)

    def _change_controls(self, player: int, change: Change) -> bool:
        merged = self.merged
        if not self.separate:
            if not player:
                return merged.apply(change)
            self.separate[0] = replace(merged, tilts={**merged.tilts}, clicks={**merged.clicks})
        if not self.separate.setdefault(player, Controls()).apply(change):
            return False
        everyone = self.separate.values()
        match change:
            case ("release", *given):
                held = frozenset[str]().union(*(each.held for each in everyone))
                merged.release([name for name in names_of(given) if name in merged.held - held])
            case ("tilt", name, _):
                merged.tilts[name] = max((each.tilts.get(name, 0.0) for each in everyone), key=abs)
            case _:
                merged.apply(change)
        return True

    def _let_go(self, player: int) -> None:
        own = self.controls_of(player)
        for name in sorted(own.held):
            self._change_controls(player, ("release", name))
        for name in list(own.tilts):
            self._change_controls(player, ("tilt", name, 0.0))
