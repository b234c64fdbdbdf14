from pathlib import Path

import pytest

from tests.desktop import wait_for

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "camera.py"


def test_a_real_window_shows_a_sprite_in_the_world_under_the_mouse(desktop):
    game = desktop.run(EXAMPLE)
    game.move((600, 450))

    def star_shows():
        red, green, blue, _ = game.photograph().get_at((600, 450))
        return red > 230 and green > 160 and blue < 100

    wait_for(star_shows, "the star under the mouse")
    entities = game.close(settle=0)["entities"].values()
    [star] = [each["Transform"] for each in entities if "Marker" in each]
    assert (star["x"], star["y"]) == pytest.approx((1500 + 200, 1500 + 150))
