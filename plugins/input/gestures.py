"""Telling clicks from drags. Points are in the window's pixels, like `Input.mouse`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import dist
from typing import TypeAlias

from engine import AutoResource, EngineError, Events, Input

Point: TypeAlias = tuple[float, float]

BUTTONS = ("mouse_left", "mouse_middle", "mouse_right")


@dataclass(frozen=True)
class Drag:
    """A drag under way, from where the button went down to where the pointer is."""

    start: Point
    end: Point


@dataclass(frozen=True)
class Dropped:
    """Event: a button came up at the end of a drag."""

    start: Point
    end: Point
    button: str = "mouse_left"


@dataclass(frozen=True)
class MouseClicked:
    """Event: a button came up with no drag since it went down at `point`."""

    point: Point
    button: str = "mouse_left"


@dataclass
class Gestures(AutoResource):
    """The drags under way. A press becomes one when the pointer is `threshold` pixels from it."""

    threshold: float = 4
    _starts: dict[str, Point] = field(default_factory=dict, init=False)
    _drags: dict[str, Drag] = field(default_factory=dict, init=False)

    def drag(self, button: str = "mouse_left") -> Drag | None:
        """The drag with this button, if there is one."""
        if button not in BUTTONS:
            raise EngineError(f"{button!r} cannot drag; give one of {', '.join(BUTTONS)}")
        return self._drags.get(button)

    def cancel(self) -> None:
        """Forget the buttons now down, so that no event follows when they come up."""
        self._starts.clear()
        self._drags.clear()

    def update(self, keys: Input) -> Iterator[MouseClicked | Dropped]:
        """Follow the buttons through one tick, and yield the gestures that end in it."""
        for button in BUTTONS:
            # One tick can hold the end of a gesture, and then the start or the whole of the next.
            if button in self._starts and keys.released(button):
                yield self._finish(button, keys.released_at(button))
            if keys.pressed(button):
                self._starts[button] = keys.pressed_at(button)
            if button in self._starts:
                if keys.held(button):
                    self._move(button, keys.mouse)
                else:
                    yield self._finish(button, keys.released_at(button))

    def _move(self, button: str, end: Point) -> None:
        start = self._starts[button]
        if button in self._drags or dist(start, end) >= self.threshold:
            self._drags[button] = Drag(start, end)

    def _finish(self, button: str, end: Point) -> MouseClicked | Dropped:
        self._move(button, end)
        start = self._starts.pop(button)
        if self._drags.pop(button, None):
            return Dropped(start, end, button)
        return MouseClicked(start, button)


def read_gestures(
    gestures: Gestures, keys: Input, clicks: Events[MouseClicked], drops: Events[Dropped]
) -> None:
    """Follow each mouse button from its press to a `MouseClicked` or a `Dropped`."""
    for gesture in gestures.update(keys):
        if isinstance(gesture, Dropped):
            drops.send(gesture)
        else:
            clicks.send(gesture)
