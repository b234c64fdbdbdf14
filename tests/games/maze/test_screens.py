"""The menu, records, hints and editor tools that a person at the window gets."""

import json
import shutil
from itertools import pairwise
from math import dist
from pathlib import Path

import pytest

from engine import App, Outside, Window, find_game, load
from engine.check.sync_test import find_desync
from engine.testing import click, drag, tap
from games import maze
from games.maze import Phase
from games.maze.levels import Level, read_level
from games.maze.race import Stopwatch
from games.maze.screens.catalog import NAMES, bundled
from games.maze.screens.hint import Hint
from games.maze.screens.records import Run
from plugins.collision import raycast
from plugins.ui import Menu, locate
from tests.games.maze.playing import SAMPLES, place, press, solve, walls, words

WALL = (300, 50, 300, 250, 5)


@pytest.fixture
def game():
    with load(maze, menu=True) as app:
        app.step()
        yield app


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """Starts the game as `engine run` does for a person."""
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path / "user"))

    def start(seed=None, **options):
        app = App(seed or 0)
        app.world.resource(Outside).seed_given = seed is not None
        find_game(maze).install(app, options, player=True).step()
        return app

    return start


def use(app, *names):
    for name in names:
        click(app, *locate(app.world, name))
        app.step(2)


def labels(app):
    return "\n".join(widget.text for menu in app.world.query(Menu) for widget in menu)


def marks(app):
    level = app.world.resource(Level)
    return level.start, level.goals


def test_only_a_person_at_a_window_gets_the_menu(visit):
    with visit() as played, load(maze) as tested:
        assert "New maze" in labels(played)
        assert not any("Menu" in each for each in tested.state()["entities"].values())


def test_the_canvas_works_at_once_beside_the_menu(game):
    drag(game, (205, 20), (205, 300))
    press(game, "right", 15)
    assert (place(game), walls(game)) == ((180, 100), [(205, 20, 205, 300, 5)])
    drag(game, (910, 590), (500, 100))
    drag(game, (500, 100), (1000, 500))
    assert walls(game)[1:] == [(500, 100, 900, 350, 5)]


def test_each_new_maze_differs_unless_a_seed_is_given(visit):
    def mazes(seed):
        with visit(seed, generate="6x6") as app:
            first = walls(app)
            tap(app, "n")
            return first, walls(app)

    assert len({tuple(each) for each in (*mazes(None), *mazes(None))}) == 4
    assert mazes(0) == mazes(0)
    assert mazes(7)[0] == walls(load(maze, generate="6x6", seed=7))


def test_a_new_maze_has_the_chosen_size_and_the_window_fits_it(game):
    use(game, "Size", "New maze")
    assert len(walls(game)) == 17 * 17
    assert game.world.resource(Window).width > game.world.resource(Level).size[0] == 704


def test_a_picture_starts_its_level(game):
    click(game, 220, 470)
    game.step()
    assert walls(game) == list(bundled(NAMES[0]).walls)


@pytest.mark.parametrize("name", NAMES)
def test_each_bundled_level_passes_the_checks_of_a_players_file(name):
    path = Path(maze.__file__).parent / "assets" / "levels" / f"{name.lower()}.json"
    assert read_level(path.read_bytes(), path) == bundled(name)


@pytest.mark.parametrize("name", NAMES)
def test_each_bundled_level_has_a_way_out(game, name):
    use(game, name)
    tap(game, "h")
    path, level = game.world.resource(Hint).path, game.world.resource(Level)
    assert path[0] == level.start and level.is_goal(*path[-1])
    assert not any(raycast(game.world, *leg, level.radius) for leg in pairwise(path))
    assert sum(dist(*leg) for leg in pairwise(path)) > 1200


def test_the_way_out_keeps_to_the_canvas_and_follows_edits(game):
    tap(game, "h")
    assert "no goal yet" in words(game)
    drag(game, (300, 0), (300, 280))
    use(game, "Place", "Place")
    click(game, 500, 60)
    tap(game, "h")
    assert max(y for _, y in game.world.resource(Hint).path) > 300
    use(game, "Place")
    drag(game, (300, 280), (300, 349))
    game.step(2)
    assert "no way to a goal" in words(game) and not game.world.resource(Hint).path


