"""Playing the computer and studying, in the window. A scripted search stands in unless marked."""

import json
import multiprocessing
import os

import pytest

from engine import EngineError, load
from engine.check.sync_test import find_desync
from engine.testing import click, drag, step_until, tap
from games.xiangqi.board.view import Board
from games.xiangqi.computer.process import LOADING, SearchProcess
from games.xiangqi.panel.cards import StatusExtras
from games.xiangqi.play.table import Table
from games.xiangqi.records import read_record
from games.xiangqi.study.analysis import Review
from games.xiangqi.study.editor import CELLS
from plugins.ui import locate
from tests.games.xiangqi.lines import notes
from tests.games.xiangqi.player import SHORT_MATE, spot
from tests.plugins.net.harness import eventually

ANNOTATED = "{start} 1. h2e2 {central} h9g7 (1... h7e7 {same side} 2. h0g2) (1... b9c7) 2. h0g2 *"


@pytest.fixture
def answers(monkeypatch):
    """The search's reply, by the number of moves played."""
    answers = {}
    monkeypatch.setattr(SearchProcess, "start", lambda _: None)
    monkeypatch.setattr(
        SearchProcess, "ask", lambda _, __, game, *___: answers.get(len(game.moves))
    )
    return answers


@pytest.fixture
def clipboard(monkeypatch):
    held = [""]
    for module in ("clipboard", "editor"):
        write = f"games.xiangqi.study.{module}.write_clipboard"
        monkeypatch.setattr(write, lambda _, text: held.append(text))
    monkeypatch.setattr("games.xiangqi.study.clipboard.read_clipboard", lambda _: held[-1])
    return held


@pytest.fixture
def annotated(tmp_path):
    (path := tmp_path / "notes.pgn").write_text(ANNOTATED)
    return path


def test_only_a_player_with_a_profile_gets_the_tools(sit, tmp_path, monkeypatch):
    assert "hint" not in sit(local=True).buttons
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    assert "hint" in sit(local=True).buttons


@pytest.mark.parametrize(
    ("options", "words"),
    [({"computer": 0}, "no level 0"), ({"computer": 1, "opponent": "x"}, "go with")],
)
def test_a_wrong_computer_flag_is_refused(options, words):
    with pytest.raises(EngineError, match=words):
        load("games/xiangqi", **options)


def test_the_menu_starts_the_computer_and_a_rematch_can_swap_the_sides(sit, answers):
    answers |= {0: ("c3c4", 0), 1: ("h9g7", 0)}
    player = sit(menu=True)
    player.press("computer", "level", "ok")
    player.move("h2e2")
    player.app.step(30)
    assert (player.match.moves, player[Table].tags) == (
        ["h2e2", "h9g7"],
        {"Black": "Computer, level 3"},
    )
    player.press("resign", "ok")
    player.press("swap")
    player.app.step(30)
    assert (player.match.moves, player[Table].near, player.headline) == (
        ["c3c4"],
        "black",
        "Your move",
    )


def test_the_computers_clock_stands_still_while_it_loads(sit, answers):
    answers[3] = LOADING
    player = sit(computer=5, clock="0.05", think=0.01)
    answers[1] = ("h9g7", 0)
    player.move("h2e2")
    player.app.step(5)
    player.move("h0g2")
    player.app.step(200)
    assert player.match.clock.black == pytest.approx(3, abs=0.1)
    assert "getting ready" in player.news
    del answers[3]
    player.app.step(200)
    assert player.headline == "Red wins on time"


def test_a_hint_is_shown_until_the_board_changes(sit, answers):
    player = sit(local=True, menu=True)
    answers[0] = ("h2e2", 0)
    plain = player.app.screenshot().get_at(spot("f2"))
    player.key("h")
    assert player[StatusExtras].text == "Hint: 炮二平五"
    assert player.app.screenshot().get_at(spot("f2")) != plain
    player.move("c3c4")
    assert player[StatusExtras].text == ""


