from math import exp, nan

import pytest

from engine import App, EngineError, Stage, Window
from plugins import render
from plugins.movement import Transform, Velocity, teleport
from plugins.render import Camera, Circle, Line, Polygon, Rectangle, Sprite, Text, View
from tests.plugins.render.pixels import area, block, box, centre, go_live, shot

LOOKS = [
    lambda **style: Sprite(block((10, 10)), **style),
    lambda **style: Circle(5, **style),
    lambda **style: Rectangle(10, 10, **style),
    lambda **style: Polygon.regular(4, 8, **style),
    lambda **style: Line(-5, 0, 5, 0, width=4, **style),
    lambda **style: Text("十", **style),
]


def test_asking_for_the_camera_leaves_the_view_as_it_was(app, world):
    world.spawn(Circle(5), Transform(30, 40))
    before = shot(app)
    assert "Camera" not in app.state()["resources"]
    world.resource(Camera)
    assert (shot(app) == before).all()


@pytest.mark.parametrize("look", LOOKS)
def test_the_camera_pans_and_zooms_the_world(app, world, look):
    world.spawn(look(), Transform(50, 50))
    unzoomed = area(shot(app))
    world.insert(Camera(60, 30, zoom=2))
    assert centre(shot(app)) == pytest.approx((80, 140), abs=2)
    assert area(shot(app)) == pytest.approx(4 * unzoomed, rel=0.1)


@pytest.mark.parametrize("look", LOOKS)
def test_the_hud_stays_put(app, world, look):
    world.spawn(look(hud=True), Transform(50, 50))
    world.spawn(Text("Lives", at=(100, 100)))
    before = shot(app)
    world.insert(camera := Camera(900, -30, zoom=3))
    camera.shake(20)
    app.step()
    assert (shot(app) == before).all()


def test_the_mouse_is_known_in_world_coordinates(app, world):
    app.input.move_mouse(150, 60)
    assert world.resource(View).mouse == (150, 60)
    world.insert(Camera(1000, 500, zoom=2))
    assert world.resource(View).mouse == (1025, 480)
    assert world.resource(View).to_screen(1025, 480) == (150, 60)


def test_what_is_followed_holds_still_on_the_screen_between_ticks_too(app, world):
    go_live(app)
    at = Transform(5000, 0)
    world.insert(Camera(follow=world.spawn(Sprite(block((4, 4))), at, Velocity(333, -77))))
    for _ in range(5):
        app.step()
        assert {centre(shot(app, alpha)) for alpha in (0, 0.3, 0.8)} == {(100, 100)}

    def jump() -> None:
        teleport(at, -900, 0)

    app.add(Stage.UPDATE, jump)
    app.step()
    assert centre(shot(app, 0.3)) == (100, 100)


@pytest.mark.parametrize("tick_rate", [30, 240])
def test_lag_closes_the_gap_at_one_pace_whatever_the_tick_rate(tick_rate):
    with App(tick_rate=tick_rate) as app:
        app.use(render)
        app.insert(camera := Camera(follow=app.world.spawn(at := Transform()), lag=0.5))
        app.step()
        at.x = 100
        app.step(tick_rate)
        assert camera.x == pytest.approx(100 * (1 - exp(-2)))


def test_the_camera_stays_where_it_is_when_its_entity_goes(app, world):
    world.insert(camera := Camera(follow=(ship := world.spawn(Transform(70, 80)))))
    app.step()
    world.despawn(ship)
    app.step()
    assert (camera.x, camera.y) == (70, 80)


def test_bounds_keep_the_view_inside_and_centre_a_world_that_is_too_small(app, world):
    world.insert(camera := Camera(-500, 900, zoom=2, bounds=(0, 0, 1000, 60)))
    app.step()
    assert (camera.x, camera.y) == (50, 30)


def shaken(seed):
    with App(seed=seed) as app:
        app.use(render)
        app.insert(Window(200, 200))
        app.world.spawn(Rectangle(2, 2, anchor=(0, 0)), Transform(100, 100))
        app.world.resource(Camera).shake(10, seconds=0.25)
        offsets = []
        for _ in range(20):
            app.step()
            offsets.append(box(shot(app))[0] - 100)
            assert app.world.resource(View).mouse == (0, 0)
        return offsets


def test_a_shake_is_bounded_repeatable_and_dies_away():
    offsets = shaken(1)
    assert 3 < max(map(abs, offsets)) <= 10
    assert not any(offsets[15:])
    assert offsets == shaken(1) != shaken(2)


@pytest.mark.parametrize("camera", [Camera(zoom=0), Camera(zoom=-1), Camera(x=nan)])
def test_a_camera_that_shows_nothing_is_refused(app, camera):
    app.insert(camera)
    with pytest.raises(EngineError, match="zoom above 0"):
        app.step()
