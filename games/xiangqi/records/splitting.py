"""Splitting a text's tokens into games, and leaving out titles and footers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from engine import EngineError

from .record import RESULTS
from .tokens import ANNOTATIONS, BOARD, Budget, Token

# Such a word is a mistyped move, and to skip it as a title would lose that move.
NEARLY_A_MOVE = re.compile(r"\S{1,3}[-+=.进進退平]\S{0,2}(?<![A-Za-z.])|[a-i][0-9]\S{2,3}")


@dataclass
class GameText:
    """One game as written, with its moves not yet read."""

    tags: dict[str, Token] = field(default_factory=dict)
    body: list[Token] = field(default_factory=list)  # numbers, moves, and words among them
    annotations: list[tuple[int, Token]] = field(default_factory=list)  # after so much of the body
    prose: Token | None = None  # the first word that was skipped where the moves should begin
    result: str = ""
    ended: bool = False
    budget: Budget = field(default_factory=Budget)


def split_games(tokens: Iterable[Token]) -> Iterator[GameText]:
    """Yield each game as soon as it is complete, so that an error in a later one does no harm."""
    game = GameText()
    for _, line in groupby(tokens, lambda token: token.line):
        for token in _without_prose(line, game):
            if _begins_another(token, game):
                yield game
                game = GameText()
            _add(token, game)
    if game.tags or game.body or game.prose:
        yield game


def _without_prose(line: Iterator[Token], game: GameText) -> Iterator[Token]:
    """Drop a title or a footer: a line of words, before or after the moves, that holds no move."""
    for first in line:
        if first.kind not in ANNOTATIONS:
            break
        yield first
    else:
        return
    if first.kind not in ("word", "algebraic") or (game.body and not game.ended):
        yield first
        yield from line
        return
    whole = [first]
    for token in line:
        game.budget.spend(token)
        whole.append(token)
    game.budget.spend(first)
    rest = [token for token in whole[1:] if token.kind not in ANNOTATIONS]
    if first.kind == "algebraic" and all(token.kind != "word" for token in rest):
        yield from whole
        return
    if first.text.upper().startswith("[FEN") or any(re.search(BOARD, t.text) for t in rest):
        raise EngineError(f'line {first.line}: a FEN tag is written [FEN "..."], on one line')
    kinds = [token.kind for token in (first, *rest)]
    if "move" in kinds or kinds.count("algebraic") > 1 or "number algebraic" in " ".join(kinds):
        place = "" if game.ended else ", move 1"
        raise EngineError(
            f"line {first.line}{place}: {first.text[:20]!r} stands before a move, but is not one; "
            "put remarks in { }"
        )
    if not game.ended and not rest and NEARLY_A_MOVE.fullmatch(first.text):
        yield first
    elif not game.ended:
        game.prose = game.prose or first
    yield from (token for token in whole if token.kind == "comment")


def _begins_another(token: Token, game: GameText) -> bool:
    if token.kind == "tag":
        if game.body or game.ended:
            return True
        # A game may have no moves. Then a blank line separates its tags from the next game's.
        return token.name in game.tags and token.line > _last_line(game) + 1
    return game.ended and bool(game.body) and token[:2] == ("number", "1")


def _last_line(game: GameText) -> int:
    return next(reversed(game.tags.values())).line


def _add(token: Token, game: GameText) -> None:
    if token.kind == "tag":
        earlier = game.tags.pop(token.name, token)
        if token.name == "FEN" and earlier.text != token.text:
            raise EngineError(f"line {token.line}: the game has two FEN tags; remove one")
        game.tags[token.name], game.prose = token, None
    elif token.kind in ANNOTATIONS:
        if token.kind == "comment" or not game.ended:
            game.annotations.append((len(game.body), token))
    elif token.kind == "rule":
        game.ended = game.ended or bool(game.body)
    elif token.kind == "result":
        if game.body or game.tags:
            game.result, game.ended = game.result or RESULTS[token.text], True
    elif not game.ended:
        game.body.append(token)
    elif token.kind in ("move", "algebraic"):
        raise EngineError(f"line {token.line}: {token.text} comes after the end of the game")
    game.budget.spend(token)
