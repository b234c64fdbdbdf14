"""The main menu, and what is remembered between runs."""

import pygame
import pytest

from engine import Quit
from games.xiangqi.look import Look
from tests.games.xiangqi.player import spot


def test_with_no_flags_a_menu_offers_each_way_to_play(sit):
    player = sit()
    assert player.buttons >= {"here", "host", "join", "program", "open", "side", "clock"}
    assert player.dialog["side"].options == ["Red", "Black", "Watch"]
    player.move("h2e2")
    player.key("escape")
    assert player.match.moves == []
    assert "here" in player.buttons


def test_play_here_takes_the_side_and_clock_that_were_chosen(sit):
    player = sit()
    player.press("side", "clock", "here")
    player.move("h2e2")
    player.settle()
    assert player.pieces[231] == spot("e2", "black")
    assert player.match.clock.control == "3+2"


def test_flags_set_the_menus_choices(sit):
    player = sit(clock="7+1", side="black")
    player.key("return")
    assert (player.dialog, player.match.clock.red) == (None, 420)


def test_after_hosting_by_flags_the_menu_leads_back_to_the_same_seat(sit, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    sit(side="black").app.close()
    sit(host=0, bind="127.0.0.1").app.close()
    player = sit()
    player.press("host")
    assert (player.dialog["port"].value, player.dialog["side"].value) == ("0", "Red")


def test_cancelling_a_form_leads_back_to_the_menu_or_the_game(sit):
    player = sit()
    player.press("join", "cancel", "here")
    player.move("h2e2")
    player.press("menu", "host", "cancel")
    assert (player.dialog, player.match.moves) == (None, ["h2e2"])


def test_a_new_game_replaces_one_that_is_stepped_back(sit):
    player = sit(moves="h2e2 h9g7")
    player.key("left")
    player.press("menu", "here")
    player.move("b2e2")
    assert player.match.moves == ["b2e2"]


def test_quit_ends_the_run(sit):
    player = sit()
    player.key("up", "up", "up", "right")
    player.app.input.press("return")
    player.app.step()
    assert player.world.events(Quit)


@pytest.mark.parametrize(
    ("form", "field", "text", "words"),
    [
        ("join", "address", "", "Fill in 'Address'"),
        ("join", "address", "127.0.0.1:1", "names no room"),
        ("host", "port", "web", "whole number"),
        ("host", "port", "99999", "no port 99999"),
        ("open", "record", "absent.pgn", "Cannot read absent.pgn"),
        ("open", "record", "~nobody-at-all/a.pgn", "Cannot read"),
        ("program", "command", "no-such-program", "Cannot find"),
    ],
)
def test_a_bad_entry_is_explained_and_the_game_is_kept(sit, form, field, text, words):
    player = sit(moves="h2e2")
    player.press("menu", form)
    player.type(field, text)
    player.press("ok")
    assert words in player.dialog["problem"].text
    player.press("cancel")
    player.move("h9g7")
    assert player.match.moves == ["h2e2", "h9g7"]


def test_a_record_opens_from_a_path_pasted_with_quotes(sit, tmp_path):
    (tmp_path / "a b.pgn").write_text("1. C2=5 H8+7")
    player = sit()
    player.press("open")
    player.type("record", f'"{tmp_path / "a b.pgn"}"')
    player.key("return")
    assert (player.dialog, player.match.moves) == (None, ["h2e2", "h9g7"])


def test_the_look_is_remembered_and_flags_win(sit, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    player = sit(local=True)
    player.press("look", "background", "pieces", "notation", "sound", "cancel")
    player.app.close()
    assert sit()[Look] == Look("stone", "latin", "wxf", sound=False)
    assert sit(background="paper", pieces="chinese")[Look] == Look("paper", "chinese", "wxf", False)


def test_the_board_choice_goes_round_even_with_no_image_given(sit):
    player = sit(local=True, background="paper")
    player.press("look", "background")
    assert (player[Look].background, player.dialog["problem"].visible) == ("paper", True)
    player.press("background")
    assert (player[Look].background, player.dialog["problem"].visible) == ("wood", False)


def test_a_remembered_image_that_has_gone_gives_way_to_wood(sit, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    pygame.image.save(pygame.Surface((4, 4)), image := tmp_path / "mine.png")
    player = sit(local=True)
    player.press("look")
    player.type("image", image)
    player.key("return")
    player.app.close()
    assert sit()[Look].background == str(image)
    image.unlink()
    player = sit(local=True)
    assert player[Look].background == "wood"
    assert "mine.png" in player.news
