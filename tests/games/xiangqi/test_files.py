"""Opening a record, stepping through it, playing on, and saving."""

import json

import pytest

from engine import EngineError
from engine.testing import click, tap
from games.xiangqi.board.view import Board
from games.xiangqi.panel.scoresheet import Scoresheet
from tests.command import engine
from tests.games.xiangqi.player import SHORT_MATE, spot

LINE = ["h2e2", "h9g7", "h0g2", "i9h9"]
RECORDS = """[Red "胡"]
[Result "0-1"]
1. 炮二平五 马８进７ 2. 马二进三 车９平８ 0-1

[Red "Second"]
1. P7+1 P7+1 *
"""


@pytest.fixture
def record(tmp_path):
    (path := tmp_path / "two games.pgn").write_bytes(RECORDS.encode("gbk"))
    return path


def test_a_record_opens_with_its_whole_line_and_its_result(sit, record):
    player = sit(open=record)
    assert (player.match.moves, player.headline) == (LINE, "Black wins as recorded")
    assert sit(open=str(record), game=2).match.moves == ["c3c4", "g6g5"]


def test_real_records_open_with_their_main_lines(sit, shared):
    folder = shared / "xiangqi"
    listed = json.loads((folder / "records.json").read_text())
    for name in list(listed)[::3]:
        for number, game in enumerate(listed[name]["games"][:2], start=1):
            player = sit(open=folder / "records" / name, game=number)
            assert player.match.moves == game["moves"].split(), name
            assert len(player.pieces) == sum(map(str.isalpha, game["final_fen"].split()[0]))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"XQ\x12" + bytes(99), "XQF"),
        (b"1. C2=5 H8+7\n2. R1+5", "line 2, move 2"),
        (16 * 2**20 + 1, "16 MB"),
    ],
)
def test_a_record_is_refused_with_its_name_and_the_reason(sit, tmp_path, data, words):
    (tmp_path / "bad.pgn").write_bytes(bytes(data))
    with pytest.raises(EngineError, match=f"bad.pgn.*{words}"):
        sit(open=tmp_path / "bad.pgn")


def test_a_refused_record_ends_the_command_with_an_error(tmp_path):
    (tmp_path / "bad.pgn").write_text("1. C2=5 H8+7\n2. R1+5")
    done = engine("run", "xiangqi", "--headless", "--ticks", 1, "--open", "bad.pgn", cwd=tmp_path)
    assert done.returncode != 0
    reason = "line 2, move 2: R1+5 is not a legal move for Red"
    assert done.stderr == f"engine: cannot open bad.pgn: {reason}\n"


def test_stepping_changes_the_board_and_never_the_match(sit, record):
    player = sit(open=record)
    before = player.app.state()["resources"]["Match"]
    player.key("home", "left", "right")
    player.settle()
    assert (player.pieces[231], player.pieces[41]) == (spot("e2"), spot("h9"))
    player.press("forward", "forward", "back")
    player.settle()
    assert (player.pieces[41], player.pieces[241]) == (spot("g7"), spot("h0"))
    player.key("end", "right")
    player.settle()
    assert player.pieces[21] == spot("h9")
    assert player.app.state()["resources"]["Match"] == before


def test_a_held_key_runs_through_the_game(sit, record):
    player = sit(open=record)
    tap(player.app, "left", ticks=40)
    assert player[Board].ply == 0


@pytest.mark.parametrize(
    ("options", "ply"),
    [
        ({"moves": " ".join(LINE)}, 3),
        ({"fen": "3k5/9/9/9/9/9/9/9/9/R3K4 b", "moves": "d9d8 a0a1 d8d9"}, 2),
    ],
)
def test_a_click_in_the_list_goes_to_that_move(sit, options, ply):
    player = sit(**options)
    click(player.app, 800, 137)  # Red's move in the second row
    assert player[Board].ply == ply


def test_the_list_follows_the_board_and_the_wheel(sit):
    shuffle = [f"{f}{a}{f}{b}" for f in "acgi" for a, b in ("34", "65")]
    shuffle += [move for r in range(2) for move in (f"a{r}a{r + 1}", f"a{9 - r}a{8 - r}")]
    shuffle += [move for r in range(2) for move in (f"i{r}i{r + 1}", f"i{9 - r}i{8 - r}")]
    shuffle += ["h2h3", "h7h6", "b2b3", "b7b6", "e0e1", "e9e8", "h0g2", "h9g7", "b0c2", "b9c7"]
    player = sit(moves=" ".join(shuffle))
    assert player[Scoresheet].first_row == 13 - 11
    player.key("home")
    assert player[Scoresheet].first_row == 0
    player.app.input.move_mouse(800, 200)
    player.app.input.scroll(-9)
    player.app.step()
    assert (player[Scoresheet].first_row, player[Board].ply) == (2, 0)


def test_a_move_at_the_end_plays_on_past_a_recorded_result(sit, record):
    player = sit(open=record)
    player.move("i0h0")
    assert (player.match.moves, player.match.result) == ([*LINE, "i0h0"], "*")


def test_a_move_in_an_earlier_position_replaces_the_rest_only_by_consent(sit, record):
    player = sit(open=record)
    player.key("left", "left")
    player.move("b0c2")
    assert "the 2 moves that follow" in list(player.dialog)[1].text
    player.press("cancel")
    assert player.match.moves == LINE
    player.move("b0c2")
    player.press("ok")
    assert (player.match.moves, player[Board].ply) == (["h2e2", "h9g7", "b0c2"], None)


def test_the_last_move_can_be_played_otherwise_after_mate(sit):
    player = sit(moves=" ".join(SHORT_MATE))
    player.key("left")
    player.move("b4c4")
    player.press("ok")
    assert (player.match.moves[-1], player.match.result) == ("b4c4", "*")


def save_as(player, path):
    player.press("save")
    player.type("file", path)
    player.key("return")


def test_a_saved_game_opens_as_it_was(sit, tmp_path):
    player = sit(fen="3k5/9/9/9/9/9/9/9/9/R3K4 b", moves="d9d8 a0a1")
    player.press("resign", "ok")
    player.key("home")
    save_as(player, tmp_path / "残局")
    assert str(tmp_path / "残局.pgn") in player.news
    assert '[Termination "resignation"]' in (tmp_path / "残局.pgn").read_text()
    again = sit(open=tmp_path / "残局.pgn").match
    assert (again.moves, again.result) == (["d9d8", "a0a1"], "1-0")
    assert again.fen == "9/3k5/9/9/9/9/9/9/R8/4K4 b - - 2 2"


def test_a_record_keeps_its_tags_when_saved(sit, record):
    save_as(sit(open=record), record.with_name("copy.pgn"))
    assert '[Red "胡"]' in record.with_name("copy.pgn").read_text("utf-8")


def test_two_keys_save_in_the_working_folder(sit, tmp_path, monkeypatch):
    player = sit(moves="h2e2")
    monkeypatch.chdir(tmp_path)
    player.key("s", "return")
    (saved,) = tmp_path.glob("xiangqi-*.pgn")
    assert "1. H2-E2" in saved.read_text()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two games.pgn", "already"),
        ("two games", "already"),
        (".", "already"),
        ("two games.pgn/x", "Cannot write"),
        ("x" * 300, "Cannot write"),
    ],
)
def test_a_save_that_cannot_be_made_says_so_and_replaces_nothing(sit, record, name, words):
    player = sit(moves="h2e2")
    save_as(player, record.parent / name)
    assert words in player.dialog["problem"].text
    assert record.read_bytes() == RECORDS.encode("gbk")
