import pytest

from engine import EngineError
from engine.testing import click, collect, drag
from plugins import input
from plugins.input import Drag, Dropped, Gestures, MouseClicked


@pytest.fixture
def seen(app):
    """The clicks and the drops."""
    app.use(input)
    return collect(app, MouseClicked), collect(app, Dropped)


@pytest.mark.parametrize("button", ["mouse_left", "mouse_middle", "mouse_right"])
def test_each_button_clicks_and_drags(app, seen, button):
    click(app, 5, 6, button)
    drag(app, (10, 20), (90, 60), button=button)
    assert seen == ([MouseClicked((5, 6), button)], [Dropped((10, 20), (90, 60), button)])


def test_a_shaky_click_is_still_a_click(app, seen):
    drag(app, (10, 20), (12, 23))
    assert seen == ([MouseClicked((10, 20))], [])


def test_a_drag_follows_the_pointer_even_back_to_its_start(app, world, seen):
    app.input.press("mouse_left")
    drags = []
    for x in (0, 30, 0):
        app.input.move_mouse(x, 0)
        app.step()
        drags.append(world.resource(Gestures).drag())
    assert drags == [None, Drag((0, 0), (30, 0)), Drag((0, 0), (0, 0))]
    app.input.release("mouse_left")
    app.step()
    assert (seen, world.resource(Gestures).drag()) == (([], [Dropped((0, 0), (0, 0))]), None)


def test_drags_quicker_than_a_tick_keep_their_ends(app, seen):
    for start, end in [((1, 1), (50, 1)), ((2, 2), (2, 60))]:
        app.input.move_mouse(*start)
        app.input.press("mouse_left")
        app.input.move_mouse(*end)
        app.input.release("mouse_left")
    app.step(4)
    assert seen == ([], [Dropped((1, 1), (50, 1)), Dropped((2, 2), (2, 60))])


def test_nothing_follows_a_cancelled_drag(app, world, seen):
    app.input.press("mouse_left")
    app.input.move_mouse(50, 50)
    app.step()
    world.resource(Gestures).cancel()
    app.input.release("mouse_left")
    app.step()
    assert seen == ([], [])


def test_only_a_mouse_button_can_drag():
    with pytest.raises(EngineError, match="give one of mouse_left"):
        Gestures().drag("left")
