"""The input of one run, as data that can be cut down and told in words."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from engine.resources.input import Change

Event = tuple[int, Change]


class Script(NamedTuple):
    """How many ticks to run, and each change of input with the tick that it is for."""

    ticks: int
    events: tuple[Event, ...] = ()

    def up_to(self, ticks: int) -> Script:
        return Script(ticks, tuple(event for event in self.events if event[0] < ticks))

    def releases(self) -> dict[int, int]:
        """For the index of each press that is released, the index of that release."""
        down: dict[str, int] = {}
        pairs = {}
        for index, (_, (kind, name, *_)) in enumerate(self.events):
            if kind == "press":
                down[name] = index
            elif kind == "release" and name in down:
                pairs[down.pop(name)] = index
        return pairs


def in_words(script: Script) -> Iterator[tuple[int, str]]:
    """Each thing that the player does, with its tick."""
    for (tick, verb, rest), group in groupby(_deeds(script), lambda d: (d[0], d[1], d[3])):
        yield tick, f"{verb} {' and '.join(deed[2] for deed in group)}{rest}"


def _deeds(script: Script) -> Iterator[tuple[int, str, str, str]]:
    """The tick, a verb, its object, and the rest of the sentence."""
    events, releases = script.events, script.releases()
    clicking = {
        tick for tick, change in events if change[0] != "text" and "mouse_" in str(change[1])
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
            case ("wheel", clicks):
                yield tick, "turn", f"the wheel by {clicks:g}", ""
            case ("text", text):
                yield tick, "type", repr(text), ""
            case ("tilt", name, value):
                yield tick, "tilt", f"{name} to {value:g}", ""


def _pointer(events: tuple[Event, ...]) -> str:
    x, y = next((change[1:] for _, change in reversed(events) if change[0] == "mouse"), (0, 0))
    return f"({x:g}, {y:g})"
