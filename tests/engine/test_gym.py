"""`GameEnv`."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from engine import EngineError, load
from engine.gym import GameEnv
from tests.engine.project import project as project

DRIFT = """
    def drift(dots: Query[Dot], rng: Rng):
        for dot in dots:
            dot.y += rng.random()

    def scatter(world: World, rng: Rng):
        world.get(1, Dot).y = rng.random()
"""
HIDDEN = """
    def plugin(app):
        ticks = []
        app.use(walker)
        app.add(UPDATE, lambda: (ticks.append(0), setattr(app.world.get(1, Dot), "y", len(ticks))))
"""


def place(world):
    (dot,) = world.components(1)
    return [float(dot.x), float(dot.y)]


def make(**changes):
    settings = {
        "actions": [(), ("left",), ("right",)],
        "observe": place,
        "reward": lambda world: place(world)[0],
        "done": lambda world: place(world)[0] >= 9,
    }
    return GameEnv("game.py", **settings | changes)


@pytest.mark.filterwarnings("error", "ignore:.*alternative render modes")
@pytest.mark.parametrize("observe", [place, "pixels", lambda world: [1, 2], lambda world: [True]])
def test_it_passes_gymnasiums_own_check(project, observe):
    project.game(DRIFT, UPDATE="drift")
    with make(observe=observe, render_mode="rgb_array") as env:
        check_env(env)
        assert env.render().shape == (48, 64, 3) and env.render().dtype == np.uint8


def test_a_step_holds_the_keys_for_its_ticks_and_then_asks_for_the_reward(project):
    project.game()
    with make(ticks=3) as env:
        env.reset(seed=0)
        steps = [env.step(action)[1:3] for action in (1, 0, 2, 2, 2)]
    assert steps == [(-4.5, False), (-4.5, False), (0, False), (4.5, False), (9, True)]


@pytest.mark.parametrize(
    ("source", "stages", "apps"),
    [
        (DRIFT, {"UPDATE": "drift"}, 1),
        (DRIFT, {"UPDATE": "drift", "START": "scatter"}, 3),
        (HIDDEN, {}, 4),
    ],
    ids=["the start is always the same", "the start draws", "hidden state"],
)
def test_a_reset_is_the_start_of_that_seed_and_uses_a_snapshot_if_it_can(
    project, source, stages, apps
):
    project.game(source, **stages)
    with make() as env:
        seen = []
        for seed in (5, 5, 6, 5):
            env.reset(seed=seed)
            for _ in range(4):
                env.step(2)
            seen.append(env.app)
            with load("game.py", seed=seed) as straight:
                straight.input.press("right")
                straight.step(4)
                assert env.app.state() == straight.state()
    assert len(set(seen)) == apps


@pytest.mark.parametrize(
    "vector", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv]
)
def test_it_works_in_a_vector_of_environments(project, vector):
    project.game()
    envs = vector([make, make])
    envs.reset(seed=0)
    observations, *_ = envs.step(np.array([1, 2]))
    envs.close()
    assert observations.tolist() == [[-1.5, 0], [1.5, 0]]


def test_outside_is_sealed_and_quitting_terminates(project):
    source = """
        def leave(outside: Outside, world: World):
            outside.act(lambda: Path("acted").touch())
            world.send(Quit())
    """
    project.game(source, UPDATE="leave")
    with make() as env:
        env.reset()
        assert env.step(0)[2] and not Path("acted").exists()


def test_an_episode_can_be_recorded(project):
    project.game(DRIFT, UPDATE="drift")
    with make(ticks=2) as env:
        env.reset(seed=4, options={"record": "run.replay"})
        for action in (2, 2, 1):
            env.step(action)
        env.reset()
    assert "matches: 6 ticks" in project.engine("replay", "run.replay", "--headless").out


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"actions": ["left"]}, "lists the keys"),
        ({"actions": [("lefft",)]}, "did you mean 'left'"),
        ({"observe": "state"}, "a function of the World"),
        ({"observe": lambda world: "far"}, "return numbers"),
        ({"ticks": 0}, "from 1 up"),
        ({"level": 2}, "no option 'level'"),
    ],
)
def test_a_mistake_is_explained(project, changes, words):
    project.game()
    with pytest.raises(EngineError, match=words):
        make(**changes)
