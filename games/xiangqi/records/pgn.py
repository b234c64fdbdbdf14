"""Reading PGN and WXF text. The main line is read exactly or not at all."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from engine import EngineError

from ..notation import ALGEBRAIC_PATTERN, NUMERALS, read_algebraic, read_move
from ..rules import OPENING, Game, Move, Position, Side
from .record import VERSION, VERSION_TAG, Record, no_such_game, result_of
from .splitting import GameText, split_games
from .tokens import Token, tokens
from .tree import ROOT, MoveTree, TreeBuilder

MARKS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}

MoveReader: TypeAlias = Callable[[Position, Token], Move]


class _BadMoveError(EngineError):
    """A main line that fails after `ply` good moves."""

    def __init__(self, message: str, ply: int) -> None:
        super().__init__(message)
        self.ply = ply


def read_pgn(text: str, number: int) -> Record:
    """Return game `number` of a text."""
    count = 0
    games = split_games(tokens(text))
    for count, game in enumerate(games, start=1):
        if count == number:
            _check_whole(game, games)
            return _read_game(game)
    if count:
        raise no_such_game(number, count)
    raise EngineError("it holds no game: no tags, and no moves in Chinese, WXF or ICCS notation")


def _check_whole(game: GameText, later: Iterator[GameText]) -> None:
    """Refuse a game that a stray tag has cut in two."""
    following = GameText()
    if not game.ended:
        with suppress(EngineError):  # an error in a later game is not this one's
            following = next(later, following)
    first = following.body[0] if following.body and "FEN" not in following.tags else None
    if first and first.kind == "number" and int(first.text) > 1:
        name, tag = next(iter(following.tags.items()))
        raise EngineError(
            f"line {tag.line}, move {first.text}: the tag {name} stands among the moves; "
            "put it before them"
        )


def _read_game(text: GameText) -> Record:
    tags = {name: token.text for name, token in text.tags.items() if name != "FEN"}
    if (version := tags.get(VERSION_TAG, VERSION)) != VERSION:
        raise EngineError(
            f"it is a record of version {version[:20]}; upgrade the engine to read it"
        )
    if text.prose and not text.body:
        raise EngineError(f"line {text.prose.line}, move 1: {_not_a_move(text.prose)}")
    start = _start(text)
    moves, reader = _read_main_line(start, text.body, tags)
    game = Game(start, moves)
    result = result_of(game, text.result, tags.get("Result", ""))
    return Record(game, result, tags, _annotate(game, text, reader))


def _start(text: GameText) -> Position:
    fen = text.tags.get("FEN")
    if not fen or not fen.text.strip():
        return OPENING
    try:
        return Position.from_fen(fen.text)
    except EngineError as error:
        raise EngineError(f"line {fen.line}: {error}") from None


def _read_main_line(
    start: Position, body: list[Token], tags: dict[str, str]
) -> tuple[list[Move], MoveReader]:
    """Find the game's notation, and return its moves and the function that reads it."""
    written = [token for token in body if token.kind in ("move", "algebraic")]
    is_algebraic = all(re.fullmatch(ALGEBRAIC_PATTERN, token.text) for token in written)
    if not (is_algebraic and any(token.kind == "algebraic" for token in written)):
        sides = {_spelled_as(token.text) for token in written if token.kind == "move"} - {None}
        reader: MoveReader = partial(_read_traditional, len(sides) > 1)
        return _play_through(start, body, reader), reader

    # XBoard counts ranks from 0 and PyChess from 1. All but the shortest games show which it is.
    readings, errors = [], []
    for first_rank in (0, 1):
        reader = partial(_read_algebraic, first_rank)
        try:
            readings.append((_play_through(start, body, reader), reader))
        except _BadMoveError as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.ply)
    if len(readings) == 1 or "pychess" in f"{tags.get('Site')} {tags.get('Event')}".lower():
        return readings[-1]
    if tags.get("Variant") == "xiangqi":  # as XBoard spells it
        return readings[0]
    raise EngineError(
        f"line {written[0].line}: these algebraic moves are legal whether ranks count from 0 or "
        'from 1; add the tag [Variant "xiangqi"] for 0, or [Site "pychess"] for 1'
    )


