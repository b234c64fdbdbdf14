"""A small game pays for nothing that it does not use."""

import os
import subprocess
import sys

GAME = """
from engine import App, Stage, World
from plugins import render

def start(world: World) -> None:
    world.spawn(render.Text("Hi"))
    for x in range(3000):
        world.spawn(render.Line(x, 0, x, 9))

def plugin(app: App) -> None:
    app.use(render)
    app.add(Stage.START, start)
"""
RUN = """
import sys
from engine.cli.main import main
assert main(["run", *sys.argv[1:], "--ticks", "10"]) == 0
print(*sys.modules)
"""
NEVER_AT_THE_START = {
    *("PIL", "moderngl", "msgspec", "numba", "numpy.ma", "pymunk", "rich", "websockets"),
    *("asyncio", "importlib.metadata", "logging", "multiprocessing"),
    *("engine.build", "engine.check", "engine.snapshots", "engine.watch", "engine.window.opengl"),
    *("plugins.inspector", "plugins.navigation", "plugins.net", "plugins.physics"),
    *("plugins.render.gpu", "plugins.render.text.shaping", "plugins.tiles"),
}


def modules_after(folder, *arguments):
    (folder / "small.py").write_text(GAME)
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "ENGINE_USER_FOLDER": str(folder)}
    command = [sys.executable, "-c", RUN, *arguments]
    return set(subprocess.check_output(command, cwd=folder, env=env, text=True).split())


def test_a_game_of_shapes_and_text_imports_only_what_draws_them(tmp_path):
    modules = modules_after(tmp_path, "small")
    assert "plugins.render.cpu" in modules
    assert not modules & NEVER_AT_THE_START
    plugins = {name.split(".")[1] for name in modules if name.startswith("plugins.")}
    assert plugins == {"movement", "render"}


def test_a_run_without_a_window_imports_no_back_end(tmp_path):
    modules = modules_after(tmp_path, "small", "--headless")
    assert "plugins.render" in modules
    assert not modules & {"engine.window", "plugins.render.cpu", "plugins.render.gpu"}


def test_the_maze_and_its_menu_import_no_heavy_library(tmp_path):
    modules = modules_after(tmp_path, "maze")
    assert "plugins.ui" in modules
    assert modules & NEVER_AT_THE_START == {"msgspec"}  # which reads the player's profile
