import dataclasses
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import EngineError
from games.xiangqi.rules import OPENING, Game, Move, Position
from tests.games.xiangqi.lines import games

OPENING_BOARD = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"


def perft(position, depth):
    moves = position.legal_moves()
    return len(moves) if depth == 1 else sum(perft(position.play(m), depth - 1) for m in moves)


def played(fen, moves):
    game = Game(Position.from_fen(fen))
    for move in moves.split():
        game = game.play(move)
    return game


def rows(shared, name):
    return json.loads((shared / "xiangqi" / name).read_text())


def test_the_opening_has_the_published_move_counts():
    assert [perft(OPENING, depth) for depth in (1, 2, 3)] == [44, 1920, 79666]


@pytest.mark.slow
def test_move_counts_agree_with_the_published_table(shared):
    for row in rows(shared, "perft.json"):
        for depth, count in row["counts"].items():
            if count < 400_000:
                assert perft(Position.from_fen(row["fen"]), int(depth)) == count, row["fen"]


def test_legal_moves_agree_with_other_programs(shared):
    for row in rows(shared, "positions.json"):
        position = Position.from_fen(row["fen"])
        assert sorted(map(str, position.legal_moves())) == row["legal"].split()
        assert (position.fen, position.in_check) == (row["fen"], row["in_check"])
        assert position.can_move == bool(row["legal"])


def test_rulings_agree_with_another_program(shared):
    for row in rows(shared, "rulings.json"):
        assert played(row["fen"], row["moves"]).result == row["result"], row["name"]


@settings(max_examples=15)
@given(games())
def test_play_accepts_exactly_the_listed_moves(game):
    position, accepted = game.position, set()
    for source in (point for point in range(90) if position.side_at(point)):
        for target in range(90):
            try:
                position.play(Move(source, target))
                accepted.add(Move(source, target))
            except EngineError as error:
                assert "is illegal: " in str(error)
    assert accepted == set(position.legal_moves())
    assert Position.from_fen(position.fen) == position


@pytest.mark.parametrize("ending", ["w", "r", "w - - 0 1", "w - -", "W 0 1"])
def test_a_short_fen_has_red_to_move(ending):
    assert Position.from_fen(f"{OPENING_BOARD} {ending}").fen == f"{OPENING_BOARD} w - - 0 1"


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("", "needs the board"),
        (OPENING_BOARD, "side to move"),
        (f"{OPENING_BOARD} x", "not 'x'"),
        (f"{OPENING_BOARD} w - - -1 1", "two counts"),
        ("3k5/9/4K4 w", "3 ranks"),
        ("3k5/9/9/9/9/9/9/9/8/4K4 w", "rank 1 has 8 points"),
        ("3k5/9/9/9/9/9/9/9/Q8/4K4 w", "'Q' is no piece"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "Black has no general"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4 w", "Red has 3 chariots"),
        ("k8/9/9/9/9/9/9/9/9/4K4 w", "general can never stand on a9"),
        ("3k5/9/9/9/9/9/9/9/3A5/4K4 w", "advisor can never stand on d1"),
        ("3k5/9/9/9/9/2b6/9/9/9/4K4 w", "elephant can never stand on c4"),
        ("3k5/9/9/9/9/9/1P7/9/9/4K4 w", "soldier can never stand on b3"),
        ("3k5/9/9/9/9/P8/P8/9/9/4K4 w", "two soldiers on file a"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "generals face"),
        ("3k5/9/9/9/9/9/9/9/3R5/4K4 w", "Black is in check"),
    ],
)
def test_an_impossible_fen_gets_its_reason(fen, reason):
    with pytest.raises(EngineError, match=reason):
        Position.from_fen(fen)


