"""The pieces, and moving them with the mouse."""

import math

import pytest
from hypothesis import given, settings

from engine import Entity
from engine.testing import click, collect, drag
from games.xiangqi import Piece
from games.xiangqi.board.view import Board
from games.xiangqi.pieces import codes_by_point
from plugins.audio import PlaySound
from tests.games.xiangqi.lines import games
from tests.games.xiangqi.player import SHORT_MATE, spot

OPENING_CODES = [
    [20, 40, 50, 60, 10, 61, 51, 41, 21],
    [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 30, 0, 0, 0, 0, 0, 31, 0],
    [70, 0, 71, 0, 72, 0, 73, 0, 74],
    [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [270, 0, 271, 0, 272, 0, 273, 0, 274],
    [0, 230, 0, 0, 0, 0, 0, 231, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0],
    [220, 240, 250, 260, 210, 261, 251, 241, 221],
]


def as_array(player):
    codes = {at: code for code, at in player.pieces.items()}
    return [[codes.get(spot(f"{f}{rank}"), 0) for f in "abcdefghi"] for rank in range(9, -1, -1)]


def test_the_opening_has_each_code_on_its_point(sit):
    assert as_array(sit(local=True)) == OPENING_CODES


def test_black_sees_the_board_turned_half_a_circle(sit):
    player = sit(local=True, side="black")
    assert as_array(player) == [row[::-1] for row in OPENING_CODES[::-1]]
    drag(player.app, spot("h2", "black"), spot("e2", "black"))
    assert player.match.moves == ["h2e2"]


def test_flipping_turns_the_board(sit):
    player = sit(local=True)
    player.key("f")
    player.settle()
    assert as_array(player) == [row[::-1] for row in OPENING_CODES[::-1]]


def test_like_pieces_of_a_fen_count_from_the_left_and_then_the_top(sit):
    pieces = sit(fen="3k5/9/9/9/9/4C4/9/4C3R/R8/4K4 w").pieces
    names = {10: "d9", 210: "e0", 220: "a1", 221: "i2", 230: "e4", 231: "e2"}
    assert pieces == {code: spot(name) for code, name in names.items()}


def test_a_piece_keeps_its_entity_and_code_when_it_passes_its_twin(sit):
    player = sit(local=True)
    before = {entity: piece.code for entity, piece in player.world.query(Entity, Piece)}
    player.move("h2h4", "a6a5", "h4a4")
    player.settle()
    assert (player.pieces[231], player.pieces[230]) == (spot("a4"), spot("b2"))
    assert {entity: piece.code for entity, piece in player.world.query(Entity, Piece)} == before


@settings(max_examples=25)
@given(games())
def test_codes_stay_unique_and_name_the_piece_on_their_point(game):
    codes, board = codes_by_point(game), game.position.board
    assert len(set(codes.values())) == len(codes) == 90 - board.count(".")
    for point, code in codes.items():
        letter = " krcnbap"[code // 10 % 10]
        assert board[point] == {0: letter, 2: letter.upper()}[code // 100]


def test_a_captured_piece_goes_and_a_take_back_returns_it_with_its_code(sit):
    player = sit(local=True)
    player.move("h2h9")
    assert 41 not in player.pieces
    player.press("takeback")
    player.settle()
    assert as_array(player) == OPENING_CODES


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_click_selects_only_inside_the_circle(sit, degrees):
    player, (x, y), turn = sit(local=True), spot("h2"), math.radians(degrees)
    for distance, selected in ((32, None), (30, 2 * 9 + 7)):
        click(player.app, x + distance * math.cos(turn), y + distance * math.sin(turn))
        assert player[Board].selected == selected


def test_a_drag_from_the_corner_beside_a_piece_moves_nothing(sit):
    player, (x, y) = sit(local=True), spot("h2")
    drag(player.app, (x + 26, y + 26), spot("e2"))
    assert player.match.moves == []


def test_clicks_and_drags_both_move(sit):
    player = sit(local=True)
    player.move("h2e2")
    player.drag("h9g7")
    assert player.app.state()["resources"]["Match"]["moves"] == ["h2e2", "h9g7"]


def test_clicks_that_all_come_before_the_first_tick_still_move(sit):
    player = sit(local=True)
    for name in ("h2", "e2", "h9", "g7"):
        player.app.input.move_mouse(*spot(name))
        player.app.input.press("mouse_left")
        player.app.input.release("mouse_left")
    player.app.step(10)
    assert player.match.moves == ["h2e2", "h9g7"]


def test_an_unsteady_click_selects_and_moves(sit):
    player = sit(local=True)
    for x, y in (spot("h2"), spot("e2")):
        drag(player.app, (x, y), (x + 8, y))
    assert player.match.moves == ["h2e2"]


def test_a_click_on_another_own_piece_chooses_that_one(sit):
    player = sit(local=True)
    player.click("h2")
    player.move("b2e2")
    assert player.match.moves == ["b2e2"]


def test_a_second_click_or_a_right_click_lets_go(sit):
    player = sit(local=True)
    player.move("h2h2")
    assert player[Board].selected is None
    player.click("h2")
    click(player.app, *spot("e2"), "mouse_right")
    assert (player[Board].selected, player.match.moves) == (None, [])


def test_the_side_that_is_not_to_move_cannot_be_moved(sit):
    player = sit(local=True)
    player.move("h7e7")
    player.drag("h9g7")
    assert player.match.moves == []


def test_an_illegal_drop_says_why_and_glides_home(sit):
    player = sit(local=True)
    player.drag("h0f1")
    assert player.news == "The horse is hobbled by the piece on g0."
    player.settle()
    assert as_array(player) == OPENING_CODES
    player.app.step(6 * 60)
    assert player.news == ""


def test_a_dragged_piece_follows_the_mouse_and_returns_from_off_the_board(sit):
    player = sit(local=True)
    keys = player.app.input
    keys.move_mouse(*spot("h2"))
    keys.press("mouse_left")
    player.app.step()
    keys.move_mouse(990, 610)  # over the Resign button
    player.app.step()
    assert player.pieces[231] == (990, 610)
    keys.release("mouse_left")
    player.settle()
    assert (as_array(player), player.dialog) == (OPENING_CODES, None)


def test_a_move_glides_along_its_line(sit):
    player = sit(local=True)
    player.move("h2e2")
    path = [player.pieces[231]]
    for _ in range(14):
        player.app.step()
        path.append(player.pieces[231])
    xs = [x for x, _ in path]
    assert xs == sorted(xs, reverse=True)
    assert len(set(xs)) > 8
    assert {y for _, y in path} == {spot("e2")[1]}
    assert path[-1] == spot("e2")


def test_the_board_takes_no_clicks_behind_a_dialog(sit):
    player = sit(local=True)
    player.key("escape")
    player.move("h2e2")
    player.key("escape")
    assert (player.dialog, player.match.moves) == (None, [])


def test_moves_captures_checks_and_the_end_are_heard(sit):
    player = sit(local=True)
    sounds = collect(player.app, PlaySound)
    player.move(*SHORT_MATE)
    names = "move move capture alert capture move move move win"
    assert [sound.name.removesuffix(".wav") for sound in sounds] == names.split()
