from dataclasses import dataclass
from enum import Enum

import pytest

from engine import EngineError, Enter, Rng, World
from plugins.movement import Transform
from plugins.render import Camera, Rectangle, View
from plugins.render.camera import frame_pose
from tests.plugins.render.pixels import box, centre, shot


@dataclass
class Hero:
    pass


def test_a_target_moves_the_camera_only_past_the_dead_zone(app, world):
    world.insert(camera := Camera(follow=world.spawn(at := Transform()), dead_zone=(40, 10)))
    path = []
    for at.x, at.y in [(0, 0), (20, -5), (50, -25), (11, -16), (-10, 0)]:
        app.step()
        path.append((camera.x, camera.y))
    assert path == [(0, 0), (0, 0), (30, -20), (30, -20), (10, -5)]


@pytest.mark.parametrize("by_class", [False, True])
def test_several_targets_are_framed_by_the_middle_of_those_alive(app, world, by_class):
    heroes = [world.spawn(Hero(), Transform(x, y)) for x, y in [(0, 0), (10, 80), (100, 20)]]
    world.insert(camera := Camera(follow=Hero if by_class else heroes))
    app.step()
    assert (camera.x, camera.y) == (50, 40)
    world.despawn(heroes[2])
    app.step()
    assert (camera.x, camera.y) == (5, 40)


@pytest.mark.parametrize(("apart", "zoom"), [(0, 2), (300, 0.5), (5000, 0.25)])
def test_the_zoom_fits_the_targets_within_its_range(app, world, apart, zoom):
    heroes = [world.spawn(Transform(x, 0)) for x in (0, apart)]
    world.insert(camera := Camera(follow=heroes, zoom_range=(0.25, 2), padding=50))
    app.step()
    assert camera.zoom == pytest.approx(zoom)


def test_a_turned_camera_keeps_its_corners_within_bounds(app, world):
    world.insert(camera := Camera(0, 0, angle=45, bounds=(0, 0, 1000, 1000)))
    app.step()
    assert (camera.x, camera.y) == pytest.approx((100 * 2**0.5,) * 2)


@pytest.mark.parametrize(("start", "zoom"), [(0, 1), (1000, 1), (1000, 2.5)])
def test_a_shake_shows_nothing_past_the_bounds_and_draws_as_ever(app, world, start, zoom):
    world.insert(camera := Camera(start, start, zoom, bounds=(0, 0, 1000, 1000)))
    world.spawn(Rectangle(1000, 1000), Transform(500, 500))
    camera.shake(10, seconds=1)
    poses = set()
    for _ in range(10):
        app.step()
        poses.add(frame_pose(world))
        assert shot(app).min() == 255
    assert len(poses) > 3
    twenty_draws = Rng(0)
    assert world.resource(Rng).random() == [twenty_draws.random() for _ in range(21)][-1]


def test_each_player_has_a_camera_and_the_local_one_is_drawn(app, world):
    world.insert(Camera(100, 100))
    hero = world.spawn(Rectangle(4, 4), Transform(150, 60))
    world.add(hero, Camera(player=1, follow=hero))
    app.step()
    assert centre(shot(app)) == (150, 60)
    app.input.local.player = 1
    assert box(shot(app)) == (98, 98, 102, 102)
    assert world.resource(View).mouse == (0, 0)
    world.remove(hero, Camera)
    assert centre(shot(app)) == (150, 60)


@pytest.mark.parametrize(
    "wrong",
    [{"dead_zone": 40}, {"zoom_range": (2, 1)}, {"follow": "hero"}, {"follow": Transform()}],
)
def test_a_setting_of_the_wrong_form_is_refused(app, wrong):
    app.insert(Camera(**wrong))
    with pytest.raises(EngineError, match=next(iter(wrong))):
        app.step()


def test_a_camera_made_on_entering_a_state_is_in_place_for_the_first_frame(app):
    def start_level(world: World):
        world.insert(Camera(follow=Hero, lag=1, bounds=(0, 0, 1000, 1000)))
        world.spawn(Hero(), Transform(500, 990))

    phase = Enum("Phase", "PLAYING")
    app.insert(phase.PLAYING)
    app.add(Enter(phase.PLAYING), start_level)
    camera = app.state()["resources"]["Camera"]
    assert (camera["x"], camera["y"]) == (500, 900)