def test_a_win_keeps_the_best_time_and_its_ghost_and_leads_to_the_next_level(visit):
    with visit() as app:
        use(app, "Warm-up")
        solve(app)
        seconds = app.world.resource(Stopwatch).seconds
        assert f"Solved in {seconds:.2f} s" in labels(app)
        tap(app, "return")
        assert walls(app) == list(bundled(NAMES[1]).walls)
    with visit() as app:
        assert f"Warm-up  {seconds:.1f}" in labels(app) and "Last: Slalom" in labels(app)
        use(app, "Warm-up")
        tap(app, "left")  # starts the clock
        app.step(60)
        x, y = app.world.resource(Run).ghost_at(app.world.resource(Stopwatch).seconds)
        red, _, blue, _ = app.screenshot().get_at((round(x), round(y)))
        assert dist((x, y), place(app)) > 80 and 100 < red < 230 < blue
        solve(app)
        assert f"Best: {seconds:.2f} s" in labels(app)
        use(app, "Run again")
        assert app.world.resource(Phase) is Phase.PLAYING


def test_a_run_through_an_erased_wall_sets_no_record(game):
    use(game, "Warm-up")
    tap(game, "left")
    click(game, 112, 112, "mouse_right")
    solve(game)
    assert "No record" in labels(game)
    assert game.state()["resources"]["Profile"]["best"] == {}


def test_the_last_maze_can_be_played_again_in_the_next_run(visit):
    with visit() as app:
        use(app, "New maze")
        played = walls(app)
    with visit() as app:
        use(app, "Last level")
        assert walls(app) == played


def test_the_menu_takes_the_keys_and_stops_the_clock(game):
    use(game, "Warm-up")
    tap(game, "right")
    tap(game, "tab")
    before = place(game), game.world.resource(Stopwatch).seconds
    tap(game, "down", ticks=10)
    assert (place(game), game.world.resource(Stopwatch).seconds) == before
    tap(game, "up")
    tap(game, "return")
    game.step(2)
    assert len(walls(game)) == 11 * 11
    assert not any(menu.modal for menu in game.world.query(Menu))


def open_file(app, name):
    use(app, "Open", "path")
    app.input.write(str(Path(name).resolve()))
    app.step()
    use(app, "confirm")


def test_open_reads_a_file_and_says_what_is_wrong_with_a_broken_one(game):
    shutil.copyfile(SAMPLES / "hook.txt", "hook.txt")
    Path("bad.json").write_text('{"version": 1,\n"radius": -1}')
    open_file(game, "hook.txt")
    assert len(walls(game)) == 16
    open_file(game, "bad.json")
    assert len(walls(game)) == 16 and "bad.json, line 2" in words(game)


def test_the_start_and_goals_can_be_placed_undone_redone_and_saved(game):
    use(game, "Place")
    click(game, 50, 200)
    use(game, "Place")
    drag(game, (700, 300), (600, 200))
    click(game, 400, 100)
    click(game, 650, 250)
    final = (50, 200), ((370, 70, 60, 60),)
    assert (marks(game), place(game)) == (final, (50, 200))
    use(game, "Undo", "Undo")
    assert marks(game) == ((50, 200), ((600, 200, 100, 100),))
    use(game, "Undo", "Undo")
    assert (marks(game), place(game)) == (((100, 100), ()), (100, 100))
    use(game, "Redo", "Redo", "Redo")
    tap(game, "ctrl", "y")
    use(game, "Save")
    assert marks(load(maze, level="level.json")) == final


@pytest.mark.parametrize(
    ("point", "cause"), [((5, 5), "edge"), ((310, 100), "wall"), ((500, 100), "in a goal")]
)
def test_the_start_is_refused_where_it_cannot_be(game, point, cause):
    drag(game, WALL[:2], WALL[2:4])
    use(game, "Place", "Place")
    click(game, 500, 100)
    use(game, "Place", "Place")
    click(game, *point)
    assert marks(game)[0] == (100, 100) and cause in words(game)


