"""`engine replay --headless`, `--update`, and replays as tests."""

import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from engine.loading.game import Game
from engine.replay import origin
from engine.replay.reading import read_replay
from engine.testing import click, tap


def stroll(app):
    app.step(70)
    tap(app, "right", ticks=10)
    click(app, 3.25, 4)
    app.input.write("將")
    app.input.scroll(-2)
    app.input.tilt("pad_left_x", 0.25)
    app.step(117)


def headless(project, path="run.replay", *flags):
    return project.engine("replay", path, "--headless", *flags)


def test_every_kind_of_input_the_seed_and_the_options_come_back(project):
    source = """
        @dataclass
        class Options:
            lives: int = 3

        @dataclass
        class Log(AutoResource):
            lines: list = field(default_factory=list)

        def log(keys: Input, log: Log, rng: Rng):
            if keys.pressed("mouse_left") or keys.text:
                seen = keys.mouse, keys.text, keys.wheel, keys.analog("pad_left_x")
                log.lines.append([*seen, rng.random()])
    """
    project.game(source, UPDATE="log")
    state = project.record(stroll, seed=9, lives="5")
    assert state["resources"]["Log"]["lines"][1][:4] == [[3.25, 4], "將", -2, 0.25]
    assert headless(project)[:2] == (0, "run.replay matches: 200 ticks, 5 checkpoints\n")


def test_a_run_recorded_by_the_command_keeps_its_tick_rate(project):
    project.game()
    flags = "--headless", "--ticks", 5, "--tick-rate", 50, "--record", "deep/run.replay"
    assert project.engine("run", "game.py", *flags).status == 0
    assert headless(project, "deep/run.replay").status == 0


def test_a_change_is_shown_at_its_first_tick_and_update_accepts_it(project):
    project.game()
    project.record(stroll)
    project.game("STRIDE = 2.0")
    done = headless(project)
    assert done.status == 1
    assert "differs at tick 71 (it matched at tick 70)" in done.err
    assert "\n  entity 1 Dot.x: recorded 15.0, now 20.0\n" in done.err

    assert project.engine("replay", "run.replay", "--update").status == 0
    assert headless(project).status == 0
    project.game("STRIDE = 3.0")
    assert "recorded 20.0, now 30.0" in headless(project).err  # the input is still there


def test_twenty_fields_are_listed_and_the_rest_counted(project):
    crowd = """
        def crowd(world: World):
            for _ in range({}):
                world.spawn(Dot({}))
    """
    project.game(crowd.format(30, 1.0), START="crowd")
    project.record(lambda app: app.step(0))
    project.game(crowd.format(30, 2.0), START="crowd")
    lines = headless(project).err.splitlines()
    assert sum("Dot.x: recorded 1.0, now 2.0" in line for line in lines) == 20
    assert "  and 10 more" in lines
    project.game(crowd.format(29, 1.0), START="crowd")
    assert 'entity 31: recorded {"Dot": {"x": 1.0, "y": 0.0}}, now absent' in headless(project).err


def test_an_update_that_crashes_leaves_the_file_as_it_was(project):
    project.game()
    project.record(stroll)
    before = Path("run.replay").read_bytes()
    project.game("def fail(time: Time):\n    assert time.tick < 100", UPDATE="fail")
    assert project.engine("replay", "run.replay", "--update").status == 1
    assert Path("run.replay").read_bytes() == before


def test_a_game_that_now_exits_early_does_not_pass(project):
    project.game()
    project.record(stroll)
    project.game("def leave():\n    sys.exit(0)", UPDATE="leave")
    done = headless(project)
    assert done.status == 1 and "now exits in tick 0" in done.err


@pytest.mark.parametrize(
    ("stride", "platform", "status"),
    [(1.5 + 1e-12, "same", 1), (1.5 + 1e-12, "other", 0), (1.5 + 2e-7, "other", 1)],
)
def test_floats_have_a_tolerance_only_across_platforms(
    project, monkeypatch, stride, platform, status
):
    project.game()
    with monkeypatch.context() as patch:
        if platform == "other":
            patch.setitem(origin.this_platform(), "system", "sunos5 sparc")
        project.record(stroll)
    project.game(f"STRIDE = {stride!r}")
    done = headless(project)
    assert done.status == status
    assert ("recorded with system sunos5 sparc" in done.err) == (
        status == 1 and platform == "other"
    )


HOMEBODY = """
    @dataclass
    class Home(AutoResource):
        folder: Path = Path(__file__).parent

    def remember(home: Home):
        Path("notes.txt").read_text()
"""


