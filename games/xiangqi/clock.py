"""A game clock with an increment. Time is passed in."""

import re
from typing import Any, NamedTuple, Self

from plugins.net import Refusal

TIME_CONTROL = re.compile(r"(\d{1,4}(?:\.\d{1,4})?)(?: *\+ *(\d{1,4}(?:\.\d{1,4})?))?")


class Clock(NamedTuple):
    """Both players' seconds. The mover's have been running down from the time `since`."""

    control: str
    increment: float
    red: float
    black: float
    since: float | None = None

    @classmethod
    def set(cls, control: object) -> Self:
        """Read a time control such as `10+5`: minutes each, plus seconds for each move."""
        found = TIME_CONTROL.fullmatch(control.strip()) if isinstance(control, str) else None
        if not found or float(found[1]) == 0:
            advice = "give minutes each plus seconds a move, such as 10+5"
            raise Refusal("bad_settings", f"{control!r} is not a time control; {advice}")
        seconds = float(found[1]) * 60
        return cls(found[0], float(found[2] or 0), seconds, seconds)

    def stop(self, mover: str, now: float, *, moved: bool = False) -> Self:
        """Charge the mover for the time used, and add the increment if a move was made."""
        if self.since is None:
            return self
        left = max(self.left(mover) - (now - self.since), 0) + self.increment * moved
        red, black = (left, self.black) if mover == "red" else (self.red, left)
        return type(self)(self.control, self.increment, red, black)

    def left(self, side: str) -> float:
        """Return a side's seconds at the time `since`."""
        return self.red if side == "red" else self.black

    def view(self, mover: str, now: float) -> dict[str, Any]:
        """Return the `clock` of the `state` message."""
        shown = self.stop(mover, now)
        return {
            "control": self.control,
            "red": round(shown.red, 3),
            "black": round(shown.black, 3),
            "running": None if self.since is None else mover,
        }
