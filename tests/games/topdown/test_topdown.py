"""The tests that come with the game, and a limit on its size."""

import ast
from pathlib import Path

from games import topdown
from games.topdown.test_topdown import *  # noqa: F403


def test_the_game_has_under_250_statements():
    files = [f for f in Path(topdown.__file__).parent.rglob("*.py") if not f.match("test_*")]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    assert 100 < sum(isinstance(node, ast.stmt) for node in nodes) < 250