@pytest.mark.parametrize("name", ["game.py", "games/rocks/__init__.py"])
@pytest.mark.parametrize("inside", [True, False], ids=["replay moves too", "replay stays"])
def test_the_game_is_found_after_the_project_has_moved(project, monkeypatch, name, inside):
    project.game(HOMEBODY, name, START="remember")
    Path("notes.txt").touch()
    path = "tests/run.replay" if inside else project.folder / "run.replay"
    project.record(
        stroll, path, name="rocks" if "rocks" in name else Path(name).absolute().as_posix()
    )
    project.forget()
    home = Path.cwd()
    monkeypatch.chdir(project.folder)  # Windows cannot move the working directory
    moved = shutil.move(home, project.folder / "moved 將")
    monkeypatch.chdir(moved)
    assert headless(project, path).status == 0
    monkeypatch.chdir(project.folder)
    if inside:
        assert headless(project, moved / path).status == 0
    else:
        assert "which is not here; run this in the game's project" in headless(project, path).err


@pytest.mark.parametrize(("was", "now"), [("/app", "/home/me/app"), ("/home/me/app", "/app")])
def test_a_project_can_move_to_and_from_the_top_of_the_disk(was, now):
    was, now = Path(was).resolve(), Path(now).resolve()
    game = Game(ModuleType(f"{now}/game.py"))
    game.module.__file__ = f"{now}/game.py"
    moved = origin.GameLocation("game.py", f"{was}/game.py").moved(game)
    assert str(was / "levels/1.txt").replace(*moved) == str(now / "levels/1.txt")


def test_a_renamed_game_is_named_once_with_update(project):
    project.game()
    project.record(stroll)
    Path("game.py").rename("walk.py")
    project.forget()
    assert "--game GAME" in headless(project).err
    assert project.engine("replay", "run.replay", "--update", "--game", "walk.py").status == 0
    assert headless(project).status == 0


def test_pytest_collects_replays_as_tests(project):
    project.game()
    project.record(stroll, "tests/good.replay")
    project.game(name="other.py")
    project.record(stroll, "tests/stale.replay", name="other.py")
    project.game("STRIDE = 2.0", name="other.py")
    Path("tests/junk.replay").write_text("junk")
    done = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert "2 failed, 1 passed" in done.stdout
    assert "Dot.x: recorded 15.0, now 20.0" in done.stdout and "is not a replay" in done.stdout


@pytest.mark.parametrize(
    "change",
    [
        "world.get(1, Dot).y = 1.0 if brief else 0.0",
        "world.get(2, Heat).degrees = 1 if brief else 0",
        "world.get(2, Heat).name = 'b' if brief else 'a'",
        "world.resource(Purse).gold = {(1, 2): [Decimal(int(brief))]}",
        "world.resource(Purse).gold = np.full(3, brief)",
        "world.resource(Purse).gold = {Fraction(brief), 10**5000 * 0}",
        "world.resource(Purse).gold = 10**5000 + brief",
        "world.add(2, Dot()) if brief else world.has(2, Dot) and world.remove(2, Dot)",
    ],
)
def test_a_difference_that_lasts_one_tick_is_found_at_that_tick(project, change):
    source = f"""
        from decimal import Decimal
        from fractions import Fraction
        import numpy as np

        @columnar
        class Heat:
            degrees: float = 0
            name: str = "a"

        @dataclass
        class Purse:
            gold: object = None

        def prepare(world: World):
            world.spawn(Heat())
            world.insert(Purse())

        def play(world: World, time: Time):
            brief = time.tick == WHEN
            {change}
    """
    project.game(source.replace("WHEN", "-1"), START="prepare", UPDATE="play")
    project.record(lambda app: app.step(100))
    assert headless(project).status == 0
    project.game(source.replace("WHEN", "16"), START="prepare", UPDATE="play")
    assert "differs at tick 17 (it matched at tick 16)" in headless(project).err


def test_a_large_scene_says_how_often_it_was_compared(project):
    project.game(
        "def fill(world: World): [world.spawn(Dot(n / 7)) for n in range(3000)]", START="fill"
    )
    project.record(lambda app: app.step(40))
    assert "ticks apart, as the scene is too large" in headless(project).out


@pytest.mark.parametrize(("size", "ticks"), [(5, [0, 60, 70]), (700, [0, 70])])
def test_a_large_scene_has_fewer_checkpoints(project, size, ticks):
    project.game(f"def fill(w: World): [w.spawn(Dot(0.5)) for _ in range({size})]", START="fill")
    project.record(lambda app: app.step(70))
    assert list(read_replay(Path("run.replay")).checkpoints) == ticks


def test_a_refactoring_that_leaves_the_state_equal_passes(project):
    source = """
        class Team(Enum):
            {members}

        @columnar
        class Unit:
            {fields}

        @dataclass
        class Rules(AutoResource):
            gravity: float = {gravity}

        def prepare(world: World, rules: Rules):
            world.spawn(Unit(team=Team.BLUE, size=2), Dot(rules.gravity))
    """
    old = {"members": "RED, BLUE = 1, 2", "fields": "team: Team; size: float", "gravity": 900}
    new = {"members": "GREY, RED, BLUE = 0, 1, 2", "fields": "size: float; team: Team"}
    project.game(source.format(**old), START="prepare")
    project.record(lambda app: app.step(5))
    project.game(source.format(**new, gravity=900.0), START="prepare")
    assert headless(project).status == 0
