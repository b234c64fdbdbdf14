import shlex
import sys
from contextlib import closing

import pytest

from engine import EngineError
from games.xiangqi.opponent import Answer, Program, split_command
from games.xiangqi.rules import Game, Position
from tests.games.xiangqi.programs import STOCKFISH, needs_stockfish, scripted
from tests.plugins.net.harness import eventually

# After these moves only a0a9 mates at once, and a9 is a10 to a program that counts from 1.
MATE_IN_ONE = Game(Position.from_fen("4k4/9/1R7/9/8p/9/9/9/9/R2K5 w"), ["b7b8", "i5i4"])
UCI_ONLY = shlex.join(["sh", "-c", f"grep --line-buffered -v ^ucci | {STOCKFISH}"])


@pytest.fixture
def hurry(monkeypatch):
    """Cuts short the wait for an answer in UCCI."""
    monkeypatch.setattr("games.xiangqi.opponent.UCCI_WAIT", 0.1)


def answer(command, game, patience=10):
    with closing(Program(command, think=0.2, patience=patience)) as program:
        program.ask(7, game)
        return awaited(program)


def awaited(program):
    answers = []
    eventually(lambda: answers, lambda: answers.extend(program.poll()))
    return answers[0]


@needs_stockfish
@pytest.mark.parametrize("command", ["fairy-stockfish", UCI_ONLY])
def test_a_real_program_finds_the_mate_in_either_protocol(command):
    assert answer(command, MATE_IN_ONE) == Answer(7, "a0a9")


@needs_stockfish
@pytest.mark.parametrize("command", ["fairy-stockfish", UCI_ONLY])
def test_a_real_program_plays_on_for_either_side(command, hurry):
    game = Game()
    with closing(Program(command, think=0.02)) as program:
        for ply in range(8):
            program.ask(ply, game)
            asked, move, fault = awaited(program)
            assert (asked, fault) == (ply, "")
            game = game.play(move)


def test_no_call_waits_for_a_program_that_reads_nothing():
    asleep = shlex.join([sys.executable, "-c", "import time; time.sleep(600)"])
    with closing(Program(asleep, patience=600)) as program:
        for number in range(10_000):
            program.ask(number, MATE_IN_ONE)
        assert program.poll() == []


def test_a_program_that_dies_between_moves_is_reported_unasked():
    with closing(Program(scripted("print('bestmove h2e2'); sys.exit(9)"))) as program:
        program.ask(1, Game())
        answers = []
        eventually(lambda: len(answers) == 2, lambda: answers.extend(program.poll()))
    assert answers[0].move == "h2e2"
    assert "exit status 9" in answers[1].fault


def test_a_uci_program_made_for_xiangqi_counts_ranks_from_zero(hurry):
    assert answer(scripted("print('bestmove h2e2 ponder h9g7')", "uci"), Game()).move == "h2e2"


@pytest.mark.parametrize(
    ("on_go", "fault"),
    [
        ("sys.exit(3)", "crashed or quit (exit status 3)"),
        ("print('bestmove a0a9')", "no legal move"),
        ("print('nobestmove')", "no legal move"),
        ("pass", "stopped answering"),
    ],
)
def test_a_failing_program_becomes_a_message(on_go, fault):
    patience = 2 if on_go == "pass" else 20
    assert fault in answer(scripted(on_go), Game(), patience=patience).fault


def test_a_program_of_another_kind_is_named_as_such(hurry):
    assert "neither UCI nor UCCI" in answer(scripted("pass", "gtp"), Game(), patience=0.2).fault


@pytest.mark.parametrize("command", ["no-such-program --fast", "", "'open"])
def test_a_command_that_cannot_run_is_refused(command):
    with pytest.raises(EngineError, match="opponent"):
        Program(command)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\fish.exe" -v', [r"C:\Program Files\fish.exe", "-v"]),
        (r"'C:\My Games\fish.exe'", [r"C:\My Games\fish.exe"]),
        (r'C:\O\'Neil#1\fish.exe --net="D:\a b\"', [r"C:\O\'Neil#1\fish.exe", "--net=D:\\a b\\"]),
        (r'"\\server\games\fish"', [r"\\server\games\fish"]),
    ],
)
def test_a_windows_command_keeps_its_backslashes_and_loses_its_quotes(command, words):
    assert split_command(command, windows=True) == words
