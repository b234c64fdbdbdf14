import subprocess
import sys

import numpy as np
import pytest

from engine import Window
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import Ambient, Camera, Light, Rectangle
from tests.plugins.render.pixels import WHITE, color_at, on_both_renderers, shot

X, Y = np.mgrid[:200, :200] + 0.5


@pytest.fixture(autouse=True)
def white_floor(app):
    app.insert(Window(200, 200, background="white"))


def glow(x, y, radius):
    return 255 * np.maximum(1 - ((X - x) ** 2 + (Y - y) ** 2) / radius**2, 0) ** 2


@on_both_renderers
def test_ambient_light_multiplies_the_world_but_not_the_hud(app, world):
    world.spawn(Rectangle(20, 20, (200, 100, 50), layer=1e30), Transform(50, 50))
    world.spawn(Rectangle(20, 20, hud=True, layer=-1e30), Transform(100, 100))
    world.spawn(Light(30, "red"), Transform(150, 150))
    assert (color_at(app, 50, 50), color_at(app, 150, 150)) == ((200, 100, 50), WHITE)
    world.insert(Ambient((128, 255, 0)))
    assert color_at(app, 50, 50) == pytest.approx((100, 100, 0), abs=1)
    assert color_at(app, 100, 100) == WHITE


@on_both_renderers
def test_lights_add_to_the_ambient_and_fade_to_nothing_at_their_radius(app, world):
    world.insert(Ambient((20, 20, 20)))
    world.insert(Camera(0, 0, zoom=2))
    world.spawn(Light(30, (255, 0, 0)), Transform(-10, 0))
    world.spawn(Light(20, (255, 255, 0, 128)), Transform(15, 10))
    world.spawn(Light(1000, (0, 0, 255)), Transform(-700, 0))
    for radius in (0, -5, float("nan"), float("inf")):
        world.spawn(Light(radius), Transform())
    weak = glow(130, 120, 40) / 2
    expected = 20 + np.dstack([glow(80, 100, 60) + weak, weak, glow(-1300, 100, 2000)])
    assert abs(shot(app) - np.minimum(expected, 255)).max() <= 3


def hidden(light, wall):
    """Which pixels cannot see the light, by intersecting two segments."""
    (x, y), (x1, y1, x2, y2) = light, wall

    def side(ax, ay, bx, by, px, py):
        return np.sign((bx - ax) * (py - ay) - (by - ay) * (px - ax))

    return (side(x1, y1, x2, y2, X, Y) != side(x1, y1, x2, y2, x, y)) & (
        side(x, y, X, Y, x1, y1) != side(x, y, X, Y, x2, y2)
    )


def near_an_edge(mask):
    shifts = [np.roll(mask, (dx, dy), (0, 1)) for dx in (-2, 0, 2) for dy in (-2, 0, 2)]
    return np.any(shifts, axis=0) & ~np.all(shifts, axis=0)


@on_both_renderers
@pytest.mark.parametrize("radius", [90, 30_000])
def test_each_light_is_blocked_exactly_where_a_wall_is_in_the_way(app, world, radius):
    walls = [(60, 40, 90, 70), (-1e5, 150, 1e5, 151), (130, 60, 130, 120), (20, 101, 60, 101)]
    for wall in [*walls, (5, 5, 5, 5)]:
        world.spawn(Wall(*wall))
    world.insert(Ambient("black"))
    lights = [(100, 100), (150, 148), (40, 100)]
    for place, color in zip(lights, ["red", (0, 255, 0), "blue"], strict=True):
        world.spawn(Light(radius, color, shadows=color != "blue"), Transform(*place))
    pixels = shot(app)
    for channel, place in enumerate(lights):
        shadow = np.any([hidden(place, wall) for wall in walls], axis=0) & (channel < 2)
        error = abs(pixels[..., channel] - glow(*place, radius) * ~shadow)
        assert error[~near_an_edge(shadow)].max() <= 3


def test_a_shadow_follows_its_wall(app, world):
    world.insert(Ambient("black"))
    world.spawn(Light(500, shadows=True), Transform(20, 100))
    entity = world.spawn(wall := Wall(100, 0, 100, 200))
    assert color_at(app, 120, 100) == (0, 0, 0)
    wall.x1 = wall.x2 = 150
    assert (color_at(app, 120, 100)[0] > 200, color_at(app, 170, 100)[0]) == (True, 0)
    world.despawn(entity)
    assert color_at(app, 170, 100)[0] > 200


def test_lights_do_not_make_a_game_import_collision_or_opengl():
    program = """if True:
        import sys
        from engine import App, Window
        from plugins import movement, render
        app = App()
        app.use(render)
        app.insert(Window(background="white"), render.Ambient("black"))
        app.world.spawn(render.Light(50, shadows=True), movement.Transform())
        assert app.screenshot().get_at((0, 0)).r > 250
        print(*{"plugins.collision", "moderngl"} & set(sys.modules))
    """
    assert not subprocess.check_output([sys.executable, "-c", program]).strip()
