"""The pytest plugin, which is active wherever the engine is installed."""

from collections.abc import Iterator

import pytest

from engine import App, World


@pytest.fixture
def app() -> Iterator[App]:
    """A new app with no plugins, which is closed after the test."""
    with App() as fresh:
        yield fresh


@pytest.fixture
def world() -> Iterator[World]:
    """A new world, which is closed after the test."""
    with App() as fresh:
        yield fresh.world
