"""Telling the games of a file from each other, and from titles and footers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from engine import EngineError

from .tokens import BOARD, RESULTS, Token

TOKEN_LIMIT = 30_000  # a game; the rules end any game within about 3,100 plies
# Such a word is a slip in a move, and to pass over it as a title would lose that move.
NEARLY_A_MOVE = re.compile(r"\S{1,3}[-+=.进進退平]\S{0,2}(?<![A-Za-z.])|[a-i][0-9]\S{2,3}")


@dataclass
class Sheet:
    """One game as written, with its moves not yet read."""

    tags: dict[str, Token] = field(default_factory=dict)
    body: list[Token] = field(default_factory=list)  # numbers, moves, and words among them
    prose: Token | None = None  # the first word passed over where the moves should begin
    result: str = ""
    ended: bool = False
    size: int = 0  # in tokens, with those passed over

    def count(self, tokens: int, line: int) -> None:
        """Note that the game has grown, and refuse one that no players could have made."""
        self.size += tokens
        if self.size > TOKEN_LIMIT:
            raise EngineError(
                f"line {line}: a game may have {TOKEN_LIMIT:,} moves, numbers and words at most; "
                "is this a record?"
            )


def sheets(tokens: Iterable[Token]) -> Iterator[Sheet]:
    """Yield each game as soon as it is whole, so that a fault in a later one does no harm."""
    sheet = Sheet()
    for _, line in groupby(tokens, lambda token: token.line):
        for token in _without_prose(line, sheet):
            if _begins_another(token, sheet):
                yield sheet
                sheet = Sheet()
            _add(token, sheet)
    if sheet.tags or sheet.body or sheet.prose:
        yield sheet


def _without_prose(line: Iterator[Token], sheet: Sheet) -> Iterator[Token]:
    """Drop a title or a footer: a line of words, before or after the moves, that holds no move."""
    first = next(line)
    if first.kind != "word" or (sheet.body and not sheet.ended):
        yield first
        yield from line
        return
    rest = list(islice(line, TOKEN_LIMIT))
    sheet.count(1 + len(rest), first.line)
    if first.text.upper().startswith("[FEN") or any(re.search(BOARD, t.text) for t in rest):
        raise EngineError(f'line {first.line}: a FEN tag is written [FEN "..."], on one line')
    if any(token.kind == "move" for token in rest):
        place = "" if sheet.ended else ", move 1"
        raise EngineError(
            f"line {first.line}{place}: {first.text[:20]!r} stands before a move, but is not one; "
            "put remarks in { }"
        )
    if not sheet.ended and not rest and NEARLY_A_MOVE.fullmatch(first.text):
        yield first
    elif not sheet.ended:
        sheet.prose = sheet.prose or first


def _begins_another(token: Token, sheet: Sheet) -> bool:
    if token.kind == "tag":
        if sheet.body or sheet.ended:
            return True
        # A game may have no moves. Then a blank line parts its tags from the next game's.
        return token.name in sheet.tags and token.line > _last_line(sheet) + 1
    return sheet.ended and bool(sheet.body) and token[:2] == ("number", "1")


def _last_line(sheet: Sheet) -> int:
    return next(reversed(sheet.tags.values())).line


def _add(token: Token, sheet: Sheet) -> None:
    if token.kind == "tag":
        earlier = sheet.tags.pop(token.name, token)
        if token.name == "FEN" and earlier.text != token.text:
            raise EngineError(f"line {token.line}: the game has two FEN tags; remove one")
        sheet.tags[token.name], sheet.prose = token, None
    elif token.kind == "rule":
        sheet.ended = sheet.ended or bool(sheet.body)
    elif token.kind == "result":
        if sheet.body or sheet.tags:
            sheet.result, sheet.ended = sheet.result or RESULTS[token.text], True
    elif not sheet.ended:
        sheet.body.append(token)
    elif token.kind == "move":
        raise EngineError(f"line {token.line}: {token.text} comes after the end of the game")
    sheet.count(1, token.line)
