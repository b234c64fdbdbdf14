"""The same game, seed and input give the same state. Each clause, in another process."""

import json
from pathlib import Path
from random import Random

import pytest

from engine.testing import tap
from tests.command import engine

# Missiles, walls, touches and particles, so that every kernel has its part.
BUSY = """
    from plugins import collision, homing, particles, render
    from plugins.collision import Collider, Response, Touch, Wall
    from plugins.homing import Homing
    from plugins.movement import Transform, Velocity
    from plugins.particles import Burst
    from plugins.render import Circle

    FRAMES = []

    def build(world: World, rng: Rng):
        world.spawn(Transform(100, 100), Velocity(9, 4), Collider(6, layer="ship"), Circle(6))
        for _ in range(12):
            world.spawn(Wall(*(rng.uniform(0, 200) for _ in range(4)), width=2))
        for response in [*Response] * 3:
            at = Transform(rng.uniform(0, 200), rng.uniform(0, 200))
            chase = Homing(1, speed=rng.uniform(80, 400), turn_rate=170, lead=rng.random() < 0.5)
            body = Collider(3, response, touches=("ship", "rock"))
            world.spawn(at, Velocity(), chase, body, Circle(3))

    def steer(world: World, keys: Input, touches: Events[Touch], rng: Rng):
        world.get(1, Velocity).x += 5 * keys.axis("left", "right")
        for touch in touches:
            world.send(Burst(rng.uniform(0, 200), 50))

    def take_time():
        FRAMES.append(clock.sleep(float(os.environ.get("FRAME_SECONDS", 0))))

    def testify():
        print(len(FRAMES), "numba" in sys.modules, hash("a"), file=sys.stderr)

    def plugin(app):
        app.use(homing, collision, particles, render)
        app.insert(Window(200, 200))
        app.add(START, build)
        app.add(Stage.INPUT, steer)
        app.add(DRAW, take_time)
        app.world.on_close(testify)
"""


@pytest.fixture(autouse=True)
def recording(project, monkeypatch):
    def play(app):
        random = Random(0)
        for _ in range(8):
            tap(app, random.choice(("left", "right")), ticks=9)

    monkeypatch.setenv("ENGINE_KERNELS", "plain")
    project.game(BUSY)
    project.record(play, seed=3)


def replay(*flags, **variables):
    """Check that it matches. Returns the frames drawn, whether numba was used, and a hash."""
    done = engine("replay", "run.replay", *flags, cwd=Path(), **variables)
    assert done.returncode == 0 and "matches: 80 ticks" in done.stdout, done.stderr
    frames, compiled, hashed = done.stderr.split()[-3:]
    return int(frames), compiled == "True", hashed


def test_whatever_the_hash_seed():
    one, two = (replay("--headless", PYTHONHASHSEED=seed) for seed in "12")
    assert one[2] != two[2]


@pytest.mark.slow
def test_compiled_or_plain():
    assert replay("--headless", ENGINE_KERNELS="compiled")[1]


@pytest.mark.slow
def test_in_a_window_at_any_frame_rate():
    smooth = replay(SDL_VIDEODRIVER="dummy")
    jerky = replay("--speed=8", SDL_VIDEODRIVER="dummy", FRAME_SECONDS="0.1")
    assert smooth[0] > jerky[0] > 0


@pytest.mark.slow
def test_a_slow_window_and_no_window_reach_the_same_state_and_another_seed_does_not(project):
    run = "run", "game.py", "--ticks=40", "--state=-"
    slow = {"SDL_VIDEODRIVER": "dummy", "FRAME_SECONDS": "0.07"}
    shown = engine(*run, "--record=shown.replay", cwd=Path(), **slow)
    assert json.loads(shown.stdout) == json.loads(project.engine(*run, "--headless").out)
    assert json.loads(shown.stdout) != json.loads(
        project.engine(*run, "--headless", "--seed=1").out
    )
    assert project.engine("replay", "shown.replay", "--headless").status == 0
