import os
import shutil
from pathlib import Path

import pygame
import pytest

from engine import load
from engine.testing import drag, tap
from games import maze
from games.maze import Phase
from tests.games.maze.playing import SAMPLES, place, solve, walls, words


def draw_and_save(game, x=300):
    drag(game, (x, 10), (x + 30, 20))
    tap(game, "ctrl", "s")


def files(folder="."):
    return sorted(file.name for file in Path(folder).iterdir())


def test_saving_says_where_and_goes_to_the_same_file_each_time(tmp_path, capsys):
    game = load(maze)
    draw_and_save(game)
    draw_and_save(game, 400)
    assert files() == ["level.json"]
    assert walls(load(maze, level="level.json")) == [(300, 10, 330, 20, 5), (400, 10, 430, 20, 5)]
    told = f"Saved to {tmp_path.resolve() / 'level.json'}"
    assert told in words(game) and told in capsys.readouterr().out
    game.step(400)
    assert told not in words(game)


@pytest.mark.parametrize(
    "options", [{}, {"generate": "3x200"}, {"level": SAMPLES / "hook.txt", "movement": "step"}]
)
def test_a_saved_level_opens_whole(options):
    game = load(maze, **options)
    start = place(game)
    tap(game, "up", ticks=2)
    draw_and_save(game)
    tap(game, "r")
    game.step(400)
    tap(game, "r")
    again = load(maze, level=files()[0])
    again.step()
    assert (place(again), walls(again)) == (start, walls(game))
    assert again.state()["resources"]["Level"] == game.state()["resources"]["Level"]
    pictures = [pygame.image.tobytes(each.screenshot(), "RGB") for each in (game, again)]
    assert pictures[0] == pictures[1]


def test_a_saved_maze_can_still_be_won():
    tap(load(maze, generate="4x4"), "ctrl", "s")
    game = load(maze, level="level.json")
    solve(game)
    assert game.world.resource(Phase) is Phase.WON


def test_a_wall_saved_across_the_start_does_not_trap_the_token():
    game = load(maze)
    drag(game, (95, 0), (95, 349))
    tap(game, "ctrl", "s")
    assert place(load(maze, level="level.json")) == (120, 100)


def test_a_saved_level_that_was_opened_is_saved_in_place():
    Path("levels").mkdir()
    shutil.copyfile(SAMPLES / "level-1.json", "levels/mine.json")
    draw_and_save(load(maze, level="levels/mine.json"))
    assert (files(), files("levels")) == (["levels"], ["mine.json"])
    assert len(walls(load(maze, level="levels/mine.json"))) == 3


@pytest.mark.parametrize(("name", "saved"), [("a.txt", "a.json"), ("a.json", "a-2.json")])
def test_a_text_maze_is_never_replaced(name, saved):
    shutil.copyfile(SAMPLES / "hook.txt", name)
    draw_and_save(load(maze, level=name))
    assert Path(name).read_bytes() == (SAMPLES / "hook.txt").read_bytes()
    assert len(walls(load(maze, level=saved))) == 17


def test_the_level_of_an_earlier_run_is_not_replaced():
    for x in (300, 400, 500):
        draw_and_save(load(maze), x)
    assert files() == ["level-2.json", "level-3.json", "level.json"]
    assert [walls(load(maze, level=name))[0][0] for name in files()] == [400, 500, 300]


@pytest.mark.parametrize(
    "change",
    [lambda file: file.write_text('{"version": 1}'), lambda file: file.chmod(0o444)],
    ids=["edited elsewhere", "read-only"],
)
def test_an_opened_level_is_left_alone_if_it_is_no_longer_ours_to_replace(change):
    file = Path(shutil.copyfile(SAMPLES / "level-1.json", "mine.json"))
    game = load(maze, level=file)
    change(file)
    before = file.read_bytes()
    draw_and_save(game)
    assert (file.read_bytes(), files()) == (before, ["mine-2.json", "mine.json"])


def test_a_failed_save_loses_nothing_and_can_be_tried_again(monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    game = load(maze)
    draw_and_save(game)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        draw_and_save(game, 400)
    assert "Not saved" in words(game) and "No space left" in words(game)
    assert (files(), len(walls(load(maze, level="level.json")))) == (["level.json"], 1)
    tap(game, "ctrl", "s")
    assert (files(), len(walls(load(maze, level="level.json")))) == (["level.json"], 2)
