"""DhtmlXQ, the UBB format of dpxq.com and many forums: `[DhtmlXQ_name]value[/DhtmlXQ_name]`.

A point is two digits, the file and then the rank from Black's side. `move_A_B_C` is line C, whose
first move replaces ply B of line A, and `commentC_B` is about ply B of line C. Line 0 is the game.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine import EngineError

from ..rules import OPENING, Game, Move, Position
from .record import Record, no_such_game, result_of
from .tree import MOVE_LIMIT, ROOT, TreeBuilder, check_length, position_of

FIELD_LIMIT = 2 * MOVE_LIMIT + 100  # in one game
TAGS = {
    "title": "Title",
    "event": "Event",
    "date": "Date",
    "place": "Site",
    "round": "Round",
    "red": "Red",
    "redteam": "RedTeam",
    "redrating": "RedElo",
    "redtime": "RedTime",
    "black": "Black",
    "blackteam": "BlackTeam",
    "blackrating": "BlackElo",
    "blacktime": "BlackTime",
    "timerule": "TimeControl",
    "open": "Opening",
    "remark": "Annotator",
    "author": "Author",
}
TAG_LENGTH = 1000

_MARKER = re.compile(r"\[(/?)DhtmlXQ(?:_(\w{1,40})|[a-z]{0,10})\]", re.IGNORECASE)
_LINE = re.compile(r"move_([0-9]+)_([0-9]+)_([0-9]+)")
_COMMENT = re.compile(r"comment(?:([0-9]+)_)?([0-9]+)")


class _Line(NamedTuple):
    """A line that has been read. `nodes[0]` is the position after `ply` plies, before its first."""

    ply: int
    nodes: list[int]

    def node_after(self, ply: int) -> int | None:
        return self.nodes[ply - self.ply] if 0 <= ply - self.ply < len(self.nodes) else None


def is_dhtmlxq(text: str) -> bool:
    """Tell whether text is DhtmlXQ, and not PGN that only mentions it."""
    marker = _MARKER.search(text)
    return marker is not None and not re.match(r'\ufeff?\s*\[\w+ +"', text[: marker.start()])


def read_dhtmlxq(text: str, number: int) -> Record:
    """Return game `number` of a page."""
    count = 0
    for count, fields in enumerate(_games(text), start=1):
        if count == number:
            return _read_game(fields)
    if count:
        raise no_such_game(number, count)
    raise EngineError("this DhtmlXQ holds no game: it has no movelist and no binit")


def _games(text: str) -> Iterator[dict[str, str]]:
    fields: dict[str, str] = {}
    opened: re.Match[str] | None = None
    markers, is_inside = 0, False
    for marker in _MARKER.finditer(text):
        if (markers := markers + 1) > 2 * FIELD_LIMIT:
            raise EngineError(f"a DhtmlXQ game may have {FIELD_LIMIT:,} fields at most")
        if opened:  # real files close some fields by the wrong name
            name = opened[2].lower().replace("move_0_1_0", "movelist")
            value = text[opened.end() : marker.start()].strip()
            if (
                name in ("movelist", "binit")
                and value
                and fields.get(name) not in (None, "", value)
            ):
                raise EngineError(f"a game has two of DhtmlXQ_{name}; put each in [DhtmlXQ] tags")
            fields[name] = value or fields.get(name, "")
        opened = marker if marker[2] and not marker[1] else None
        if not marker[2]:
            if (marker[1] or is_inside) and fields.keys() & {"movelist", "binit"}:
                yield fields
                fields, markers = {}, 0
            is_inside = not marker[1]
    if opened:
        raise EngineError(f"DhtmlXQ_{opened[2]} is never closed; is the file cut short?")
    if is_inside and "movelist" not in fields and fields:
        raise EngineError("[DhtmlXQ] is never closed; is the file cut short?")
    if fields.keys() & {"movelist", "binit"}:
        yield fields


def _read_game(fields: dict[str, str]) -> Record:
    lines = [value for name, value in fields.items() if name.startswith("move")]
    check_length(sum(map(len, lines)) // 4)
    moves = _moves(fields.get("movelist", ""))
    builder = TreeBuilder(start := _start(fields.get("binit", ""), moves))
    try:
        main_line = _add_line(builder, ROOT, 0, moves)
    except EngineError as error:
        number = builder.positions[max(builder.positions)].move_number
        raise EngineError(f"move {number} of DhtmlXQ_movelist: {error}") from None
    read = _add_variations(builder, main_line, fields)
    for name, value in fields.items():
        if found := _COMMENT.fullmatch(name):
            line = read.get(int(found[1] or 0))
            node = line.node_after(int(found[2])) if line else None
            builder.comment(main_line.nodes[-1] if node is None else node, _prose(value))
    game = Game(start, moves)
    tags = {
        tag: _prose(fields[name][:TAG_LENGTH]) for name, tag in TAGS.items() if fields.get(name)
    }
    return Record(game, result_of(game, fields.get("result", "")), tags, builder.finish())


def _add_variations(
    builder: TreeBuilder, main_line: _Line, fields: dict[str, str]
) -> dict[int, _Line]:
    """Add each variation after the line that it leaves. One that is illegal becomes a comment."""
    waiting = defaultdict(list)
    for name, value in fields.items():
        if found := _LINE.fullmatch(name):
            waiting[int(found[1])].append((int(found[2]) - 1, int(found[3]), value))
    read, order = {0: main_line}, [0]
    for parent in order:
        for ply, number, digits in waiting.pop(parent, []):
            node = read[parent].node_after(ply)
            try:
                if node is None or number in read:
                    raise EngineError("it has no place in the game")
                read[number] = _add_line(builder, node, ply, _moves(digits))
                order.append(number)
            except EngineError as error:
                builder.comment(node or ROOT, f"The variation {digits} cannot be played: {error}")
    for orphans in waiting.values():
        for _, _, digits in orphans:
            builder.comment(ROOT, f"The variation {digits} has no place in the game")
    return read


def _add_line(builder: TreeBuilder, node: int, ply: int, moves: list[Move]) -> _Line:
    nodes = [node]
    for move in moves:
        nodes.append(builder.play(nodes[-1], move))
    return _Line(ply, nodes)


def _start(binit: str, moves: list[Move]) -> Position:
    first = moves[0] if moves else None
    if not binit:
        return Position(OPENING.board, not first or first.source < 45, 0, 1)
    if not re.fullmatch("[0-9]{64}", digits := "".join(binit[:200].split())):
        raise EngineError("DhtmlXQ_binit must be 64 digits, two for each piece")
    pairs = re.findall("..", digits)
    return position_of((None if pair[0] == "9" else _point(pair) for pair in pairs), first, True)


def _moves(text: str) -> list[Move]:
    if not re.fullmatch("(?:[0-8][0-9][0-8][0-9])*", digits := "".join(text.split())):
        raise EngineError(
            f"DhtmlXQ moves are four digits each, and {text[:20]!r} is not such moves"
        )
    return [Move(_point(move[:2]), _point(move[2:])) for move in re.findall("....", digits)]


def _point(digits: str) -> int:
    return (9 - int(digits[1])) * 9 + int(digits[0])


def _prose(value: str) -> str:
    text = re.sub(r"\|\||<br ?/?>", "\n", value, flags=re.IGNORECASE)
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
