"""Keyboard, mouse and gamepads, as a game reads them and a test writes them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.ecs.resources import AutoResource, Transient
from engine.errors import EngineError
from engine.resources.feed import Change, Controls, InputFeed, for_player
from engine.resources.keys import PAD_AXES, check_axis, is_physical, keys_meant_by, names_of

if TYPE_CHECKING:
    from engine.ecs.world import World

__all__ = ["Change", "Input", "KeyMap", "LocalInput"]


@dataclass
class KeyMap(AutoResource, Transient):
    """This machine's key bindings. Change the world's instance rather than inserting another.

    Keys are translated before they reach `Input`, so replays and other players online see only
    the keys that the game was written for.
    """

    keys: dict[str, str] = field(default_factory=dict)
    """From the key or button pressed to the one that the game sees, or to "" for none."""
    enabled: bool = True
    _down: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def create(cls, world: World) -> KeyMap:
        return world.resource(Input).local.key_map

    def translate(self, change: Change) -> Change | None:
        """The change that the game is to see. A release goes to whatever its press went to."""
        match change:
            case ("press", *given) if self.enabled and self.keys:
                for name in sorted(names_of(given), key=is_physical, reverse=True):
                    if (target := self.keys.get(name)) is not None:
                        self._down[given[0]] = keys_meant_by(target)[:1] if target else ()
                        return ("press", *self._down[given[0]]) if target else None
            case ("release", name, *_) if name in self._down:
                names = self._down.pop(name)
                return ("release", *names) if names else None
        return change


@dataclass
class LocalInput(Transient):
    """What passes from a game to this machine's devices and tools. It is not game state."""

    key_map: KeyMap = field(default_factory=KeyMap)
    player: int = 0
    """The player at this machine, in an online game."""
    names_read: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each name that the game has read, with the keys that it stands for."""
    groups_read: dict[tuple[str, ...], frozenset[str]] = field(default_factory=dict)
    """The same for each group of names that `Input.touches` was given."""
    players_read: dict[int, Input] = field(default_factory=dict)
    """The input of each player that the game has asked for."""
    text_read: bool = False
    """Whether the game has read `Input.text` since the window last cleared this."""
    rumbles: dict[int | None, tuple[float, float]] = field(default_factory=dict)
    """Strength and seconds, by player. None stands for all of them."""


class Input(AutoResource):
    """What the players are doing in this tick. The window fills it in; a test does so by hand.

    Names are pygame's key names, `mouse_left` and the like, and `pad_a` and the like. `ctrl`,
    `shift`, `alt` and `meta` mean the key on either side, and `enter` Return or the keypad's.
    `key_w` is the key in the place of a US keyboard's W, whatever the layout calls it.
    """

    __state__ = None

    def __init__(self) -> None:
        self.feed = InputFeed()
        """Internal: the changes of all players, for the window, the recorder and other tools."""
        self.local = LocalInput()
        """Internal: what the game asks of this machine's devices."""

    @property
    def mouse(self) -> tuple[float, float]:
        """The pointer, in the game's pixels."""
        return self._controls.mouse

    @mouse.setter
    def mouse(self, point: tuple[float, float]) -> None:
        self._controls.mouse = point

    @property
    def wheel(self) -> float:
        """Clicks of the wheel in this tick, positive away from the player."""
        return self._controls.wheel

    @wheel.setter
    def wheel(self, clicks: float) -> None:
        self._controls.wheel = clicks

    @property
    def text(self) -> str:
        """The characters typed in this tick. The input method is on only while this is read."""
        self.local.text_read = True
        return self._controls.text

    @text.setter
    def text(self, text: str) -> None:
        self._controls.text = text

    @property
    def presses(self) -> tuple[str, ...]:
        """The keys and buttons that went down for this tick, by physical name if they have one."""
        return self._controls.presses

    def held(self, name: str) -> bool:
        """Whether the key or button is down."""
        return not self._controls.held.isdisjoint(self._keys(name))

    def pressed(self, name: str) -> bool:
        """Whether it went down for this tick. Each press is seen by exactly one tick."""
        return not self._controls.pressed.isdisjoint(self._keys(name))

    def released(self, name: str) -> bool:
        """Whether it came up for this tick."""
        return not self._controls.released.isdisjoint(self._keys(name))

    def pressed_at(self, button: str) -> tuple[float, float]:
        """Where the pointer was when the button last went down."""
        return self._controls.clicks.get(f"+{keys_meant_by(button)[0]}", self.mouse)

    def released_at(self, button: str) -> tuple[float, float]:
        """Where the pointer was when the button last came up."""
        return self._controls.clicks.get(f"-{keys_meant_by(button)[0]}", self.mouse)

    def axis(self, negative: str, positive: str) -> int:
        """-1, 0 or 1, from two opposite keys. A tap too short to be held counts for its tick."""
        plus = self.held(positive) or self.pressed(positive)
        return plus - (self.held(negative) or self.pressed(negative))

    def analog(self, name: str) -> float:
        """A stick from -1 to 1, such as `pad_left_x`, or a trigger from 0 to 1."""
        if name not in self.local.names_read:
            check_axis(name)
            self.local.names_read[name] = ()
        return self._controls.tilts.get(name, 0.0)

    def rumble(self, strength: float = 1, seconds: float = 0.2) -> None:
        """Shake the gamepads, with a strength from 0 to 1."""
        if not (0 <= strength <= 1 and 0 <= seconds <= 60):
            raise EngineError(
                f"cannot rumble at {strength} for {seconds} s; "
                "give a strength from 0 to 1, and 60 seconds at most"
            )
        self.local.rumbles[self._player] = strength, seconds

    def press(self, name: str) -> None:
        """Put a key or button down. A letter also presses the key in its US place."""
        self._enter(("press", keys_meant_by(name)[0]))

    def release(self, name: str) -> None:
        """Let it go."""
        for key in keys_meant_by(name):
            self._enter(("release", key))

    def move_mouse(self, x: float, y: float) -> None:
        """Put the pointer at a point in the game's pixels."""
        self._enter(("mouse", x, y))

    def scroll(self, clicks: float) -> None:
        """Turn the wheel."""
        self._enter(("wheel", clicks))

    def write(self, text: str) -> None:
        """Type characters."""
        self._enter(("text", text))

    def tilt(self, name: str, value: float) -> None:
        """Move a stick or trigger."""
        check_axis(name)
        self._enter(("tilt", name, value))

    def touches(self, names: tuple[str, ...]) -> bool:
        """Internal: whether any of these keys, buttons or axes is in use. It is one quick test."""
        keys = self.local.groups_read.get(names)
        if keys is None:
            axes = [name for name in names if name in PAD_AXES]
            self.local.names_read.update(dict.fromkeys(axes, ()))
            meant = (key for name in names if name not in axes for key in self._keys(name))
            keys = self.local.groups_read[names] = frozenset((*axes, *meant))
        now = self._controls
        if now.tilts and any(value and name in keys for name, value in now.tilts.items()):
            return True
        return not (keys.isdisjoint(now.held) and keys.isdisjoint(now.pressed))

    def route(self, change: Change, player: int | None = None) -> Change | None:
        """Internal: a device's change after the `KeyMap`, as the change of the player who owns it.

        `player` is the owner of a gamepad. Keys go by `Players.assign`.
        """
        translated = self.local.key_map.translate(change)
        if translated is None:
            return None
        if player is None and translated[0] in ("press", "release"):
            player = self._owner(translated[0], names_of(translated[1:]))
        return for_player(player or 0, translated)

    @property
    def _player(self) -> int | None:
        return None

    @property
    def _controls(self) -> Controls:
        return self.feed.merged

    def _keys(self, name: str) -> tuple[str, ...]:
        known = self.local.names_read
        return known.get(name) or known.setdefault(name, keys_meant_by(name))

    def _enter(self, change: Change) -> None:
        if routed := self.route(change, self._player):
            self.feed.enter(routed)

    def _owner(self, edge: str, names: tuple[str, ...]) -> int:
        feed = self.feed
        if edge == "release":  # the key may have changed hands since it was pressed
            for player, controls in feed.separate.items():
                if names[0] in controls.held:
                    return player
        return next((feed.key_owners[name] for name in names if name in feed.key_owners), 0)
