"""What a check can find, in a form that passes between processes."""

from __future__ import annotations

from dataclasses import dataclass
from traceback import extract_tb

from engine.replay.watchdog import FaultError
from engine.report import describe
from engine.runtime.schedule import Scheduled, Stage


@dataclass(frozen=True)
class Fault:
    """Something wrong with a game."""

    title: str
    """Such as `an exception`."""
    where: str
    """Equal for two occurrences of the same fault."""
    cause: str

    @classmethod
    def of(cls, error: Exception, system: Scheduled | None) -> Fault:
        """The fault behind an error that was raised while `system` ran."""
        if isinstance(error, FaultError):
            return cls(error.title, error.where, str(error))
        checking = system and system.moment is Stage.CHECK and isinstance(error, AssertionError)
        frame = extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} {frame.filename}:{frame.lineno} {system and system.name}"
        return cls("a failed check" if checking else "an exception", where, describe(error))