def test_a_review_marks_the_moves_that_lose_much_and_names_a_better_one(sit, answers):
    for_red = [20, 20, 200, 190, 210, 220, 29_999]
    answers |= {
        ply: ("a6a5" if ply == 1 else "a3a4", s * (-1) ** ply) for ply, s in enumerate(for_red)
    }
    answers[5] = ("d9e8", -220)
    player = sit(moves=" ".join(SHORT_MATE), menu=True)
    player.press("review")
    player.app.step(10)
    marks = [player[Review].mark(index, player.match.game) for index in range(7)]
    assert marks == ["", "?", "", "", "", "??", ""]
    assert player[StatusExtras].text == "Blunders: Red 0, Black 1."
    player.key("left")
    assert player[StatusExtras].text.startswith("A blunder. Better was 士４进５.")
    player.app.screenshot()


@pytest.mark.parametrize("pasted", ["4k4/9/9/9/9/9/9/9/R8/3K5 w", "1. h2e2"])
def test_a_reviewed_game_can_be_replaced_between_two_frames(sit, answers, clipboard, pasted):
    answers |= dict.fromkeys(range(7), ("a3a4", 500))
    player = sit(moves=" ".join(SHORT_MATE), menu=True)
    player.press("review")
    player.app.step(10)
    clipboard.append(pasted)
    player.app.input.press("ctrl")
    player.app.input.press("v")
    step_until(player.app, lambda: len(player.match.moves) < 2)
    player.app.screenshot()


@pytest.mark.parametrize("key", ["h", "r"])
def test_a_hint_or_a_review_says_that_the_computer_is_slow_only_once(sit, answers, key):
    answers[1] = LOADING
    player = sit(moves="h2e2", menu=True)
    player.key(key)
    assert "slow only the first time" in player[StatusExtras].text
    del answers[1]
    player.app.step()
    assert player[StatusExtras].text.startswith(("Looking for", "Reviewing"))


def test_a_variation_is_stepped_through_without_changing_the_match(sit, annotated):
    player = sit(open=annotated, menu=True)
    player.press("next fork", "variation 1")
    player.key("right", "right")
    assert [*map(str, player[Board].game.moves)] == ["h2e2", "h7e7", "h0g2"]
    assert player.match.moves == ["h2e2", "h9g7", "h0g2"]
    player.key("m", "2")
    assert [*map(str, player[Board].game.moves)] == ["h2e2", "b9c7"]


def test_playing_on_in_a_variation_saves_it_as_the_game_and_loses_no_note(sit, annotated):
    player = sit(open=annotated, menu=True)
    player.press("next fork", "variation 1")
    player.move("b0c2")
    player.press("ok", "save")
    player.type("file", annotated.with_name("new.pgn"))
    player.key("return")
    saved = read_record(annotated.with_name("new.pgn").read_bytes())
    assert [*map(str, saved.game.moves)] == ["h2e2", "h7e7", "b0c2"]
    assert notes(saved) == notes(read_record(ANNOTATED.encode())) | {"h2e2 h7e7 b0c2": ""}


def test_a_comment_is_shown_and_a_long_one_scrolls(sit, tmp_path):
    def status(comment, wheel=0):
        (tmp_path / "a.pgn").write_text(f"1. h2e2 {{{comment}}}")
        app = sit(open=tmp_path / "a.pgn").app
        app.screenshot()
        app.input.move_mouse(800, 520)
        app.input.scroll(wheel)
        app.step()
        return bytes(app.screenshot().subsurface(696, 445, 360, 141).copy().get_buffer())

    long = " ".join(map(str, range(300)))
    assert len({status(""), status(long), status(long, wheel=-2)}) == 3


