"""A replay outlives the release that recorded it, and still tells when the game has changed."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from engine.replay.format import encode, pack, unpack
from engine.replay.origin import this_platform

SOURCE = """
    from plugins.movement import Transform
    from plugins.own_score import Score

    @dataclass
    class Route:
        stops: list
        visits: dict

    @columnar
    class Heat:
        degrees: float = 20

    def prepare(world: World):
        world.spawn(Transform(1, 2), Route([Transform(3, 4)], {"home": 1}), Heat())
        world.insert(Score())
"""

OWN_PLUGIN = """
from dataclasses import dataclass

@dataclass
class Score:
    points: int = 0
"""


@pytest.fixture
def replay_without(project):
    """Plays a recording from which this place is missing, as if `release` had made it."""
    Path("plugins").mkdir()
    Path("plugins/own_score.py").write_text(OWN_PLUGIN)
    project.game(SOURCE, START="prepare")
    project.record(lambda app: app.step(3))
    project.forget()
    file = Path("run.replay")
    records = [each for text in unpack(file.read_bytes(), "") for each in json.loads(text)]

    def replay(place, release="0.0.1"):
        records[0][1]["platform"]["engine"] = release
        for state in (each[2] for each in records if each[0] == "state" and place[0] in each[2]):
            del reduce(getitem, place[:-1], state)[place[-1]]
        file.write_bytes(pack([encode(records)]))
        return project.engine("replay", file, "--headless")

    return replay


BUILT_IN = [
    ("Window",),
    ("Window", "cursor"),
    ("2", "Transform", "angle"),
    ("2", "Route", "stops", 0, "angle"),
]


@pytest.mark.parametrize("place", BUILT_IN, ids=str)
def test_what_a_later_release_adds_to_its_own_state_is_no_difference(replay_without, place):
    assert replay_without(place).status == 0


@pytest.mark.parametrize("place", BUILT_IN, ids=str)
def test_within_one_release_nothing_is_passed_over(replay_without, place):
    assert "recorded absent" in replay_without(place, this_platform()["engine"]).err


@pytest.mark.parametrize(
    "place",
    [
        ("2",),
        ("2", "Transform"),
        ("1", "Dot", "y"),
        ("2", "Heat", "degrees"),
        ("2", "Route", "stops", 0),
        ("2", "Route", "visits", "home"),
        ("Window", "background", 2),
        ("Score",),
        ("Score", "points"),
    ],
    ids=str,
)
def test_what_the_game_adds_is_a_difference_in_any_release(replay_without, place):
    done = replay_without(place)
    assert done.status == 1 and "recorded absent" in done.err
    assert "recorded with engine 0.0.1" in done.err


def test_a_built_in_value_that_was_recorded_is_compared_in_any_release(project, replay_without):
    project.game(SOURCE.replace("Transform(1, 2)", "Transform(1, 5)"), START="prepare")
    assert "Transform.y: recorded 2.0, now 5.0" in replay_without(("Window", "cursor")).err
