from contextlib import ExitStack

import pytest

from engine import load
from games.xiangqi.art.discs import Discs
from tests.games.xiangqi.player import Player


@pytest.fixture(scope="session")
def discs():
    """One set of pieces for all the tests, since carving them is half of a game's start."""
    with load("games/xiangqi") as app:
        return app.world.resource(Discs)


@pytest.fixture
def sit(discs):
    """Starts the game with these options, and gives its player."""

    def sit(**options):
        app = stack.enter_context(load("games/xiangqi", **options))
        app.insert(discs)
        return Player(app)

    with ExitStack() as stack:
        yield sit
