"""The built-in opponent's search. `scripts/xiangqi_match.py` measures its strength."""

from random import Random

import pytest
from hypothesis import given, settings

from engine import EngineError
from games.xiangqi.computer import best_move
from games.xiangqi.computer.levels import LEVELS
from games.xiangqi.rules import Game, Position
from tests.games.xiangqi.lines import games
from tests.games.xiangqi.player import SHORT_MATE

pytestmark = pytest.mark.slow  # the first run on a machine compiles the search


def game_from(fen, moves=""):
    return Game(Position.from_fen(fen), moves.split())


@pytest.fixture(scope="module")
def memory():
    from games.xiangqi.computer.memory import new_memory

    return new_memory()


@settings(max_examples=40)
@given(game=games())
def test_the_compiled_board_agrees_with_the_rules(memory, game):
    from games.xiangqi.computer import board

    board.set_up(memory, game)
    found = {}
    for move in memory.moves[0][: board.generate(memory, 0, False)].tolist():
        if board.make(memory, move):
            found[move] = bool(memory.checks[memory.length])
            board.unmake(memory)
    position = game.position
    assert found == {board.encode(m): position.play(m).in_check for m in position.legal_moves()}


@settings(max_examples=20)
@given(game=games())
def test_the_evaluation_is_the_same_for_either_colour(memory, game):
    from games.xiangqi.computer.board import set_up
    from games.xiangqi.computer.evaluation import evaluate

    position, scores = game.position, set()
    turned = Position(position.board[::-1].swapcase(), not position.red_to_move, 0, 1)
    for each in (Position(position.board, position.red_to_move, 0, 1), turned):
        set_up(memory, Game(each))
        scores.add(evaluate(memory))
    assert len(scores) == 1


def wins_within(game, moves):
    """Whether level 5 mates against every defence, with no time for anything but its proof."""
    after = game.play(best_move(game, 5, 0.001))
    if after.reason in ("checkmate", "stalemate"):
        return True
    replies = after.position.legal_moves()
    return moves > 1 and all(wins_within(after.play(reply), moves - 1) for reply in replies)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("4k4/9/1R7/9/9/9/9/9/9/R2K5 w", 2),
        ("3k5/9/9/4P4/9/9/9/9/9/4K4 w", 3),  # by stalemate, with no check at all
        ("2ba1a3/3k2P2/2P5P/9/4R4/9/9/B4C3/N3A4/3A1KB2 w", 3),  # after a quiet move
    ],
)
def test_the_top_level_finds_a_short_mate_however_little_time_it_has(fen, moves):
    assert wins_within(game_from(fen), moves)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("fen", "cycle"),
    [
        ("4k4/R8/9/9/9/9/9/6ppp/5r2r/3K5 w", "a8a9 e9e8 a9a8 e8e9"),
        ("3k5/9/9/2c6/9/9/1R7/9/9/4K4 w", "b3c3 c6b6 c3b3 b6c6"),
    ],
)
def test_no_level_loses_by_perpetual_check_or_chase(fen, cycle, level):
    whole = game_from(fen, f"{cycle} {cycle}")
    assert (whole.result, whole.reason[:9]) == ("0-1", "perpetual")
    assert best_move(whole.take_back(2), level, 0.05, seed=1) != whole.moves[-2]


def test_a_repetition_that_the_opponent_has_forced_is_claimed():
    checks = "a8a9 e9e8 a9a8 e8e9 a8a9 e9e8 a9a8"
    assert str(best_move(game_from("4k4/R8/9/9/9/9/9/9/9/3K5 w", checks), 5, 0.05)) == "e8e9"


def test_level_one_takes_a_free_chariot_but_sometimes_overlooks_a_recapture():
    free = game_from("3k5/9/9/9/r7R/9/9/9/9/4K4 w")
    assert {str(best_move(free, 1, seed=seed)) for seed in range(10)} == {"i5a5"}
    guarded = game_from("r2k5/9/9/9/c7R/9/9/9/4A4/4K4 w")
    takes = [str(best_move(guarded, 1, seed=seed)) == "i5a5" for seed in range(20)]
    assert 0 < sum(takes) < 15
    assert str(best_move(guarded, 3, seed=0)) != "i5a5"


def test_level_three_beats_level_one():
    from games.xiangqi.computer.root import Searcher

    game, rng, players = Game(), Random(0), [(Searcher(), LEVELS[n]) for n in (1, 3)]
    while game.result == "*":
        searcher, level = players[len(game.moves) % 2]
        game = game.play(searcher.think(game, level, 600, rng).move)
    assert game.result == "0-1"


def test_the_search_stops_when_its_clock_says_so():
    from games.xiangqi.computer.root import Searcher

    searcher = Searcher(clock=lambda: searcher.nodes / 1e6)
    searcher.think(Game(), LEVELS[5], 0.1, Random(0))
    assert 50_000 < searcher.nodes < 140_000


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((Game(), 6), "no level 6"),
        ((Game(), 5, float("nan")), "time above 0"),
        ((Game(moves=SHORT_MATE),), "over, by checkmate"),
    ],
)
def test_a_question_with_no_answer_is_refused(arguments, words):
    with pytest.raises(EngineError, match=words):
        best_move(*arguments)
