"""Reading one game out of a file, exactly or not at all."""

import re
from collections.abc import Iterator
from contextlib import suppress

from engine import EngineError

from ..notation import MOVE_PATTERN, NUMERALS, read_move
from ..rules import OPENING, UNFINISHED, Game, Move, Position, Side
from .record import VERSION, VERSION_TAG, Record
from .sheets import Sheet, sheets
from .tokens import RESULTS, Token, tokens

SIZE_LIMIT = 16 * 1024 * 1024
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]
ALGEBRAIC = re.compile(r"(?:[KAEBHNRCP][a-i0-9]?x?|[a-i]x)?[a-i](?:10|[0-9])[+#]?[!?]*")
MEND = "export the game as PGN with Chinese, WXF or ICCS moves"


def read_record(data: bytes, number: int = 1) -> Record:
    """Return the main line of a file's game `number`, counted from 1."""
    if number < 1:
        raise EngineError(f"games are counted from 1, so there is no game {number}")
    count = 0
    games = sheets(tokens(_decode(data)))
    for count, sheet in enumerate(games, start=1):
        if count == number:
            _check_whole(sheet, games)
            return _read_sheet(sheet)
    if count:
        raise EngineError(f"there is no game {number}: the last is game {count}")
    raise EngineError("it holds no game: no tags, and no moves in Chinese, WXF or ICCS notation")


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    if len(data) > SIZE_LIMIT:
        raise EngineError("it is over 16 MB; split it into smaller files")
    if re.match(rb"XQ[\x00-\x1f]", data):
        raise EngineError(f"XQF records are not supported; {MEND}")
    # A few characters of GBK are sound Big5 as well, but only one reading of them holds moves.
    decoded = max(from_bytes(data, cp_isolation=ENCODINGS), key=_count_moves, default=None)
    if decoded is None:
        raise EngineError(f"it is not text in UTF-8, UTF-16, GBK or Big5; {MEND}")
    text = str(decoded)
    if re.search(r"\[DhtmlXQ(?:HTML)?[\]_]", text, re.IGNORECASE):
        raise EngineError(f"DhtmlXQ records are not supported; {MEND}")
    return text


def _count_moves(reading: object) -> int:
    return len(re.findall(MOVE_PATTERN, str(reading)[:10_000]))


def _check_whole(sheet: Sheet, later: Iterator[Sheet]) -> None:
    """Refuse a game that a stray tag has cut in two."""
    following = Sheet()
    if not sheet.ended:
        with suppress(EngineError):  # a later game's fault is not this one's
            following = next(later, following)
    first = following.body[0] if following.body and "FEN" not in following.tags else None
    if first and first.kind == "number" and int(first.text) > 1:
        name, tag = next(iter(following.tags.items()))
        raise EngineError(
            f"line {tag.line}, move {first.text}: the tag {name} stands among the moves; "
            "put it before them"
        )


def _read_sheet(sheet: Sheet) -> Record:
    tags = {name: token.text for name, token in sheet.tags.items() if name != "FEN"}
    if (version := tags.get(VERSION_TAG, VERSION)) != VERSION:
        raise EngineError(f"it is a record of version {version}; upgrade the engine to read it")
    if sheet.prose and not sheet.body:
        raise _unreadable(sheet.prose, 1, first=True)
    start = _start(sheet)
    game = Game(start, _main_line(start, sheet.body))
    claims = (sheet.result, RESULTS.get(tags.get("Result", "")), game.result)
    result = next((claim for claim in claims if claim and claim != UNFINISHED), UNFINISHED)
    return Record(game, result, tags)


def _start(sheet: Sheet) -> Position:
    fen = sheet.tags.get("FEN")
    if not fen or not fen.text.strip():
        return OPENING
    try:
        return Position.from_fen(fen.text)
    except EngineError as error:
        raise EngineError(f"line {fen.line}: {error}") from None


def _main_line(position: Position, body: list[Token]) -> list[Move]:
    sides_differ = (
        len({_spelt_as(token.text) for token in body if token.kind == "move"} - {None}) > 1
    )
    moves: list[Move] = []
    numbering = _Numbering()
    for token in body:
        if token.kind == "number":
            numbering.check(token, position, len(moves))
            continue
        number = numbering.current(position, len(moves))
        if token.kind == "word":
            raise _unreadable(token, number, first=not moves)
        try:
            if sides_differ and _spelt_as(token.text) is position.turn.other:
                raise EngineError(
                    f"{token.text} is written as {position.turn.other.title()}'s move, but it is "
                    f"{position.turn.title()}'s turn; is a move missing?"
                )
            moves.append(read_move(position, token.text))
        except EngineError as error:
            raise EngineError(f"line {token.line}, move {number}: {error}") from None
        position = position.play(moves[-1])
    return moves


class _Numbering:
    """Holds a record to its own move numbers, which show where a move has been lost.

    In Chinese and WXF one side's move often reads as a legal move of the other's.
    """

    def __init__(self) -> None:
        self.written = 0  # the latest number, with the ply and the true move number where it stood
        self.ply = -1
        self.move_number = 0

    def current(self, position: Position, ply: int) -> int:
        if self.ply < 0:
            return position.move_number
        return self.written + (ply - self.ply) // 2

    def check(self, token: Token, position: Position, ply: int) -> None:
        number = int(token.text)
        # Where Black starts, some records still begin each number with Red and some do not.
        by_red = self.written + position.move_number - self.move_number
        if self.ply >= 0 and number not in (by_red, self.current(position, ply)):
            raise EngineError(
                f"line {token.line}, move {number}: the moves so far lead to move {by_red}; "
                "is one missing, or written twice?"
            )
        if number != self.written or self.ply < 0:
            self.written, self.ply, self.move_number = number, ply, position.move_number


def _spelt_as(move: str) -> Side | None:
    """Return the side that writes so, in a record whose two sides write differently."""
    if not move.isascii():
        return Side.RED if move[-1] in NUMERALS else Side.BLACK
    if sum(map(str.isalpha, move)) == 1:
        return Side.RED if move.isupper() else Side.BLACK
    return None


def _unreadable(word: Token, number: int, *, first: bool) -> EngineError:
    where = f"line {word.line}, move {number}: {word.text[:20]!r}"
    if first and ALGEBRAIC.fullmatch(word.text):
        return EngineError(f"{where} is algebraic notation (SAN), which is not supported; {MEND}")
    return EngineError(f"{where} is not a move in Chinese, WXF or ICCS notation")
