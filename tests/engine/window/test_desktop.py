"""The real window, on a virtual screen."""

from pathlib import Path

import pytest

from tests.desktop import wait_for

GAME = """
from dataclasses import dataclass, field
from engine import App, Canvas, Input, Stage, Window

@dataclass
class Seen:
    clicks: list = field(default_factory=list)

def note(keys: Input, seen: Seen) -> None:
    if keys.pressed("mouse_left"):
        seen.clicks.append(keys.mouse)

def paint(canvas: Canvas, seen: Seen) -> None:
    canvas.surface.fill("red" if seen.clicks else "white")

def plugin(app: App) -> None:
    app.insert(Window(800, 600), Seen())
    app.add(Stage.INPUT, note)
    app.add(Stage.DRAW, paint)
"""
WHITE, BLACK, RED, BLUE = (255, 255, 255), (0, 0, 0), (255, 0, 0), (0, 0, 255)


@pytest.fixture
def game(tmp_path):
    (tmp_path / "clicks.py").write_text(GAME)
    return tmp_path / "clicks.py"


def shows(window, point, color):
    wait_for(lambda: window.photograph().get_at(point)[:3] == color, f"{color} at {point}")


def test_a_resized_game_is_letterboxed_and_sees_its_own_pixels(desktop, game):
    window = desktop.run(game)
    window.resize(1920, 1080)
    shows(window, (1670, 1070), WHITE)
    assert window.photograph().get_at((230, 540))[:3] == BLACK
    window.click((100, 540))  # on a bar
    window.click((960, 540))
    shows(window, (960, 540), RED)
    assert window.close(0)["resources"]["Seen"]["clicks"] == [[400, 300]]


def test_f11_toggles_full_screen(desktop, game):
    desktop.start_window_manager()
    window = desktop.run(game)
    for size in ((1920, 1080), (800, 600)):
        window.key("F11")
        wait_for(lambda size=size: window.size == size, f"a window of {size}")
    assert window.close(0)["tick"] > 0


def test_closing_the_window_writes_the_state_and_the_screenshot(desktop, game, tmp_path):
    desktop.start_window_manager()
    window = desktop.run(game, "--screenshot", "last.png")
    shows(window, (5, 5), WHITE)
    window.press_close_button()
    assert window.last_state()["resources"]["Seen"] == {"clicks": []}
    assert window.process.returncode == 0
    assert Path(tmp_path, "last.png").read_bytes().startswith(b"\x89PNG")


def test_watching_shows_a_syntax_error_then_recovers_with_the_world_kept(desktop, game):
    window = desktop.run(game, "--watch")
    window.click((10, 20))
    shows(window, (5, 5), RED)
    game.write_text(GAME + "def broken(:\n")
    shows(window, (5, 595), (120, 20, 30))
    game.write_text(GAME.replace('"red"', '"blue"'))
    shows(window, (5, 5), BLUE)
    assert window.close(0)["resources"]["Seen"]["clicks"] == [[10, 20]]


def test_watching_shows_an_edited_image(desktop, tmp_path):
    import pygame

    def save(color):
        image = pygame.Surface((40, 40))
        image.fill(color)
        pygame.image.save(image, tmp_path / "assets/tile.png")

    (tmp_path / "assets").mkdir()
    save(RED)
    (tmp_path / "tiles.py").write_text(
        "from plugins import movement, render\n"
        "def plugin(app):\n"
        "    app.use(render)\n"
        "    app.world.spawn(movement.Transform(50, 50), render.Sprite('tile.png'))\n"
    )
    window = desktop.run(tmp_path / "tiles.py", "--watch")
    shows(window, (50, 50), RED)
    save(BLUE)
    shows(window, (50, 50), BLUE)