def test_a_game_and_a_position_are_copied_and_pasted(sit, annotated, clipboard):
    one, other = sit(open=annotated, menu=True), sit(local=True, menu=True)
    one.press("copy", "copy game")
    other.press("paste")
    assert (other.match.moves, "{central}" in clipboard[-1]) == (one.match.moves, True)
    one.key("home", "right")
    one.press("copy", "copy fen")
    other.press("paste")
    assert (other.match.moves, other.match.fen) == ([], one[Board].game.position.fen)
    clipboard.append("Dear diary")
    other.press("paste")
    assert other.news.startswith("Cannot paste that: line 1")


def test_a_position_is_set_up_and_an_impossible_one_is_explained(sit):
    player = sit(menu=True)
    player.press("editor", "clear", "turn")
    click(player.app, *CELLS["a"].center)
    player.click("a5")
    player.press("play draft")
    assert player.dialog["problem"].text == "Black's advisor can never stand on a5."
    player.drag("a5e8")
    drag(player.app, CELLS["R"].center, spot("b2"))
    player.click("c3")
    player.click("c3")
    player.press("play draft")
    assert (player.dialog, player.match.fen) == (None, "4k4/4a4/9/9/9/9/9/1R7/9/3K5 b - - 0 1")


def test_a_record_is_chosen_in_the_file_browser(sit, annotated, monkeypatch):
    player = sit(menu=True)
    monkeypatch.chdir(annotated.parent)
    player.press("open", "browse")
    click(player.app, *locate(player.world, "files", "notes.pgn"))
    player.press("confirm")
    assert (player.dialog, player.match.moves) == (None, ["h2e2", "h9g7", "h0g2"])


@pytest.mark.parametrize(("before", "button"), [((), "draw"), (("draw",), "accept"), ((), "menu")])
def test_a_double_click_does_what_one_click_does(sit, before, button):
    states = []
    for clicks in (1, 2):
        player = sit(moves="h2e2 h9g7")
        player.press(*before)
        player.app.step(30)
        x, y = locate(player.world, button)
        for _ in range(clicks):
            click(player.app, x - 20, y - 12)
            player.app.step(6)
        states.append((player.match, player.buttons))
    assert states[0] == states[1]


def test_study_goes_on_from_a_snapshot_in_a_file(sit, annotated, answers):
    one, other = (sit(open=annotated, menu=True) for _ in range(2))
    one.press("next fork", "variation 1", "review")
    other.app.restore(bytes(one.app.snapshot()))
    for player in (one, other):
        player.move("b0c2")
        player.press("ok", "menu", "editor")
        player.click("a5")
    assert json.dumps(other.app.state()) == json.dumps(one.app.state())
    assert other.match.moves == ["h2e2", "h7e7", "b0c2"]


def test_a_rollback_on_every_tick_changes_nothing(sit, annotated, answers):
    answers |= {3: ("i9h9", 0), 4: ("i0h0", 0)}
    keys = {30: "h", 34: "n", 38: "1", 42: "r", 46: "m", 50: "escape"}

    def press(app, tick):
        for key in keys.values():
            (app.input.press if keys.get(tick) == key else app.input.release)(key)

    player = sit(open=annotated, menu=True, computer=1)
    assert find_desync(player.app, 55, press) is None
    assert player.match.moves[3:] == ["i9h9"]


@pytest.mark.slow
def test_the_real_computer_plays_from_another_process_and_can_be_restarted(sit, monkeypatch):
    monkeypatch.setattr("tests.plugins.net.harness.PATIENCE", 600)  # it may have to compile
    player = sit(computer=2, side="black", menu=True)
    eventually(lambda: player.match.moves, player.app.step)
    (process,) = (p for p in multiprocessing.active_children() if p.name == "xiangqi search")
    assert process.pid != os.getpid()
    tap(player.app, "h")
    eventually(lambda: "Hint:" in player[StatusExtras].text, player.app.step)
    process.kill()
    player.move(str(player.match.game.position.legal_moves()[0]))
    eventually(lambda: "has stopped" in player.news, player.app.step)
    player.press("retry")
    eventually(lambda: len(player.match.moves) == 3, player.app.step)
    player.app.close()
    assert not [p for p in multiprocessing.active_children() if p.name == "xiangqi search"]