def _read_traditional(sides_differ: bool, position: Position, token: Token) -> Move:
    if token.kind != "move":
        raise EngineError(_not_a_move(token))
    if sides_differ and _spelled_as(token.text) is position.turn.other:
        raise EngineError(
            f"{token.text} is written as {position.turn.other.title()}'s move, but it is "
            f"{position.turn.title()}'s turn; is a move missing?"
        )
    return read_move(position, token.text)


def _read_algebraic(first_rank: int, position: Position, token: Token) -> Move:
    return read_algebraic(position, token.text, first_rank)


def _not_a_move(word: Token) -> str:
    return f"{word.text[:20]!r} is not a move in Chinese, WXF or ICCS notation"


def _play_through(position: Position, body: list[Token], reader: MoveReader) -> list[Move]:
    moves: list[Move] = []
    numbering = _Numbering()
    for token in body:
        number = numbering.current(position, len(moves))
        try:
            if token.kind == "number":
                numbering.check(number := int(token.text), position, len(moves))
            else:
                moves.append(reader(position, token))
                position = position.play(moves[-1])
        except EngineError as error:
            raise _BadMoveError(f"line {token.line}, move {number}: {error}", len(moves)) from None
    return moves


def _annotate(game: Game, text: GameText, reader: MoveReader) -> MoveTree:
    """Return the main line as a tree, with its comments, marks and variations."""
    builder, moves = TreeBuilder(game.start), iter(game.moves)
    places = [(ROOT, ROOT)]  # after each token of the body: the nodes before and after the move
    for token in text.body:
        node = places[-1][1]
        places.append(
            places[-1] if token.kind == "number" else (node, builder.play(node, next(moves)))
        )
    for index, token in text.annotations:
        before, node = places[index]
        if token.kind != "variation":
            _note(builder, node, token)
            continue
        try:  # first on a scratch tree, so that half of it is never added
            _add_variation(TreeBuilder(builder.positions[before]), ROOT, token, reader)
        except EngineError:  # it is prose in brackets, or has a wrong move
            builder.comment(node, token.text)
        else:
            _add_variation(builder, before, token, reader)
    return builder.finish()


def _add_variation(builder: TreeBuilder, start: int, variation: Token, reader: MoveReader) -> None:
    """Add the moves in a pair of brackets, which replace the move that was played at `start`."""
    before = node = start
    enclosing: list[tuple[int, int]] = []
    early: list[Token] = []  # comments that come before a variation's first move
    for token in variation.inner:
        if token.kind == "open":
            enclosing.append((before, node))
            node = before
        elif token.kind == "close":
            if node == before:
                raise EngineError("a variation has no moves")
            before, node = enclosing.pop()
        elif token.kind in ("comment", "mark"):
            early.append(token)
        elif token.kind not in ("number", "result"):
            before, node = node, builder.play(node, reader(builder.positions[node], token))
        if node != before:
            for each in early:
                _note(builder, node, each)
            early.clear()


def _note(builder: TreeBuilder, node: int, token: Token) -> None:
    if token.kind == "comment":
        builder.comment(node, token.text)
    elif re.fullmatch(r"[!?]{1,2}|\$[0-9]{1,3}", token.text):
        builder.mark(node, MARKS.get(token.text, token.text))


class _Numbering:
    """Checks a record's move numbers, which show where a move has been lost.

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

    def check(self, number: int, position: Position, ply: int) -> None:
        # Where Black starts, some records still begin each number with Red and some do not.
        by_red = self.written + position.move_number - self.move_number
        if self.ply >= 0 and number not in (by_red, self.current(position, ply)):
            raise EngineError(
                f"the moves so far lead to move {by_red}; is one missing, or written twice?"
            )
        if number != self.written or self.ply < 0:
            self.written, self.ply, self.move_number = number, ply, position.move_number


def _spelled_as(move: str) -> Side | None:
    """Return the side whose spelling this is, in a record that spells the two differently."""
    if not move.isascii():
        return Side.RED if move[-1] in NUMERALS else Side.BLACK
    if sum(map(str.isalpha, move)) == 1:
        return Side.RED if move.isupper() else Side.BLACK
    return None