def test_walls_snap_to_the_grid_and_to_ends_if_asked(game):
    drag(game, (205, 33), (333, 47))
    use(game, "Snap")
    drag(game, (410, 70), (550, 115))
    drag(game, (410, 70), (425, 65))
    use(game, "Snap")
    drag(game, (338, 50), (391, 203))
    assert [wall[:4] for wall in walls(game)[1:]] == [(420, 60, 540, 120), (333, 47, 391, 203)]


def test_the_grid_of_a_maze_is_its_cells(game):
    use(game, "Warm-up", "Snap")
    drag(game, (115, 105), (185, 120))
    assert walls(game)[-1][:4] == (112, 112, 192, 112)


@pytest.mark.parametrize(
    ("answer", "left", "saved"),
    [("Cancel", 1, False), ("Discard", 121, False), ("Save", 121, True)],
)
def test_it_asks_before_unsaved_work_is_lost(game, answer, left, saved):
    drag(game, WALL[:2], WALL[2:4])
    use(game, "New maze")
    assert "Save your changes?" in labels(game) and walls(game) == [WALL]
    use(game, answer)
    assert "Save your changes?" not in labels(game)
    assert (len(walls(game)), Path("level.json").exists()) == (left, saved)


def test_it_does_not_ask_about_work_that_is_saved_or_undone(game):
    for keys in (("ctrl", "s"), ("ctrl", "z")):
        drag(game, WALL[:2], WALL[2:4])
        tap(game, *keys)
        use(game, "Empty canvas")
        assert walls(game) == []


def test_a_save_that_fails_at_the_prompt_keeps_the_work(game, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    drag(game, WALL[:2], WALL[2:4])
    monkeypatch.setattr("os.fsync", full_disk)
    use(game, "New maze", "Save")
    assert walls(game) == [WALL] and "Not saved" in words(game)


def test_work_that_is_unsaved_when_the_window_closes_is_offered_next_time(visit):
    for _ in range(2):
        with visit() as app:
            drag(app, WALL[:2], WALL[2:4])
    assert len(list(Path("user/maze/unsaved").iterdir())) == 2
    with visit() as app:
        assert "Last: Unsaved work" in labels(app)
        use(app, "Last level")
        assert walls(app) == [WALL]


def test_a_profile_of_version_1_opens_whole(visit):
    Path("user/maze").mkdir(parents=True)
    shutil.copyfile(SAMPLES / "profile-1.json", "user/maze/profile.json")
    with visit() as app:
        stored = json.loads((SAMPLES / "profile-1.json").read_text())["data"]
        assert app.state()["resources"]["Profile"] == stored
        assert "Warm-up  9.5" in labels(app) and "Last: Rings" in labels(app)


def test_a_last_level_that_the_game_does_not_have_is_reported(visit):
    Path("user/maze").mkdir(parents=True)
    last = {"kind": "BUNDLED", "name": "Gone"}
    Path("user/maze/profile.json").write_text(json.dumps({"version": 1, "data": {"last": last}}))
    with visit() as app:
        use(app, "Last level")
        assert "Not opened: there is no level called 'Gone'" in words(app)


def test_every_screen_survives_rollbacks_and_a_snapshot_file():
    def play(app, tick):
        button = {2: "Snap", 10: "Warm-up", 14: "Discard", 30: "Open", 34: "Cancel"}.get(tick)
        point = locate(app.world, button) if button else {4: (50, 50), 6: (300, 300)}.get(tick)
        if point:
            app.input.move_mouse(*point)
        (app.input.press if button or tick in (4, 5, 6) else app.input.release)("mouse_left")
        for key, ticks in {"h": [18], "right": range(20, 28), "tab": [38]}.items():
            (app.input.press if tick in ticks else app.input.release)(key)

    first, second = load(maze, menu=True), load(maze, menu=True)
    assert find_desync(first, 42, play) is None
    second.restore(bytes(first.snapshot()))
    for app in (first, second):
        tap(app, "escape")
        tap(app, "right", ticks=5)
    assert first.state() == second.state()
    assert walls(second) == list(bundled(NAMES[0]).walls) and second.world.resource(Hint).path
