"""Telling the games of a file from each other, and from titles and footers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from engine import EngineError

from .tokens import RESULTS, Token

TOKEN_LIMIT = 30_000  # a game; the rules end any game within about 3,100 plies


@dataclass
class Sheet:
    """One game as written, with its moves not yet read."""

    tags: dict[str, Token] = field(default_factory=dict)
    body: list[Token] = field(default_factory=list)  # numbers, moves, and words among them
    prose: list[Token] = field(default_factory=list)  # the first word that was passed over
    result: str = ""
    ended: bool = False


def sheets(tokens: Iterable[Token]) -> Iterator[Sheet]:
    """Yield each game as soon as it is whole, so that a fault in a later one does no harm."""
    sheet = Sheet()
    for _, line in groupby(tokens, lambda token: token.line):
        for token in _without_prose(line, sheet):
            if _begins_another(token, sheet):
                yield sheet
                sheet = Sheet()
            _add(token, sheet)
    if sheet.tags or sheet.body:
        yield sheet


def _without_prose(line: Iterator[Token], sheet: Sheet) -> Iterator[Token]:
    """Drop a title or a footer: a line of words, before or after the moves, that holds no move."""
    first = next(line)
    if first.kind != "word" or (sheet.body and not sheet.ended):
        yield first
        yield from line
    elif first.text.upper().startswith("[FEN"):
        raise EngineError(f'line {first.line}: a FEN tag is written [FEN "..."], on one line')
    elif any(token.kind == "move" for token in line):
        raise EngineError(
            f"line {first.line}: {first.text[:20]!r} stands before a move, but is not one; "
            "put remarks in { }"
        )
    elif not sheet.prose:
        sheet.prose.append(first)


def _begins_another(token: Token, sheet: Sheet) -> bool:
    if token.kind == "tag":
        return bool(sheet.body) or sheet.ended or token.name in sheet.tags
    return sheet.ended and bool(sheet.body) and token[:2] == ("number", "1")


def _add(token: Token, sheet: Sheet) -> None:
    if token.kind == "tag":
        sheet.tags[token.name] = token
    elif token.kind == "rule":
        sheet.ended = sheet.ended or bool(sheet.body)
    elif token.kind == "result":
        if sheet.body or sheet.tags:
            sheet.result, sheet.ended = sheet.result or RESULTS[token.text], True
    elif not sheet.ended:
        sheet.body.append(token)
    elif token.kind == "move":
        raise EngineError(f"line {token.line}: {token.text} comes after the end of the game")
    if len(sheet.body) + len(sheet.tags) > TOKEN_LIMIT:
        raise EngineError(f"line {token.line}: a game may have {TOKEN_LIMIT:,} items at most")
