"""What a game supplies to be played over the network: its rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from engine import EngineError

UNDECIDED = "*"


class Refusal(EngineError):  # noqa: N818
    """A message that is not allowed. Its sender gets an `error` with this code and text."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Referee(ABC):
    """One match at one moment. Subclass it as a frozen dataclass, with `sides` and `play`.

    Methods return the next referee, or `self` for no change, or raise `Refusal`. `now` is in
    seconds, on a clock that stands still while the server is down.
    """

    sides: ClassVar[tuple[str, ...]]

    moves: tuple[str, ...] = ()
    result: str = UNDECIDED

    @classmethod
    def start(cls, settings: Mapping[str, Any]) -> Self:
        """Return a new match, given the `settings` of the join that made the room."""
        return cls()

    @property
    def turn(self) -> str:
        """The side to move. By default the sides take turns in order."""
        return self.sides[len(self.moves) % len(self.sides)]

    @property
    def finished(self) -> bool:
        """Whether the match has a result."""
        return self.result != UNDECIDED

    @property
    def deadline(self) -> float | None:
        """The time at which `at` will change the match if nobody acts, or None."""
        return None

    @abstractmethod
    def play(self, move: str, now: float) -> Self:
        """Add a move to `moves`. The server has checked the turn, and that there is no result."""

    def act(self, side: str, message: Mapping[str, Any], now: float) -> Self:
        """Answer a player's message of any other type than `join` and `move`."""
        raise Refusal("unknown_type", f"this game has no message of type {message['type']!r}")

    def at(self, now: float) -> Self:
        """Let time pass, so that a clock can run out."""
        return self

    def swaps_seats(self, before: Self) -> bool:
        """Whether the change from `before` to this match moves each player on to the next side."""
        return False

    def view(self, now: float) -> dict[str, Any]:
        """Return the fields of the `state` message, which everyone in the room sees."""
        return {"moves": list(self.moves), "result": self.result, "turn": self.turn}

    def save(self) -> Any:
        """Return JSON data from which `load` rebuilds the match: by default, its fields."""
        import msgspec

        return msgspec.to_builtins(self)

    @classmethod
    def load(cls, saved: Any) -> Self:
        """Rebuild a match from what `save` returned."""
        import msgspec

        return msgspec.convert(saved, cls)
