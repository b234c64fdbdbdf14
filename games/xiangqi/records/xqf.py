"""XQF, the binary format of XQStudio. Versions above 10 are encrypted with keys in the header.

After a header of 1,024 bytes comes the move tree in preorder, beginning with a node for the first
position. A node is a source, a target, flags, a spare byte, and perhaps a comment with its length.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from engine import EngineError

from ..rules import DRAW, Game, Move
from .record import Record, no_such_game, result_of
from .tree import ROOT, TreeBuilder, check_length, position_of

HEADER_SIZE = 1024
LAST_PLAIN_VERSION, LAST_VERSION = 10, 18
STREAM_MASK = b"[(C) Copyright Mr. Dong Shiwei.]"
SIDE_AT, RESULT_AT = 50, 51
RESULTS = {1: "1-0", 2: "0-1", 3: DRAW}
TAGS_AT = {  # each is a length and then that many bytes
    "Title": 80,
    "Event": 208,
    "Date": 272,
    "Site": 288,
    "Red": 304,
    "Black": 320,
    "TimeControl": 336,
    "RedTime": 400,
    "BlackTime": 416,
    "Annotator": 464,
    "Author": 480,
}


class _Keys(NamedTuple):
    """What is added to each kind of value. All are 0 in a file that is not encrypted."""

    piece: int = 0
    source: int = 0
    target: int = 0
    length: int = 0
    stream: bytes = bytes(32)  # to every byte after the header, in rotation


class _Node(NamedTuple):
    move: Move | None  # None if a point is off the board
    has_child: bool
    has_sibling: bool
    comment: str


def is_xqf(data: bytes) -> bool:
    """Tell XQF from text that happens to begin with the same letters."""
    return data.startswith(b"XQ") and b"\0" in data[:64]


def read_xqf(data: bytes, number: int) -> Record:
    """Return the one game of an XQF file."""
    if number > 1:
        raise no_such_game(number, 1)
    if len(data) < HEADER_SIZE:
        raise EngineError("this XQF file is cut short in its header")
    if (version := data[2]) > LAST_VERSION:
        raise EngineError(f"it is XQF of version {version}, and {LAST_VERSION} is the last known")
    keys = _keys(data) if version > LAST_PLAIN_VERSION else _Keys()
    root, *nodes = _nodes(data, keys)
    places = [(place - keys.piece) % 256 for place in data[16:48]]
    if version >= 12:
        places = np.roll(places, keys.piece + 1).tolist()
    start = position_of(map(_point, places), nodes[0].move if nodes else None, not data[SIDE_AT])
    builder = TreeBuilder(start)
    builder.comment(ROOT, root.comment)
    game = Game(start, _build(builder, nodes))
    tags = {name: _text(data[at + 1 : at + 1 + data[at]]) for name, at in TAGS_AT.items()}
    tags = {name: text.partition("\0")[0] for name, text in tags.items() if text}
    return Record(game, result_of(game, RESULTS.get(data[RESULT_AT], "")), tags, builder.finish())


def _keys(header: bytes) -> _Keys:
    mask, extras, seeds = header[3], header[8:12], header[12:16]
    piece = (54 * seeds[1] ** 2 + 221) * seeds[1] % 256
    source = (54 * seeds[2] ** 2 + 221) * piece % 256
    target = (54 * seeds[3] ** 2 + 221) * source % 256
    length = (seeds[0] * 256 + seeds[1]) % 32000 + 767
    word = [seed & mask | extra for seed, extra in zip(seeds, extras, strict=True)]
    return _Keys(piece, source, target, length, bytes(map(int.__and__, STREAM_MASK, cycle(word))))


def _nodes(data: bytes, keys: _Keys) -> Iterator[_Node]:
    """Yield the nodes of the tree, and stop where it is complete."""
    encrypted = np.frombuffer(data, np.uint8, offset=HEADER_SIZE)
    stream = np.tile(np.frombuffer(keys.stream, np.uint8), len(encrypted) // 32 + 1)
    body, at = (encrypted - stream[: len(encrypted)]).tobytes(), 0

    def take(size: int) -> bytes:
        nonlocal at
        if not 0 <= size <= len(body) - at:
            raise EngineError(f"this XQF file is cut short or damaged at byte {HEADER_SIZE + at}")
        at += size
        return body[at - size : at]

    is_plain = data[2] <= LAST_PLAIN_VERSION
    child_flag, sibling_flag = (0xF0, 0x0F) if is_plain else (0x80, 0x40)
    count, awaited = 0, 1
    while awaited:
        check_length(count)
        source, target, flags, _ = take(4)
        length = int.from_bytes(take(4), "little") - keys.length if is_plain or flags & 0x20 else 0
        start = _point((source - 24 - keys.source) % 256)
        end = _point((target - 32 - keys.target) % 256)
        move = None if start is None or end is None else Move(start, end)
        has_sibling = bool(flags & sibling_flag) and count > 0
        yield (node := _Node(move, bool(flags & child_flag), has_sibling, _text(take(length))))
        count, awaited = count + 1, awaited - 1 + node.has_child + node.has_sibling


def _build(builder: TreeBuilder, nodes: list[_Node]) -> list[Move]:
    """Add the nodes and return the main line. An illegal variation is kept as a comment."""
    main_line: list[Move] = []
    is_main, parents = True, [(ROOT, True)]  # each with whether the line to it is legal
    for node in nodes:
        parent, is_legal = parents[-1] if node.has_sibling else parents.pop()
        child = parent
        try:
            if node.move is None:
                raise EngineError("it leaves the board")
            if is_legal:
                child = builder.play(parent, node.move)
            else:
                builder.comment(parent, str(node.move))
        except EngineError as error:
            if is_main:
                number = builder.positions[parent].move_number
                raise EngineError(f"move {number} of this XQF file: {error}") from None
            builder.comment(parent, f"A variation cannot be played: {error}")
            is_legal = False
        builder.comment(child, node.comment)
        if is_main and node.move:
            main_line.append(node.move)
        if node.has_child:
            parents.append((child, is_legal))
        is_main &= node.has_child
    return main_line


def _point(place: int) -> int | None:
    file, rank = divmod(place, 10)
    return rank * 9 + file if file < 9 else None


def _text(data: bytes) -> str:
    return data.decode("gb18030", errors="replace").strip()
