from pytest import approx

from tests.desktop import wait_for


def test_in_a_real_window_the_missile_flies_to_the_mouse(desktop):
    window = desktop.run("games/missile", "--tick-rate", 1000)
    assert window.size == (800, 700)
    window.move((600, 200))

    def has_arrived():
        picture = window.photograph()
        red = picture.get_at((600, 200))[:3] == (250, 0, 0)
        return red and _body_near(picture, 600, 200)

    wait_for(has_arrived, "the missile")
    [missile] = [each for each in window.close()["entities"].values() if "Missile" in each]
    assert (missile["Transform"]["x"], missile["Transform"]["y"]) == approx((600, 200))


def _body_near(picture, x, y):
    """Whether any of the missile's white is within its length of a point."""
    square = [(x + dx, y + dy) for dx in range(-30, 31, 2) for dy in range(-30, 31, 2)]
    return any(min(picture.get_at(point)[:3]) > 220 for point in square)