@given(st.text("rnbakcpRNBAKCP0123456789/ w-²", max_size=80))
def test_any_text_is_a_fen_or_is_refused(text):
    try:
        assert Position.from_fen(text).fen
    except EngineError as error:
        assert "impossible FEN" in str(error)


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        (OPENING.fen, "h2", "not a move"),
        (OPENING.fen, "e4e5", "no piece on e4"),
        (OPENING.fen, "h7e7", "Red's turn"),
        (OPENING.fen, "a0b0", "your own horse"),
        (OPENING.fen, "b0d1", "hobbled by the piece on c0"),
        (OPENING.fen, "a0a5", "path is blocked"),
        (OPENING.fen, "h2h7", "exactly one screen"),
        (OPENING.fen, "a3b3", "once across the river"),
        (OPENING.fen, "d0c1", "cannot leave the palace"),
        ("3k5/9/9/9/9/2B6/9/9/9/4K4 w", "c4e6", "cannot cross the river"),
        ("3k5/9/9/9/9/2B6/3p5/9/9/4K4 w", "c4e2", "blocked by the piece on d3"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w", "e0d0", "would face each other"),
        ("3k5/4r4/9/9/9/9/9/9/4N4/4K4 w", "e1c2", "would be in check"),
        ("3k5/4c4/9/9/9/9/9/9/R8/4K4 w", "a1e1", "would be in check"),
        ("3k5/4r4/9/9/9/9/9/9/R8/4K4 w", "a1a2", "still be in check"),
        (OPENING.fen, Move(-1, 3), "from 0 to 89"),
    ],
)
def test_an_illegal_move_gets_its_reason(fen, move, reason):
    with pytest.raises(EngineError, match=reason):
        Position.from_fen(fen).play(move)


@pytest.mark.parametrize(
    ("fen", "moves", "result", "reason"),
    [
        ("4k4/R8/1R7/9/9/9/9/9/9/3K5 w", "b7b9", "1-0", "checkmate"),
        ("4k4/9/9/9/9/9/9/8r/9/5K3 b", "i2i1", "0-1", "stalemate"),
        (OPENING.fen, "h0g2 h9g7 g2h0 g7h9 " * 2, "1/2-1/2", "repetition"),
        (OPENING.fen, "h0g2 h9g7 g2h0 g7h9 h0g2 h9g7 g2h0", "*", ""),
        ("4k4/R8/9/9/9/9/9/9/9/3K5 w", "a8a9 e9e8 a9a8 e8e9 " * 2, "0-1", "perpetual check"),
        ("5k3/9/9/8c/9/9/9/7R1/9/3K5 w", "h2i2 i6h6 i2h2 h6i6 " * 2, "0-1", "perpetual chase"),
        ("5k3/9/9/r7c/9/9/9/7R1/9/4K4 w", "h2i2 i6h6 i2h2 h6i6 " * 2, "1/2-1/2", "repetition"),
        ("5k3/9/9/8c/9/9/9/7R1/9/3K5 w - - 99 70", "h2h3", "1/2-1/2", "move limit"),
        ("5k3/9/9/7c1/9/9/9/7R1/9/3K5 w - - 99 70", "h2h6", "*", ""),
        ("4k4/R8/1R7/9/9/9/9/9/9/3K5 w - - 99 70", "b7b9", "1-0", "checkmate"),
    ],
)
def test_a_game_ends_by_the_rules(fen, moves, result, reason):
    game = played(fen, moves)
    assert (game.result, game.reason) == (result, reason)


def test_only_a_record_goes_on_past_the_end():
    cycles = ["h0g2", "h9g7", "g2h0", "g7h9"] * 2
    with pytest.raises(EngineError, match="over, by repetition"):
        Game(OPENING, cycles).play("h2e2")
    assert Game(OPENING, [*cycles, "h2e2"]).result == "*"


def test_taking_back_restores_the_earlier_game():
    earlier = Game().play("h2e2")
    assert earlier.play("h9g7").play("e2e6").take_back(2) == earlier
    with pytest.raises(EngineError, match="2 of 1"):
        earlier.take_back(2)


def test_positions_and_games_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        OPENING.red_to_move = False
    with pytest.raises(dataclasses.FrozenInstanceError):
        Game().result = "1-0"


def test_the_rules_import_no_pygame(pytestconfig):
    code = "import sys, games.xiangqi.rules; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath).returncode == 0
