"""The learning example trains an agent that beats a random one, and its replay plays."""

import re

import pytest

from examples.learning import q_learning
from tests.engine.project import project as project


@pytest.mark.slow
def test_the_trained_agent_wins_sooner_than_a_random_one_and_leaves_a_replay(project, capsys):
    q_learning.main()
    guessing, trained = map(int, re.findall(r"agent: (\d+) steps", capsys.readouterr().out))
    assert 8 <= trained <= 24 < guessing  # the shortest way crosses 9 to 25 of the 25 cells
    assert "matches" in project.engine("replay", "learned.replay", "--headless").out
