from math import dist

import pytest

from engine import EngineError, Window, load
from engine.testing import click, tap
from games import maze
from games.maze import Phase, Token
from plugins.collision import Collider
from tests.games.maze.playing import SAMPLES, Cells, place, press, solve, token, walls, words

HOOK = SAMPLES / "hook.txt"


def assert_fits(game):
    cells, window = Cells(game), game.world.resource(Window)
    for x1, y1, x2, y2, _ in walls(game):
        assert dist((x1, y1), (x2, y2)) == pytest.approx(cells.side)  # so cells are square
        assert 0 < x1 <= x2 < window.width and 0 < y1 <= y2 < window.height
    assert window.width <= 1280 and window.height <= 730
    assert cells.halves(*place(game)) == cells.start  # the very middle of its cell
    radius = game.world.query(Token, Collider).single()[1].radius
    assert cells.side / 2 < 2 * radius < cells.side - walls(game)[0][4]


def test_a_text_maze_has_its_own_walls_start_and_goal():
    game = load(maze, level=HOOK)
    assert Cells(game).picture() == HOOK.read_text().splitlines()
    assert len(walls(game)) == 16
    assert_fits(game)


def test_every_competition_maze_opens_as_it_is_drawn(shared):
    files = sorted((shared / "mazes").glob("*.txt"))
    assert files
    for file in files:
        text = file.read_text()
        drawn = text.strip().splitlines()
        if "S" not in text:
            drawn[-2] = "| S" + drawn[-2][3:]
        with load(maze, level=file) as game:
            assert Cells(game).picture() == drawn, file.name
            assert len(walls(game)) == text.count("---") + text.count("|"), file.name
            assert_fits(game)


def test_a_competition_maze_can_be_won(shared, collision):
    game = load(maze, level=shared / "mazes/alljapan-032-2011-frsh-fin.txt", collision=collision)
    solve(game)
    assert game.world.resource(Phase) is Phase.WON


@pytest.mark.parametrize(("columns", "rows"), [(16, 16), (1, 2), (40, 3), (2, 50), (3, 400)])
def test_a_generated_maze_has_one_way_to_every_cell(columns, rows):
    game = load(maze, generate=f"{columns}x{rows}", seed=3)
    cells = Cells(game)
    assert (cells.columns, cells.rows) == (columns, rows)
    assert len(cells.routes()) == columns * rows
    every_edge, doors_of_a_tree = 2 * columns * rows + columns + rows, columns * rows - 1
    assert len(walls(game)) == every_edge - doors_of_a_tree
    assert (cells.start, cells.goals) == ((1, 2 * rows - 1), {(2 * columns - 1, 1)})
    assert_fits(game)


def test_the_seed_decides_the_maze():
    first, again, other = (walls(load(maze, generate="8x8", seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"generate": size}, "such as 16x16") for size in ("16", "0x4", "-2x4", "axb", "")),
        ({"generate": "99999x99999"}, "over the limit of 100,000"),
        ({"generate": "4x4", "level": HOOK}, "leave one of them out"),
        ({"movement": "fly"}, "step or glide"),
        ({"collision": "box2d"}, "custom or pymunk"),
    ],
)
def test_a_bad_option_says_what_to_give(options, message):
    with pytest.raises(EngineError, match=message):
        load(maze, **options)


def test_a_glide_slides_along_a_wall_and_rounds_a_post(collision):
    game = load(maze, level=HOOK, collision=collision)
    cells = Cells(game)
    tap(game, "down", "right", ticks=40)
    clearance = 24 + 5 / 2  # its radius and half a wall, in a cell of 80 px
    assert place(game) == pytest.approx((cells.left + 160 - clearance, cells.top + 240 - clearance))
    tap(game, "r")
    token(game).y -= 0.3 * cells.side  # now the end of the wall above the door is in its way
    tap(game, "right", ticks=30)
    assert cells.halves(*place(game))[0] > 3


def test_both_variants_run_a_generated_maze_alike():
    games = [load(maze, generate="6x6", collision=name) for name in ("custom", "pymunk")]
    for game in games:
        game.checking = True
        solve(game)
        assert game.world.resource(Phase) is Phase.WON
    assert place(games[0]) == pytest.approx(place(games[1]), abs=0.1)
    plugins = [{entry.plugin for entry in game.schedule()} for game in games]
    assert ["plugins.physics" in each for each in plugins] == [False, True]


def test_steps_fit_the_cells_of_a_maze(collision):
    game = load(maze, level=HOOK, movement="step", collision=collision)
    cells, (x, y) = Cells(game), place(game)
    press(game, "up")
    assert place(game) == (x, y - 10)
    press(game, "up", 15)
    assert cells.halves(*place(game)) == (1, 1)
    press(game, "right", 16)
    assert game.world.resource(Phase) is Phase.WON


def test_a_win_stops_the_token_and_shows_the_time_since_the_first_move():
    game = load(maze, level=HOOK)
    game.step(120)
    tap(game, "down", ticks=59)
    assert "1.0 s" in words(game)
    assert game.state()["resources"]["Phase"] == "PLAYING"
    solve(game)
    end, seconds = place(game), game.state()["resources"]["Stopwatch"]["seconds"]
    tap(game, "left", ticks=30)
    assert (game.state()["resources"]["Phase"], place(game)) == ("WON", end)
    assert 1.7 < seconds < 2.1  # and then 3.5 cells, less the cut corner, at 4.2 cells a second
    assert f"Solved in {seconds:.1f} s" in words(game)


def test_a_restart_keeps_the_edits_and_clears_the_result():
    game = load(maze, level=HOOK)
    cells, start = Cells(game), place(game)
    solve(game)
    click(game, cells.left, cells.top + cells.side / 2, "mouse_right")
    tap(game, "r")
    assert (game.world.resource(Phase), place(game), len(walls(game))) == (Phase.PLAYING, start, 15)
    assert "Solved" not in words(game) and "0.0 s" in words(game)
