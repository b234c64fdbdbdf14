"""Choosing a renderer, and the size that a window opens at."""

import sys

import pygame
import pytest

from engine import Display, EngineError, Stage, Window
from engine.tools import Loop, Tool
from engine.window import screen
from engine.window.screen import CpuScreen, letterbox, open_screen, opening_size
from tests.desktop import wait_for

LAPTOP = 1366, 768
TASK_BAR, TITLE_BAR, BORDERS = 48, 32, 16


@pytest.mark.parametrize("size", [(1076, 760), (1280, 720), (1366, 768), (4000, 300), (600, 900)])
@pytest.mark.parametrize("pixel_art", [False, True])
def test_a_window_fits_a_small_laptop_with_its_frame_and_the_task_bar(size, pixel_art):
    width, height = opening_size(Window(*size, pixel_art=pixel_art), LAPTOP)
    assert width + BORDERS <= LAPTOP[0]
    assert height + TITLE_BAR + TASK_BAR <= LAPTOP[1]
    assert width / height == pytest.approx(size[0] / size[1], rel=0.01)
    assert width > 1300 or height > 640


def test_a_small_game_opens_at_its_own_size_and_pixel_art_at_the_largest_multiple():
    assert opening_size(Window(320, 180), LAPTOP) == (320, 180)
    assert opening_size(Window(320, 180, pixel_art=True), LAPTOP) == (960, 540)
    assert tuple(letterbox((320, 180), LAPTOP, whole=True)) == (43, 24, 1280, 720)


@pytest.fixture
def no_opengl(monkeypatch):
    """SDL's dummy driver has none, and here the machine seems to have a graphics card."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(screen, "_may_have_a_graphics_card", lambda: True)
    yield
    pygame.display.quit()


@pytest.mark.parametrize("installed", [True, False])
def test_without_opengl_auto_takes_the_cpu_and_gpu_says_why_not(no_opengl, monkeypatch, installed):
    if not installed:
        monkeypatch.delitem(sys.modules, "engine.window.opengl", raising=False)
        monkeypatch.setitem(sys.modules, "moderngl", None)
    opened = open_screen(Window())
    assert isinstance(opened, CpuScreen)
    opened.close()
    with pytest.raises(EngineError, match=r"cannot start OpenGL.*use --renderer cpu"):
        open_screen(Window(), "gpu")


def test_the_full_screen_setting_is_no_part_of_the_state_and_f11_flips_it(app, no_opengl):
    def press_f11() -> None:
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_F11))

    app.add(Stage.START, press_f11)
    Loop(app, ticks=3, renderer="cpu").run()
    assert app.world.resource(Display).fullscreen
    assert "Display" not in app.state()["resources"]


def test_a_tool_draws_in_the_games_pixels_and_its_panels_over_enlarged_pixel_art(app, no_opengl):
    seen = []

    class Probe(Tool):
        def draw(self, frame):
            frame.set_at((1, 1), "red")

        def draw_panels(self, frame):
            seen.append(
                (frame.width // 100, pygame.mask.from_threshold(frame, "red", [1] * 3).count())
            )

    app.insert(Window(100, 60, pixel_art=True))
    loop = Loop(app, ticks=1, renderer="cpu")
    loop.tools.append(Probe())
    loop.run()
    scale, red_pixels = seen[-1]
    assert scale > 1
    assert red_pixels == scale**2


PIXEL_ART = """
from engine import Canvas, Display, Input, Stage, Window
from engine.window import screen

screen._may_have_a_graphics_card = lambda: True  # so that `auto` meets OpenGL in software

def paint(canvas: Canvas, keys: Input) -> None:
    canvas.surface.fill("blue" if canvas.gpu else "red")
    canvas.surface.set_at([int(each) for each in keys.mouse], "white")

def go_full_screen(keys: Input, display: Display) -> None:
    display.fullscreen |= keys.pressed("f")

def plugin(app):
    app.insert(Window(300, 170, pixel_art=True))
    app.add(Stage.UPDATE, go_full_screen)
    app.add(Stage.DRAW, paint)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("renderer", "color"), [("auto", (255, 0, 0)), ("gpu", (0, 0, 255))])
def test_pixel_art_scales_by_whole_numbers_also_in_full_screen(desktop, renderer, color):
    (game := desktop.folder / "art.py").write_text(PIXEL_ART)
    desktop.start_window_manager()
    window = desktop.run(game, "--renderer", renderer)
    assert window.size == (1500, 850)
    window.key("f")
    wait_for(lambda: window.size == (1920, 1080), "full screen")

    def shows_one_large_pixel():
        # Again each time, as the window may have had its new size before its new place.
        window.move((60 + 63, 30 + 33))
        window.move((60 + 62, 30 + 33))
        photograph = window.photograph()
        x, y = (pygame.surfarray.array3d(photograph) == 255).all(axis=2).nonzero()
        corner = [photograph.get_at(point)[:3] for point in ((59, 30), (60, 30))]
        return ({*x}, {*y}, corner) == ({*range(120, 126)}, {*range(60, 66)}, [(0, 0, 0), color])

    wait_for(shows_one_large_pixel, "the pixel under the mouse")
    assert window.close(0)["tick"] > 0
