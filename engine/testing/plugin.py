"""The pytest plugin, which is active wherever the engine is installed."""

import os
import sys
from collections.abc import Iterator

import pytest

from engine.ecs.world import World
from engine.runtime.app import App
from engine.testing.replays import pytest_collect_file as pytest_collect_file
from engine.testing.screenshots import UPDATE


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("engine").addoption(
        "--update-screenshots",
        action="store_true",
        help="have assert_screenshot store its pictures rather than compare them",
    )


def pytest_configure(config: pytest.Config) -> None:
    # As under `engine run`, so that a test in `tests/` can import `games.mine` and `plugins.mine`.
    if (folder := str(config.invocation_params.dir)) not in sys.path:
        sys.path.append(folder)
    if config.getoption("--update-screenshots"):
        os.environ[UPDATE] = "1"
        config.add_cleanup(lambda: os.environ.__delitem__(UPDATE))


@pytest.fixture
def app() -> Iterator[App]:
    """A new app with no plugins, which is closed after the test."""
    with App() as fresh:
        yield fresh


@pytest.fixture
def world(app: App) -> World:
    """The world of the `app` fixture."""
    return app.world
