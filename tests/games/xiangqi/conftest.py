from contextlib import ExitStack

import pytest

from engine import load
from tests.games.xiangqi.player import Player


@pytest.fixture
def sit():
    """Starts the game with these options, and gives its player."""
    with ExitStack() as stack:
        yield lambda **options: Player(stack.enter_context(load("games/xiangqi", **options)))
