"""A match at one board: the flags that start it, the buttons, and the clocks."""

import json
import random
import subprocess
import sys

import pytest

from engine import EngineError
from games.xiangqi.board.view import Board
from games.xiangqi.panel.wording import clock_face
from games.xiangqi.play.table import Play
from games.xiangqi.rules import Move, point_name
from tests.command import engine
from tests.games.xiangqi.player import SHORT_MATE

OPENING_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
PERPETUAL = "4k4/R8/9/9/9/9/9/9/9/3K5 w"


@pytest.mark.parametrize("options", [{}, {"local": True}, {"host": 0, "bind": "127.0.0.1"}])
def test_the_match_is_in_the_state_once_start_has_run(sit, options):
    match = sit(**options).app.state()["resources"]["Match"]
    assert (match["fen"], match["moves"], match["result"]) == (OPENING_FEN, [], "*")


def test_importing_the_game_loads_no_pygame():
    code = "import sys, games.xiangqi; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_whole_game_ends_in_mate_and_takes_no_more_moves(sit):
    player = sit(local=True)
    player.move(*SHORT_MATE, "e9e8")
    assert (player.match.moves, player.match.result) == (SHORT_MATE, "1-0")
    assert player.headline == "Red wins by checkmate"


def test_the_headline_tells_the_turn_and_check(sit):
    player = sit(fen=PERPETUAL)
    assert player.headline == "Red to move"
    player.move("a8a9")
    assert player.headline == "Check! Black to move"


def test_moves_given_by_flag_count_for_repetition(sit):
    player = sit(fen=PERPETUAL, moves="a8a9 e9e8 a9a8 e8e9 a8a9 e9e8 a9a8")
    assert player.match.result == "*"
    player.move("e8e9")
    assert player.headline == "Black wins by perpetual check"


def test_the_command_line_gives_the_result_of_its_moves(tmp_path):
    flags = ["--fen", PERPETUAL, "--moves", "a8a9 e9e8 a9a8 e8e9 " * 2, "--state", "-"]
    done = engine("run", "xiangqi", "--headless", "--ticks", 0, *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["resources"]["Match"]["result"] == "0-1"


def test_moves_may_be_in_any_notation(sit):
    assert sit(moves="炮二平五, H8+7 H0-G2").match.moves == ["h2e2", "h9g7", "h0g2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"moves": "h2e2 h0g2"}, "move 2: h0g2 is illegal: it is Black's turn"),
        ({"fen": "4k4/9/9/9/9/9/9/9/9/4K4 w"}, "generals face each other"),
        ({"fen": ""}, "impossible FEN"),
        ({"clock": "soon"}, "not a time control"),
        ({"join": "127.0.0.1:1"}, "names no room"),
        ({"host": 70000}, "no port 70000"),
        ({"local": True, "host": 0}, "--local does not go with --host"),
        ({"host": 0, "join": "127.0.0.1:1/a"}, "--host does not go with --join"),
        ({"fen": PERPETUAL, "join": "127.0.0.1:1/a"}, "--fen does not go with --join"),
        ({"moves": "h2e2", "open": "a.pgn"}, "--moves does not go with --open"),
        ({"game": 2}, "give --open"),
        ({"think": 0}, "--think is 0"),
        ({"background": "wod"}, "give wood, stone, paper or an image"),
    ],
)
def test_bad_flags_are_refused_with_the_reason(sit, options, words):
    with pytest.raises(EngineError, match=words):
        sit(**options)


def test_a_move_chosen_in_a_line_that_has_since_been_left_is_dropped(sit):
    player = sit(moves="b2e2")
    player.world.send(Play(Move.from_iccs("h9g7"), after=(Move.from_iccs("h2e2"),)))
    player.app.step()
    assert player.match.moves == ["b2e2"]


@pytest.mark.parametrize("seed", range(2))
def test_the_pieces_are_the_position_after_any_moves_and_buttons(sit, seed):
    player, chance = sit(local=True, clock="0.05+0.2"), random.Random(seed)
    for _ in range(150):  # the game's own CHECK system asserts it after each tick
        board = player[Board]
        if board.mover and not player.dialog and chance.random() < 0.7:
            player.drag(str(chance.choice(board.game.position.legal_moves())))
        else:
            player.press(chance.choice(sorted(player.buttons - {"save", "menu", "look"})))
    player.settle()
    codes = player[Board].codes
    assert player.pieces == {code: player.spot(point_name(at)) for at, code in codes.items()}


def test_resigning_asks_first(sit):
    player = sit(moves="h2e2")
    player.press("resign", "cancel")
    assert player.match.result == "*"
    player.press("resign", "ok")
    assert player.headline == "Red wins by resignation"


def test_a_resignation_that_is_overtaken_by_the_flag_changes_nothing(sit):
    player = sit(local=True, clock="0.01+0")
    player.move("h2e2", "h9g7")
    player.press("resign")
    player.app.step(40)
    player.press("ok")
    assert player.headline == "Black wins on time"


def test_a_draw_needs_the_other_player(sit):
    player = sit(local=True)
    player.press("draw")
    assert player.news == "Red offers a draw."
    player.press("decline")
    assert player.match.result == "*"
    player.move("h2e2")
    player.press("draw", "accept")
    assert (player.match.result, player.headline) == ("1/2-1/2", "Draw by agreement")


def test_a_take_back_undoes_one_move(sit):
    player = sit(moves="h2e2 h9g7")
    player.press("takeback")
    assert player.match.moves == ["h2e2"]
    player.press("takeback")
    assert player.match.fen == OPENING_FEN
    assert "takeback" not in player.buttons


def test_a_rematch_starts_over(sit):
    player = sit(moves=" ".join(SHORT_MATE))
    player.press("rematch")
    assert (player.match.fen, player.match.result, len(player.pieces)) == (OPENING_FEN, "*", 32)


@pytest.mark.parametrize("tick_rate", [30, 60])
def test_clocks_start_after_a_move_each_and_gain_the_increment(sit, tick_rate):
    player = sit(local=True, clock="1+5", tick_rate=tick_rate)
    player.app.step(tick_rate)
    player.move("h2e2", "h9g7")
    player.app.step(2 * tick_rate - 4)
    assert player.match.clock.red == pytest.approx(58 + 4 / tick_rate)
    player.move("h0g2")  # in four ticks
    assert (player.match.clock.red, player.match.clock.black) == (63, 60)


def test_the_side_whose_time_runs_out_loses(sit):
    player = sit(local=True, clock="0.02+0")
    player.move("h2e2", "h9g7")
    player.app.step(71)
    assert player.match.result == "*"
    player.app.step(2)
    player.move("h0g2")
    assert (player.match.result, player.match.clock.red, len(player.match.moves)) == ("0-1", 0, 2)


@pytest.mark.parametrize(
    ("seconds", "face"),
    [(600, "10:00"), (59.01, "1:00"), (3900, "1:05:00"), (7.3, "0:07.3"), (0.001, "0:00.1")],
)
def test_a_clock_shows_no_time_only_when_there_is_none(seconds, face):
    assert clock_face(seconds) == face
