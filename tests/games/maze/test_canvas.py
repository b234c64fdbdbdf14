from math import cos, radians, sin
from random import Random

import pytest

from engine import load
from engine.testing import click, drag, tap
from games import maze
from games.maze import editing
from plugins.collision import Wall, overlaps
from plugins.render import Polygon
from tests.games.maze.playing import WAYS, place, press, walls, words

WHITE, BLUE, PURPLE = (255, 255, 255), (0, 0, 250), (200, 0, 200)


@pytest.fixture
def game(collision):
    return load(maze, collision=collision)


def colour(app, *point):
    return tuple(app.screenshot().get_at(point))[:3]


def test_it_opens_on_a_white_canvas_with_a_blue_pentagon_and_a_line_of_help():
    game = load(maze)
    assert game.screenshot().size == (900, 350)
    assert (colour(game, 450, 175), colour(game, 100, 100)) == (WHITE, BLUE)
    assert (place(game), walls(game)) == ((100, 100), [])
    for i, corner in enumerate(game.world.query(Polygon).single().points):
        angle = radians((i - 0.5) * 72)
        assert corner == pytest.approx((20 * cos(angle), 20 * sin(angle)))
    assert (colour(game, 83, 100), colour(game, 118, 100)) == (BLUE, WHITE)  # it points left
    assert all(key in words(game) for key in ("Arrows", "Right click", "Ctrl+Z", "Ctrl+S"))


@pytest.mark.parametrize("tick_rate", [30, 60, 144, 1000])
@pytest.mark.parametrize("key", WAYS)
def test_an_arrow_moves_the_token_ten_pixels(key, tick_rate):
    game = load(maze, tick_rate=tick_rate)
    tap(game, key, ticks=3)
    assert place(game) == pytest.approx((100 + 10 * WAYS[key][0], 100 + 10 * WAYS[key][1]))


def test_a_held_arrow_repeats(game):
    tap(game, "right", ticks=60)  # at 0 s, and at 0.30, 0.35 ... 0.95 s
    assert place(game) == (250, 100)


def test_a_step_that_would_meet_a_wall_is_refused_whole(game):
    drag(game, (205, 20), (205, 300))
    press(game, "right", 15)
    assert place(game) == (180, 100)


def test_the_token_collides_as_the_circle_through_its_corners(game):
    drag(game, (130, 20), (130, 300))  # at x=110 its flat side is clear, and its circle is not
    press(game, "right")
    assert place(game) == (100, 100)


@pytest.mark.parametrize("movement", ["step", "glide"])
def test_the_token_goes_up_to_the_canvas_edge_and_no_farther(collision, movement):
    game = load(maze, movement=movement, collision=collision)
    for key, ticks in [("left", 60), ("up", 60)]:
        tap(game, key, ticks=ticks)
    assert place(game) == pytest.approx((20, 20))
    for key, ticks in [("right", 300), ("down", 130)]:
        tap(game, key, ticks=ticks)
    assert place(game) == pytest.approx((880, 330))


def test_a_glide_goes_on_along_the_edge():
    game = load(maze, movement="glide")
    tap(game, "up", "right", ticks=60)
    assert place(game) == pytest.approx((100 + 280 / 2**0.5, 20))


def test_the_edge_does_not_squeeze_a_glide_through_a_slanting_wall(collision):
    game = load(maze, movement="glide", collision=collision)
    drag(game, (0, 200), (600, 0))
    tap(game, "right", ticks=300)
    x, y = place(game)
    assert y >= 20 and x < 470  # the wedge is 20 px deep at x=469
    tap(game, "left", ticks=10)
    assert place(game)[0] < x - 40


def test_a_wall_shows_as_it_stretches_and_is_solid_on_release(game):
    game.input.move_mouse(300, 50)
    game.input.press("mouse_left")
    game.step()
    game.input.move_mouse(300, 250)
    game.step()
    assert (colour(game, 300, 200), walls(game)) == (PURPLE, [])
    game.input.move_mouse(500, 50)
    game.input.release("mouse_left")
    game.step()
    assert walls(game) == [(300, 50, 500, 50, 5)]
    assert colour(game, 300, 200) == WHITE
    ink = sum(255 - colour(game, 400, y)[1] for y in range(44, 56)) / 255
    assert (colour(game, 400, 50), ink) == (PURPLE, pytest.approx(5, abs=0.1))


