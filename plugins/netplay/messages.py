"""What peers send each other, as MessagePack. All of it is untrusted, and checked on arrival."""

from typing import Annotated, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from engine import EngineError
from engine.tools import MAX_PLAYERS, Change, parse_change, restore_answer

PROTOCOL = 1
MAX_TICKS_PER_MESSAGE = 40
MAX_CHANGES_PER_TICK = 24
MAX_TEXT_PER_TICK = 128
DEVICE_CHANGES = ("press", "release", "mouse", "wheel", "text", "tilt")
"""The kinds of change that a player may send. Who comes and goes is for the host to say."""

Tick: TypeAlias = Annotated[int, Meta(ge=0, le=2**40)]
Player: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
Text: TypeAlias = Annotated[str, Meta(max_length=500)]
Changes: TypeAlias = tuple[Change, ...]


class ProtocolError(EngineError):
    """A message that no peer of this version would send."""


class Answer(NamedTuple):
    """What the host's `Outside` gave for the nth fetch of a name in one tick."""

    name: str
    nth: int
    form: str
    text: str


class Frame(NamedTuple):
    """All that enters the world in one tick."""

    changes: Changes = ()
    answers: tuple[Answer, ...] = ()


class _Message(Struct, array_like=True, omit_defaults=True):
    pass


class Ask(_Message, tag=0):
    """Guest to host: which game is this? It must stay the same in every version."""

    with_opening: bool = False


class MatchInfo(_Message, tag=1):
    """Host to guest: all that is needed to load the same game."""

    protocol: int
    engine: Text
    match: Text
    game: Text
    systems: Text
    source: Text
    """Digests of the names of its systems, and of its source if that is at hand."""
    options: dict[str, str | int | float | bool | list[str | int | float] | None]
    seed: int | None
    """None if the host did not start the match from the command line."""
    tick_rate: Annotated[float, Meta(gt=0, le=1e6)]
    opening: Frame
    """What entered the world before the first tick, if it was asked for."""


class Hello(_Message, tag=2):
    """Guest to host: a request for a seat, or to watch."""

    secret: Text
    """The same for each connection of one peer, so that it gets its own seat back."""
    watch: bool
    frames_from: Tick | None
    """The first frame that the guest lacks, if it wants every one."""
    needs_snapshot: bool


class Roster(_Message, tag=3):
    """Host to all: who is here."""

    seats: Annotated[list[int | None], Meta(max_length=MAX_PLAYERS)]
    """For each player, the relay's member number, -1 while away, or None for a free seat."""
    spectators: int
    waiting_for: Annotated[list[Player], Meta(max_length=MAX_PLAYERS)]


class Sync(_Message, tag=4):
    """Host to guest: the state of the match, on joining, on returning and as a repair."""

    player: Player | None
    next_input: Tick
    continues: bool
    """Whether the guest has kept its seat since its latest input."""
    snapshot: bytes | None
    first_frame: Tick
    frames: list[Frame]


class Update(_Message, tag=5):
    """A player to all, about once a tick: their input. The host adds the confirmed frames."""

    tick: Tick
    heard: Annotated[list[Tick], Meta(min_length=MAX_PLAYERS, max_length=MAX_PLAYERS)]
    """The latest `tick` that the sender has had from each player."""
    first_input: Tick
    inputs: Annotated[list[Changes], Meta(max_length=MAX_TICKS_PER_MESSAGE)]
    first_frame: Tick = 0
    frames: list[Frame] = []
    checksums: list[tuple[Tick, int]] = []


class Desync(_Message, tag=6):
    """Guest to host: my checksum at this tick is not yours."""

    tick: Tick


class Repaired(_Message, tag=7):
    """Guest to host: what had differed."""

    report: Text


class Ping(_Message, tag=8):
    """Host to all, twice a second."""

    sent_at: float
    milliseconds: Annotated[list[Tick], Meta(min_length=MAX_PLAYERS, max_length=MAX_PLAYERS)]
    """Each player's latest round trip."""


class Pong(_Message, tag=9):
    """A player to host."""

    sent_at: float


class Dropped(_Message, tag=10):
    """Host to guest: you have lost your seat, and may ask again."""


class Bye(_Message, tag=11):
    """The sender is leaving for good."""


Message: TypeAlias = (
    Ask
    | MatchInfo
    | Hello
    | Roster
    | Sync
    | Update
    | Desync
    | Repaired
    | Ping
    | Pong
    | Dropped
    | Bye
)
_DECODER = msgspec.msgpack.Decoder(Message)


def encode(message: Message) -> bytes:
    """The bytes of a message. NumPy's floats, as from a test, go as floats."""
    return msgspec.msgpack.encode(message, enc_hook=float)


def decode(data: bytes) -> Message:
    """Read and check a message, or raise `ProtocolError`."""
    try:
        message: Message = _DECODER.decode(data)
        if isinstance(message, Update):
            for changes in message.inputs:
                _check_input(changes)
        if isinstance(message, Update | Sync):
            message.frames = list(map(_checked_frame, message.frames))
        if isinstance(message, MatchInfo):
            message.opening = _checked_frame(message.opening)
    except (ValueError, TypeError, RecursionError) as error:
        raise ProtocolError(f"a message is damaged or from another version: {error}") from None
    return message


def _check_input(changes: Changes) -> None:
    if any(
        parse_change(change)[0] not in DEVICE_CHANGES or change[0] == "player" for change in changes
    ):
        raise ValueError("it has input that is not the sender's own")
    typed = sum(len(change[1]) for change in changes if change[0] == "text")
    if len(changes) > MAX_CHANGES_PER_TICK or typed > MAX_TEXT_PER_TICK:
        raise ValueError("it has too much input for one tick")


def _checked_frame(frame: Frame) -> Frame:
    for answer in frame.answers:
        restore_answer(answer.form, answer.text)
    return Frame(tuple(map(parse_change, frame.changes)), frame.answers)
