from math import nan

import pygame
import pytest

from engine import Time
from engine.tools import Loop, Tool
from plugins import collision, render
from plugins.collision import Collider, Solid, Wall
from plugins.inspector.meter import Meter
from plugins.inspector.overlay import COLLIDER, SELECTED, VELOCITY, WALL, draw_bodies, entities_at
from plugins.inspector.panels import components_of, summary
from plugins.movement import Transform, Velocity
from plugins.physics import Body
from plugins.render import Camera


def press(key):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))


def click(x, y):
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(x, y)))


def wait(frames):
    for _ in range(frames):
        frame = yield
    return frame


@pytest.fixture
def play(app, monkeypatch):
    """Runs the window loop under a generator, which is sent each finished frame."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    app.use(collision, render)

    def run(script):
        loop, steps = Loop(app), script()

        class Director(Tool):
            frame = None

            def draw(self, frame):
                self.frame = frame

            def update(self):
                try:
                    steps.send(self.frame)
                except StopIteration:
                    loop.running = False

        loop.tools.append(Director())
        loop.run()

    return run


def test_f5_pauses_f6_steps_one_tick_and_closing_resumes(app, play):
    def script():
        time = app.world.resource(Time)
        press(pygame.K_F3)
        press(pygame.K_F5)
        yield from wait(2)
        paused_at = time.tick
        yield from wait(5)
        assert time.tick == paused_at
        press(pygame.K_F6)
        yield from wait(5)
        assert time.tick == paused_at + 1
        press(pygame.K_F3)
        yield from wait(8)
        assert time.tick > paused_at + 2
        assert app.observers == []

    play(script)


def test_a_click_selects_an_entity_and_the_game_neither_sees_it_nor_changes(app, play):
    app.world.spawn(Transform(400, 400), Collider(20))

    def script():
        before = app.state()
        press(pygame.K_F3)
        click(410, 400)
        frame = yield from wait(4)
        assert frame.get_at((400, 393))[:3] == SELECTED
        assert not app.input.held("mouse_left")
        after = app.state()
        assert after["entities"] == before["entities"]
        assert after["resources"].keys() == before["resources"].keys()

    play(script)


def test_walls_colliders_and_velocities_are_drawn_through_the_camera(app):
    app.insert(Camera(0, 0, zoom=2))
    app.world.spawn(Wall(-1e7, 100, 1e7, 100))
    app.world.spawn(Transform(0, 0), Collider(20), Velocity(0, -200))
    app.world.spawn(Transform(nan, 1e300), Collider(1e8), Velocity(1, 1))
    frame = app.screenshot()
    draw_bodies(frame, app.world)
    colors = [frame.get_at(point)[:3] for point in ((700, 500), (360, 300), (400, 201), (400, 198))]
    assert colors == [WALL, COLLIDER, VELOCITY, (0, 0, 0)]


def test_a_rigid_body_is_outlined_at_its_angle(app):
    app.world.spawn(Transform(100, 100, angle=90), Body.box(80, 20))
    frame = app.screenshot()
    draw_bodies(frame, app.world)
    outline = pygame.mask.from_threshold(frame, COLLIDER, (1, 1, 1)).get_bounding_rects()[0]
    assert tuple(outline) == pytest.approx((90, 60, 21, 81), abs=1)


def test_boxes_and_solids_are_outlined_and_can_be_clicked_on_their_edges(app):
    box = app.world.spawn(Transform(100, 100, angle=45), Collider.box(120, 20))
    solid = app.world.spawn(Transform(400, 400), Solid.box(200, 100))
    frame = app.screenshot()
    draw_bodies(frame, app.world)
    assert [frame.get_at(point)[:3] for point in ((160, 100), (300, 400))] == [COLLIDER, WALL]
    assert entities_at(app.world, (165, 100)) + entities_at(app.world, (295, 400)) == [box, solid]


def test_what_is_near_a_click_comes_nearest_first(world):
    wall, big = world.spawn(Wall(0, 110, 500, 110)), world.spawn(Transform(100, 20), Collider(90))
    world.spawn(Transform(300, 300))
    assert entities_at(world, (100, 100)) == [big, wall]


def test_an_entity_shows_its_components_and_public_fields(world):
    entity = world.spawn(Transform(1 / 3, 2), Collider(5))
    shown = [entry[:2] for entry in components_of(world, entity)]
    assert shown[1:5] == [("Transform", ""), ("x", "0.333333"), ("y", "2"), ("angle", "0")]
    assert ("response", "SLIDE") in shown
    world.despawn(entity)
    assert components_of(world, entity)[0].value == "despawned"


def test_the_figures_count_entities_and_name_systems(app, monkeypatch):
    monkeypatch.setattr("plugins.inspector.meter._PERIOD", 0)
    app.use(collision)
    meter = Meter(app)
    for _ in range(3):
        app.world.spawn(Transform(), Velocity())
    app.world.spawn(Transform())
    app.step()
    meter.count_frame(0.004)
    shown = {entry.name: entry.value for entry in summary(meter.reading, 1, paused=False)}
    assert (shown["Entities"], shown["Transform"], shown["Velocity"]) == ("4", "4", "3")
    assert shown["Frame"] == "4.0 ms, worst 4.0"
    assert "sweep" in shown
