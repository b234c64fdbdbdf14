"""The input of one run, as data that can be shrunk and described in words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from engine.resources.feed import Change, split_player
from engine.runtime.app import App

Event = tuple[int, Change]
GiveInput = Callable[[App, int], None]
"""Makes the input of the tick with this number. It is called again each time that tick is run."""


class Script(NamedTuple):
    """How many ticks to run, and each change of input with the tick that it is for."""

    ticks: int
    events: tuple[Event, ...] = ()

    def up_to(self, ticks: int) -> Script:
        return Script(ticks, tuple(event for event in self.events if event[0] < ticks))

    def giver(self) -> GiveInput:
        """What gives an app this input. What a device could not do in one tick waits a tick."""
        changes = defaultdict(list)
        for tick, change in self.events:
            changes[tick].append(change)

        def give(app: App, tick: int) -> None:
            for change in changes.get(tick, ()):
                app.input.feed.queue(change)

        return give

    def releases(self) -> dict[int, int]:
        """For the index of each press that is released, the index of that release."""
        down: dict[object, int] = {}
        pairs = {}
        for index, (_, change) in enumerate(self.events):
            kind, key = edge_of(change)
            if kind == "press":
                down[key] = index
            elif kind == "release" and key in down:
                pairs[down.pop(key)] = index
        return pairs


def edge_of(change: Change) -> tuple[str, object]:
    """The kind of a change, and for a press or release, whose key it is."""
    player, (kind, *rest) = split_player(change)
    return kind, (player, *rest[:1])


def in_words(script: Script) -> Iterator[tuple[int, str]]:
    """Each thing that the player does, with its tick."""
    split = [(tick, *split_player(change)) for tick, change in script.events]
    steps = []
    for player in sorted({player for _, player, _ in split}):
        own = Script(script.ticks, tuple((t, plain) for t, each, plain in split if each == player))
        who = f"player {player}: " if player else ""
        for (tick, verb, rest), group in groupby(_actions(own), lambda a: (a[0], a[1], a[3])):
            steps.append((tick, f"{who}{verb} {' and '.join(action[2] for action in group)}{rest}"))
    yield from sorted(steps, key=lambda step: step[0])


def _actions(script: Script) -> Iterator[tuple[int, str, str, str]]:
    """The tick, a verb, its object, and the rest of the sentence."""
    events, releases = script.events, script.releases()
    clicking = {
        tick for tick, change in events if change[0] != "text" and "mouse_" in str(change[1:])
    }
    for index, (tick, change) in enumerate(events):
        match change:
            case ("press", name):
                end = releases.get(index, len(events))
                ticks = (events[end][0] if index in releases else script.ticks) - tick
                span = f" for {ticks:,} ticks" if ticks > 1 else ""
                if not name.startswith("mouse_"):
                    yield tick, "hold" if span else "press", name, span
                    continue
                verb = "" if name == "mouse_left" else f"{name.removeprefix('mouse_')}-"
                start, stop = _pointer(events[:index]), _pointer(events[:end])
                if start == stop:
                    yield tick, f"{verb}click", f"at {start}", span and f" and hold{span}"
                else:
                    yield tick, f"{verb}drag", f"from {start} to {stop}", span
            case ("mouse", x, y) if tick not in clicking:
                yield tick, "move", f"the mouse to ({x:g}, {y:g})", ""
            case ("join" | "leave" as verb,):
                yield tick, verb, "the game", ""
            case ("wheel", clicks):
                yield tick, "turn", f"the wheel by {clicks:g}", ""
            case ("text", text):
                yield tick, "type", repr(text), ""
            case ("tilt", name, value):
                yield tick, "tilt", f"{name} to {value:g}", ""


def _pointer(events: tuple[Event, ...]) -> str:
    x, y = next((change[1:] for _, change in reversed(events) if change[0] == "mouse"), (0, 0))
    return f"({x:g}, {y:g})"