def test_a_click_a_middle_drag_and_a_cancelled_drag_draw_nothing(game):
    click(game, 300, 50)
    drag(game, (300, 50), (400, 50), button="mouse_middle")
    game.input.press("mouse_left")
    game.step()
    game.input.move_mouse(400, 250)
    tap(game, "escape")
    game.input.release("mouse_left")
    game.step()
    assert (walls(game), colour(game, 400, 150)) == ([], WHITE)


@pytest.mark.parametrize("x", [100, 90, 115])
def test_a_wall_drawn_across_the_token_does_not_trap_it(game, x):
    drag(game, (x, 0), (x, 349))
    before = place(game)
    assert abs(before[0] - x) >= 22.5
    press(game, "left" if before[0] < x else "right")
    press(game, "down")
    assert (abs(place(game)[0] - before[0]), place(game)[1]) == (10, 110)


def test_a_wall_drawn_across_a_token_at_the_edge_sends_it_inwards(game):
    press(game, "left", 8)
    drag(game, (30, 0), (30, 349))
    press(game, "right")
    assert place(game) == (70, 100)


def test_a_right_click_erases_the_nearest_wall_within_reach(game):
    drag(game, (300, 50), (300, 250))
    drag(game, (310, 50), (310, 250))
    click(game, 340, 100, "mouse_right")
    assert len(walls(game)) == 2
    click(game, 307, 100, "mouse_right")
    assert (walls(game), colour(game, 310, 100)) == ([(300, 50, 300, 250, 5)], WHITE)


def test_undo_takes_back_each_edit_in_turn(game):
    first, second = (300, 50, 300, 250, 5), (400, 50, 400, 250, 5)
    drag(game, first[:2], first[2:4])
    drag(game, second[:2], second[2:4])
    click(game, 300, 100, "mouse_right")
    tap(game, "z")
    assert walls(game) == [second]
    for left in ([first, second], [first], [], []):
        tap(game, "ctrl", "z")
        assert sorted(walls(game)) == left


def test_no_more_walls_are_drawn_than_a_level_can_hold(game, monkeypatch):
    monkeypatch.setattr(editing, "MAX_WALLS", 1)
    drag(game, (300, 50), (300, 250))
    drag(game, (400, 50), (400, 250))
    assert len(walls(game)) == 1
    assert "erase one first" in words(game)


@pytest.mark.parametrize("movement", ["step", "glide"])
def test_random_play_never_leaves_the_token_in_a_wall_or_off_the_canvas(collision, movement):
    game, random = load(maze, movement=movement, collision=collision), Random(1)
    game.checking = True
    for _ in range(25):
        x, y = place(game)
        drag(game, *((x + random.randint(-70, 70), y + random.randint(-70, 70)) for _ in "ab"))
        tap(game, *random.sample(list(WAYS), 2), ticks=random.randint(1, 25))
        x, y = place(game)
        assert min(x, y, 900 - x, 350 - y) > 19.99
        assert not any(overlaps(x, y, 19.99, wall) for wall in game.world.query(Wall))


def test_ctrl_shift_z_redoes_until_there_is_a_new_edit(game):
    first, second = (300, 50, 300, 250, 5), (400, 50, 400, 250, 5)
    drag(game, first[:2], first[2:4])
    click(game, 300, 100, "mouse_right")
    for _ in range(2):
        tap(game, "ctrl", "z")
    for left in ([first], [], []):
        tap(game, "ctrl", "shift", "z")
        assert walls(game) == left
    tap(game, "ctrl", "z")
    drag(game, second[:2], second[2:4])
    tap(game, "ctrl", "shift", "z")
    assert walls(game) == [first, second]
