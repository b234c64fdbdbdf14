"""Who plays at this window, what they ask for, and what they are told."""

from dataclasses import dataclass, field
from enum import Enum, auto

from engine import AutoResource, EngineError, Time

from ..match import Match
from ..rules import Move, Side

NOTICE_SECONDS = 6
AS_RECORDED = "record"
"""The reason for a result that only a record gives. One may play on from it."""


class Mode(Enum):
    """Who judges the match: nobody yet, this program, or a server."""

    IDLE = auto()
    LOCAL = auto()
    ONLINE = auto()


class Attention(Enum):
    """Whether the player has the board and the panel, or a dialog in the panel's place."""

    BOARD = auto()
    DIALOG = auto()


@dataclass
class Table(AutoResource):
    """This window's part in the match."""

    sides: tuple[Side, ...] = ()
    """Those that are moved from here: none for a spectator, and both for two at one board."""
    near: Side = Side.RED
    """The side at the foot of the board."""
    tags: dict[str, str] = field(default_factory=dict)
    """Those of the record that was opened."""

    def seat(self, side: str, *, both: bool = False) -> None:
        """Sit down as "red", "black" or "watch"."""
        self.near = Side.BLACK if side == Side.BLACK else Side.RED
        self.sides = tuple(each for each in Side if both or each == side)
        self.tags = {}

    def speaker(self, match: Match) -> Side:
        """Return the side that a button speaks for. Of two at one board, that is the mover."""
        return match.turn if match.turn in self.sides else self.sides[0]


@dataclass(frozen=True)
class Play:
    """Event: a move, and those that it follows. In a local game it replaces any later ones.

    It is dropped if the match has gone another way meanwhile.
    """

    move: Move
    after: tuple[Move, ...]


@dataclass(frozen=True)
class Request:
    """Event: a side's `resign`, or its `offer`, `accept` or `decline` of `what`."""

    side: Side
    verb: str
    what: str | None = None

    @property
    def message(self) -> dict[str, str]:
        """The request as the protocol has it."""
        return {"type": self.verb, "what": self.what} if self.what else {"type": self.verb}


@dataclass(frozen=True)
class Retry:
    """Event: go back to a room or a program that has stopped answering for good."""


@dataclass
class Notice(AutoResource):
    """A passing sentence for the player, such as why a move was refused."""

    text: str = ""
    seconds: float = 0

    def show(self, news: str | EngineError) -> None:
        """Put it on the screen for a while."""
        self.text, self.seconds = sentence(news), NOTICE_SECONDS


def fade_notice(notice: Notice, time: Time) -> None:
    """Take the notice down once it has had its time."""
    notice.seconds = max(notice.seconds - time.dt, 0)
    if not notice.seconds:
        notice.text = ""


def sentence(news: str | EngineError) -> str:
    """Return a message with a full stop, and a capital unless it opens with a move or a path."""
    text = str(news).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}." if text.split(" ")[0].isalpha() else f"{text}."
