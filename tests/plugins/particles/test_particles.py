from enum import Enum
from math import exp, inf, nan

import pygame
import pytest

from engine import App, EngineError, Window
from plugins import particles
from plugins.movement import Transform
from plugins.particles import Burst, Particles, emit_particles
from plugins.render import Camera, Rectangle
from tests.plugins.render.pixels import BLUE, RED, area, box, centre, color_at, go_live, shot

pytestmark = pytest.mark.filterwarnings("error")


def stage(app):
    app.use(particles)
    app.insert(Window(200, 200))
    return app


@pytest.fixture
def app(app):
    return stage(app)


def test_a_burst_makes_its_count_with_the_system_run_alone(world):
    world.send(Burst(0, 0, count=12))
    world.send(Burst(0, 0, count=0))
    world.run(emit_particles)
    assert len(world.resource(Particles)) == 12


def test_particles_last_from_half_their_life_to_all_of_it(app, world):
    world.send(Burst(100, 100, count=1000, seconds=1))
    counts = []
    for ticks in (29, 16, 16):
        app.step(ticks)
        counts.append(app.state()["resources"]["Particles"]["count"])
    assert counts == [1000, pytest.approx(500, abs=60), 0]
    assert not shot(app).any()


@pytest.mark.parametrize(("drag", "reach"), [(0, 100), (2, 50 * (1 - exp(-2)))])
def test_they_fly_along_the_angle_as_far_as_speed_and_drag_allow(app, world, drag, reach):
    world.send(Burst(100, 50, 500, speed=100, seconds=100, radius=1, angle=90, spread=0, drag=drag))
    app.step(60)
    assert box(shot(app)) == pytest.approx((99, 49 + reach / 5, 101, 51 + reach), abs=1)


@pytest.mark.parametrize("tick_rate", [30, 1000])
def test_they_fall_on_a_parabola_at_any_tick_rate(tick_rate):
    with stage(App(tick_rate=tick_rate)) as app:
        app.world.send(Burst(100, 20, speed=0, seconds=9, gravity=800, drag=0))
        app.step(tick_rate // 2)
        assert centre(shot(app)) == pytest.approx((100, 120), abs=0.1)


def test_they_shrink_and_fade(app, world):
    world.send(Burst(100, 100, 1, RED, speed=0, seconds=1, radius=20))
    areas = []
    for _ in range(4):
        app.step(7)
        areas.append(area(shot(app)))
    assert areas == sorted(set(areas), reverse=True)


def test_each_burst_draws_on_its_own_colours(app, world):
    world.send(Burst(50, 100, 50, [RED, BLUE]))
    world.send(Burst(150, 100, 50, "green"))
    app.step(10)
    pixels = shot(app)
    assert pixels[:100].max(axis=(0, 1)).tolist() == [255, 0, 255]
    assert pixels[100:].max(axis=(0, 1)).tolist() == [0, 255, 0]


def test_one_seed_gives_one_picture_however_often_it_is_drawn():
    def picture(seed, draws):
        with stage(App(seed=seed)) as app:
            for _ in range(10):
                app.world.send(Burst(100, 100))
                app.step()
                for _ in range(draws):
                    app.screenshot()
            return shot(app).tobytes()

    assert picture(1, draws=0) == picture(1, draws=2) != picture(2, draws=0)


def test_they_obey_layers_the_camera_and_the_hud(app, world):
    world.insert(Camera(0, 0))
    world.spawn(Rectangle(200, 200, "gray20"), Transform())
    world.send(Burst(-50, 0, color=RED, speed=0))
    world.send(Burst(50, 0, color=RED, speed=0, layer=-1))
    world.send(Burst(20, 20, color=BLUE, speed=0, hud=True))
    app.step()
    seen = color_at(app, 50, 100), color_at(app, 150, 100), color_at(app, 20, 20)
    assert seen == (RED, (51, 51, 51), BLUE)


def test_they_move_between_ticks_and_hang_still_in_a_pause(app, world):
    phase = Enum("Phase", "PLAYING PAUSED")
    app.use(particles, when=phase.PLAYING)
    app.insert(phase.PLAYING)
    go_live(app)
    world.send(Burst(20, 100, 1, speed=6000, spread=0, drag=0))
    app.step()
    start, middle, end = (centre(shot(app, alpha))[0] for alpha in (0, 0.5, 1))
    assert start == 20 < end
    assert middle == pytest.approx((start + end) / 2, abs=1)
    app.insert(phase.PAUSED)
    app.step(100)
    assert centre(shot(app, 0.5))[0] == end


def test_the_oldest_make_room_at_the_limit_and_clear_removes_all(app, world):
    world.send(Burst(100, 100, speed=0))
    app.step()
    world.send(Burst(-500, 0, 100_000))
    app.step()
    assert len(world.resource(Particles)) == 100_000
    assert not shot(app).any()
    world.resource(Particles).clear()
    assert len(world.resource(Particles)) == 0


@pytest.mark.parametrize("value", [nan, inf, 1e300])
def test_a_burst_at_no_number_is_not_drawn(app, world, value):
    world.send(Burst(value, 100))
    world.send(Burst(100, 100, speed=value))
    world.send(Burst(100, 100, radius=value))
    app.step()
    assert not shot(app).any()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"count": -1}, "0 to 100,000"),
        ({"count": 10**9}, "0 to 100,000"),
        ({"seconds": 0}, "a time above 0"),
        ({"color": []}, "at least one"),
        ({"color": ["red", "ornge"]}, "did you mean 'orange'"),
    ],
)
def test_a_slip_is_explained_where_it_is_made(fields, message):
    with pytest.raises(EngineError, match=message):
        Burst(0, 0, **fields)


def test_particles_come_back_from_a_snapshot_and_its_file_and_fly_on_alike(app, world):
    def run_on():
        world.send(Burst(300, 200, 40, ["red", "gold"]))
        app.step(8)
        return len(world.resource(Particles)), pygame.image.tobytes(app.screenshot(), "RGB")

    first = run_on()
    snapshot = app.snapshot()
    data, second = bytes(snapshot), run_on()
    assert (first[0], second[0]) == (40, 80)
    for saved in (snapshot, data):
        app.step(60)
        app.restore(saved)
        assert run_on() == second
