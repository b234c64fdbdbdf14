"""The states, resources and events that the rest of the game shares."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from engine import AutoResource, EngineError, Time

from ..match import Match
from ..profile import state_without_defaults
from ..records import MoveTree
from ..rules import Move, Side

NOTICE_SECONDS = 6
AS_RECORDED = "record"
"""The reason for a result that only a record gives. One may play on from it."""


class Mode(Enum):
    """Where the match is refereed: nowhere yet, in this program, or on a server."""

    IDLE = auto()
    LOCAL = auto()
    ONLINE = auto()


class Attention(Enum):
    """What takes the input: the board and the panel, or a dialog in the panel's place."""

    BOARD = auto()
    DIALOG = auto()


@dataclass
class Table(AutoResource):
    """Which sides this window plays, and which way up its board is."""

    sides: tuple[Side, ...] = ()
    """The sides that are moved from here: none for a spectator, and both for two at one board."""
    near: Side = Side.RED
    """The side at the foot of the board."""
    tags: dict[str, str] = field(default_factory=dict)
    """The PGN tags, such as the players' names."""

    def seat(self, side: str, *, both: bool = False) -> None:
        """Play as "red", "black" or "watch"."""
        self.near = Side.BLACK if side == Side.BLACK else Side.RED
        self.sides = tuple(each for each in Side if both or each == side)
        self.tags = {}

    def acting_side(self, match: Match) -> Side:
        """Return the side that a button acts for. Of two at one board, that is the mover."""
        return match.turn if match.turn in self.sides else self.sides[0]


@dataclass
class Annotations(AutoResource):
    """The comments and variations of the record that was opened."""

    __state__ = None  # long, and unknown to older replays

    tree: MoveTree = field(default_factory=MoveTree)
    has_variations: bool = False


@dataclass(frozen=True)
class Play:
    """Event: a move, and the moves that it follows. In a local game it replaces any later ones.

    It is dropped unless those moves begin the match, or are a variation in its record.
    """

    move: Move
    after: tuple[Move, ...]


@dataclass(frozen=True)
class Request:
    """Event: a side's `resign`, or its `offer`, `accept` or `decline` of `what`."""

    side: Side
    verb: str
    what: str | None = None
    swap: bool = False
    """Whether a rematch is to be with the sides swapped."""

    def __state__(self) -> dict[str, Any]:
        return state_without_defaults(self, "swap")

    @property
    def message(self) -> dict[str, Any]:
        """The request as a message of the protocol."""
        fields = {"type": self.verb, "what": self.what, "swap": self.swap}
        return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class Retry:
    """Event: reconnect to a room, or restart an opponent, after a failure."""


@dataclass
class Notice(AutoResource):
    """A message that is shown for a few seconds, such as why a move was refused."""

    text: str = ""
    seconds: float = 0

    def show(self, news: str | EngineError) -> None:
        """Put it on the screen for a while."""
        self.text, self.seconds = sentence(news), NOTICE_SECONDS


def fade_notice(notice: Notice, time: Time) -> None:
    """Clear the notice when its time is up."""
    notice.seconds = max(notice.seconds - time.dt, 0)
    if not notice.seconds:
        notice.text = ""


def sentence(news: str | EngineError) -> str:
    """Return a message with a full stop, and a capital unless it opens with a move or a path."""
    text = str(news).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}." if text.split(" ")[0].isalpha() else f"{text}."
