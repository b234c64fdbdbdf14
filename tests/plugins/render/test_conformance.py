"""The two back ends draw the same picture of every example and game."""

from pathlib import Path

import numpy as np
import pygame
import pytest

from engine import load
from plugins.render import ScreenShader
from tests.desktop import wait_for
from tests.plugins.render.pixels import require_gpu

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = sorted(ROOT.glob("examples/*.py"))
GAMES = [file.parent for file in sorted(ROOT.glob("games/*/__init__.py"))]

TOLERANCE = 24
"""Of 255, after blurring. The CPU keeps fewer angles, sizes and opacities than the GPU draws."""


def neighbours(pixels):
    width, height = pixels.shape[0] - 2, pixels.shape[1] - 2
    return [pixels[x : x + width, y : y + height] for x in range(3) for y in range(3)]


def mismatches(one, other):
    """How many pixels of either surface are unlike all those of the other within a pixel."""
    one, other = (
        sum(neighbours(pygame.surfarray.array3d(each).astype(np.int16))) for each in (one, other)
    )
    count = 0
    for own, near in ((one, neighbours(other)), (other, neighbours(one))):
        low, high, middle = np.minimum.reduce(near), np.maximum.reduce(near), own[1:-1, 1:-1]
        count += int((np.maximum(low - middle, middle - high) > 9 * TOLERANCE).any(axis=2).sum())
    return count


def test_the_comparison_forgives_a_pixel_but_not_three_or_a_missing_dot():
    def picture(x, dot=True):
        surface = pygame.Surface((60, 60))
        surface.fill("white", (x, 10, 20, 20))
        surface.fill("gray40", (50, 50, 3 * dot, 3))
        return surface

    assert mismatches(picture(10), picture(11)) == 0
    assert mismatches(picture(10), picture(13)) > 50
    assert mismatches(picture(10), picture(10, dot=False)) > 5


@pytest.mark.slow
@pytest.mark.parametrize("game", EXAMPLES + GAMES, ids=lambda path: path.stem)
def test_off_screen_the_gpu_draws_what_the_cpu_does(game):
    require_gpu()
    with load(game) as app:
        app.step(2)
        app.input.move_mouse(300, 200)
        for key in ("return", "right", "mouse_left"):  # past any title screen, and into play
            app.input.press(key)
            app.step(10)
            app.input.release(key)
        app.insert(ScreenShader(None))  # which only the GPU would run
        assert mismatches(app.screenshot("cpu"), app.screenshot("gpu")) <= 5


STILL_SCENE = """
import pygame
from engine import Stage, Window
from plugins import render
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import *

def sketch(pen: Pen) -> None:
    pen.paint(lambda screen: screen.fill("brown", (300, 10, 60, 30)), hud=True)
    pen.bar(20, 260, 200, 20, 0.6, corner=6, hud=True)

def plugin(app):
    app.use(render)
    app.insert(Window(400, 300, background="steelblue"), Ambient("gray50"))
    app.insert(Camera(200, 150, zoom=1.2, angle=10))
    app.add(Stage.DRAW, sketch)
    app.world.spawn(Sprite("ship.png", scale=2), Light(200, shadows=True), Transform(150, 120, 30))
    app.world.spawn(Wall(220, 80, 220, 160), Line(220, 80, 220, 160, width=3))
    app.world.spawn(Polygon.regular(5, 30, color="gold"), Text("Hi", size=40), Transform(280, 200))
"""


@pytest.mark.slow
def test_a_real_window_on_the_gpu_shows_what_the_cpu_draws_at_any_size(desktop):
    require_gpu()
    (game := desktop.folder / "still.py").write_text(STILL_SCENE)
    with load(game) as app:
        expected = app.screenshot()
    window = desktop.run(game, "--renderer", "gpu", "--screenshot", "last.png")

    def shows(box):
        part = pygame.Surface(box[2:], depth=32)
        part.blit(window.photograph(), (0, 0), box)
        return mismatches(pygame.transform.smoothscale(part, expected.size), expected) <= 5

    wait_for(lambda: shows((0, 0, 400, 300)), "the scene")
    window.resize(1000, 600)
    wait_for(lambda: shows((100, 0, 800, 600)), "the scene, enlarged and letterboxed")
    assert window.photograph().get_at((99, 300))[:3] == (0, 0, 0)
    window.key("F3")
    wait_for(lambda: max(window.photograph().get_at((104, 4))[:3]) < 45, "the inspector's panel")
    assert window.close(0)["tick"] > 0
    assert mismatches(pygame.image.load(desktop.folder / "last.png"), expected) <= 5
