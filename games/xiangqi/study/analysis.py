"""The computer as an adviser: a hint for one position, and a review of each move of a game."""

import math
from dataclasses import dataclass, field

from engine import AutoResource, EngineError, Outside, World

from ..board.view import Board
from ..computer.process import LOADING, SearchProcess
from ..computer.scores import MATE
from ..match import Match
from ..play.table import Mode, Notice
from ..rules import DRAW, UNFINISHED, Game, Side, win_for
from ..rules.game import shared_moves

LEVEL = 5
HINT_SECONDS, REVIEW_SECONDS = 1.0, 0.25  # for each position
SCORE_SCALE = 300  # a lead of this much is taken to win 73% of the points
MISTAKE, BLUNDER = 0.12, 0.24  # the share of the points that a move throws away


@dataclass
class Hint:
    """The position for which the player wants a hint, and the move once it is found."""

    fen: str | None = None
    move: str | None = None


@dataclass
class Review:
    """The computer's opinion of each position of the line on the board, as far as it has got."""

    is_on: bool = False
    fen: str = ""
    """The line's first position."""
    moves: list[str] = field(default_factory=list)
    scores: dict[int, int] = field(default_factory=dict)
    """For Red, by the number of moves played."""
    best: dict[int, str] = field(default_factory=dict)
    """The computer's move in each of those positions."""

    def is_of(self, line: Game) -> bool:
        """Tell whether it is on, and about this line. A frame can come before it has caught up."""
        return self.is_on and (self.fen, self.moves) == (line.start.fen, [*map(str, line.moves)])

    def mark(self, index: int, line: Game) -> str:
        """Return `??` if the line's move `index` is a blunder, `?` for a mistake, or nothing."""
        if (
            not {index, index + 1} <= self.scores.keys()
            or self.best.get(index) == self.moves[index]
        ):
            return ""
        before, after = (expected_points(self.scores[ply]) for ply in (index, index + 1))
        lost = before - after if line.positions[index].red_to_move else after - before
        return "??" if lost >= BLUNDER else "?" if lost >= MISTAKE else ""


@dataclass
class Adviser(AutoResource):
    """The condition of the search that gives hints and reviews."""

    __state__ = None  # only the status card reads it, and older replays lack it

    is_loading: bool = False


def expected_points(score: int) -> float:
    """Return the share of the points that a score is likely to bring, from 0 to 1."""
    return 0.5 + 0.5 * math.tanh(score / SCORE_SCALE / 2)


def find_hint(hint: Hint, board: Board, world: World) -> None:
    """Ask for the hint until it comes, and forget it when the board changes."""
    if hint.fen is not None and (hint.fen != board.game.position.fen or not board.mover):
        hint.fen = hint.move = None
    if hint.fen is not None and hint.move is None:
        try:
            reply = _ask(world, "hint", board.game, HINT_SECONDS)
        except EngineError as error:
            hint.fen = None
            world.resource(Notice).show(error)
        else:
            hint.move = reply[0] if reply else None


def review_game(review: Review, board: Board, match: Match, mode: Mode, world: World) -> None:
    """Score one position after another, and keep the scores for as long as the line is the same.

    It goes backwards, so that the search knows where the moves that were played led.
    """
    line = board.line(match)
    review.is_on &= bool(line.moves) and (mode is Mode.LOCAL or match.finished)
    if not review.is_on:
        return
    if not review.is_of(line):
        moves = [str(move) for move in line.moves]
        kept = 1 + shared_moves(moves, review.moves) if line.start.fen == review.fen else 0
        review.fen, review.moves = line.start.fen, moves
        review.scores = {ply: score for ply, score in review.scores.items() if ply < kept}
        review.best = {ply: move for ply, move in review.best.items() if ply < kept}
    if (ply := max(set(range(len(line.moves) + 1)) - review.scores.keys(), default=None)) is None:
        return
    game = line.take_back(len(line.moves) - ply)
    if ply == len(line.moves) and game.result != UNFINISHED:
        review.scores[ply] = {DRAW: 0, win_for(Side.RED): MATE}.get(game.result, -MATE)
        return
    try:
        reply = _ask(world, "review", game, REVIEW_SECONDS)
    except EngineError as error:
        review.is_on = False
        world.resource(Notice).show(error)
        return
    if reply:
        review.scores[ply] = reply[1] if game.position.red_to_move else -reply[1]
        review.best[ply] = reply[0]


def _ask(world: World, purpose: str, game: Game, seconds: float) -> tuple[str, int] | None:
    """Return the best move and its score, once the search has them."""
    search, outside = world.resource(SearchProcess), world.resource(Outside)
    reply = outside.fetch(purpose, lambda: search.ask(purpose, game, LEVEL, seconds))
    world.resource(Adviser).is_loading = reply == LOADING
    return None if reply == LOADING else reply
