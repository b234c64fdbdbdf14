"""Named actions, so that a game asks for `jump` and not for a key."""

from dataclasses import dataclass
from math import floor

from engine import AutoResource, EngineError, Input, Time, suggest
from plugins.input.bindings import Bindings, Chord, Tilt, listed, parse

_FIRM = 0.4
"""The strength from which a stick or trigger counts as a button that is down."""


@dataclass
class _Action:
    """An action's bindings, and what they came to in this tick."""

    chords: list[Chord]
    tilts: list[Tilt]
    strength: float = 0
    held: bool = False
    pressed: bool = False
    released: bool = False
    repeated: bool = False
    ticks_held: int = 0


class Actions(AutoResource):
    """The game's actions, as in `Actions(jump=["space", "pad_a"], save="ctrl+s")`.

    A binding is a name that `Input` knows, a chord of them joined by `+`, a trigger, or one way
    of a stick, such as `pad_left_x-`. While `ctrl+s` is down, an action bound to `s` is not.
    """

    def __init__(self, **bindings: Bindings) -> None:
        self.bindings: dict[str, tuple[str, ...]] = {}
        """What each action is bound to. Change it with `bind`."""
        self.repeat_delay = 0.3
        """Seconds from a press to its first repeat."""
        self.repeat_interval = 0.05
        """Seconds between repeats. There is at most one in a tick."""
        self._actions: dict[str, _Action] = {}
        self.bind(**bindings)

    def bind(self, **bindings: Bindings) -> None:
        """Add actions, or give some of them other bindings."""
        for name, names in {name: listed(each) for name, each in bindings.items()}.items():
            parsed = list(map(parse, names))
            self.bindings[name] = names
            self._actions[name] = _Action(
                [each for each in parsed if isinstance(each, Chord)],
                [each for each in parsed if isinstance(each, Tilt)],
            )

    def held(self, action: str) -> bool:
        """Whether the action was pressed and is still down."""
        return self._find(action).held

    def pressed(self, action: str) -> bool:
        """Whether one of its bindings went down for this tick."""
        return self._find(action).pressed

    def released(self, action: str) -> bool:
        """Whether the last of them came up for this tick."""
        return self._find(action).released

    def repeated(self, action: str) -> bool:
        """Like `pressed`, and true again at intervals while the action is held."""
        return self._find(action).repeated

    def strength(self, action: str) -> float:
        """From 0 to 1: how far a stick or trigger leans, or 1 for a key, however brief the tap."""
        return self._find(action).strength

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1, from two opposite actions."""
        return self.strength(positive) - self.strength(negative)

    def _find(self, action: str) -> _Action:
        if action not in self._actions:
            mend = suggest(action, self._actions) or f"; bind it, as in Actions({action}='space')"
            raise EngineError(f"there is no action {action!r}{mend}")
        return self._actions[action]

    def _repeats_within(self, seconds: float) -> int:
        late = seconds - self.repeat_delay + 1e-9  # a repeat due on a tick is not lost to rounding
        return 0 if late < 0 else 1 + floor(late / max(self.repeat_interval, 1e-9))


def read_actions(actions: Actions, keys: Input, time: Time) -> None:
    """Bring each action up to this tick's input."""
    everything = actions._actions.values()
    down = [chord for action in everything for chord in action.chords if chord.strength(keys)]
    meant = [chord for chord in down if not any(other.extends(chord) for other in down)]
    for action in everything:
        _follow(action, [chord for chord in meant if chord in action.chords], keys)
        action.repeated = action.pressed
        if action.pressed:
            action.ticks_held = 0
        elif action.held:
            before = actions._repeats_within(action.ticks_held * time.dt)
            action.ticks_held += 1
            action.repeated = actions._repeats_within(action.ticks_held * time.dt) > before


def _follow(action: _Action, down: list[Chord], keys: Input) -> None:
    lean = max([tilt.strength(keys) for tilt in action.tilts], default=0.0)
    firm = lean >= _FIRM
    action.pressed = any(chord.pressed(keys) for chord in down) or (firm and not action.held)
    begun = action.held or action.pressed
    action.held = begun and (firm or any(chord.held(keys) for chord in down))
    action.released = begun and not action.held
    action.strength = 1.0 if down and begun else lean
