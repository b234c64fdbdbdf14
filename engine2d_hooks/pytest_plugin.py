"""The pytest plugin, which is active wherever the engine is installed."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from engine2d_hooks import ENGINE_FILE, engine_is_ours

if TYPE_CHECKING:
    from engine import App, World


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("engine").addoption(
        "--update-screenshots",
        action="store_true",
        help="have assert_screenshot store its pictures rather than compare them",
    )


def pytest_configure(config: pytest.Config) -> None:
    folder = config.invocation_params.dir
    # As under `engine run`, so that a test in `tests/` can import `games.mine` and `plugins.mine`.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    if _may_override_a_plugin(folder):
        from engine.loading.clashes import settle_clashes

        settle_clashes()
    if config.getoption("--update-screenshots"):
        from engine.testing.screenshots import UPDATE

        os.environ[UPDATE] = "1"
        config.add_cleanup(lambda: os.environ.__delitem__(UPDATE))


def _may_override_a_plugin(project: Path) -> bool:
    own_engine = PathFinder.find_spec("engine", [str(project), str(project / "src")])
    built_in = {file.parent.name for file in ENGINE_FILE.parents[1].glob("plugins/*/__init__.py")}
    clashes = built_in & {file.stem for file in project.glob("plugins/*")}
    return bool(clashes) and own_engine is None and engine_is_ours()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".replay" or not engine_is_ours():
        return None
    from engine.testing.replays import ReplayFile

    return ReplayFile.from_parent(parent, path=file_path)


@pytest.fixture
def app() -> Iterator[App]:
    """A new app with no plugins, which is closed after the test."""
    from engine import App

    with App() as fresh:
        yield fresh


@pytest.fixture
def world(app: App) -> World:
    """The world of the `app` fixture."""
    return app.world
