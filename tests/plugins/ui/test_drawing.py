import numpy as np
import pygame
import pytest

from engine import App, Canvas, Stage, Window
from plugins import render, ui
from plugins.movement import Transform
from plugins.ui import Button, Choice, Label, Menu, TextField, Theme, Title, locate
from plugins.ui.widgets import ListBox

GREEN = (0, 255, 0)


def inked(app):
    """The bounds of all that is green."""
    mask = pygame.mask.from_threshold(app.screenshot(), GREEN, (120, 120, 120))
    first, *others = mask.get_bounding_rects()
    return first.unionall(others)


def test_the_system_runs_alone_in_the_themes_colours(world):
    world.insert(Theme(accent=GREEN))
    world.spawn(Menu(Button("Play")))
    world.run(ui.draw_menus)
    assert world.resource(Canvas).surface.get_at((270, 300))[:3] == GREEN


def test_plain_hovered_pressed_disabled_and_focused_buttons_all_look_different(app):
    app.world.spawn(menu := Menu(Button("Play"), modal=False))

    def look():
        app.step()
        return tuple(app.screenshot().get_at((270, 300)))

    looks = [look()]
    app.input.move_mouse(*locate(app.world, "Play"))
    looks.append(look())
    app.input.press("mouse_left")
    looks.append(look())
    menu["Play"].enabled = False
    looks.append(look())
    menu["Play"].enabled = menu.modal = True
    looks.append(look())
    assert len(set(looks)) == 5


@pytest.mark.parametrize("modal", [True, False])
def test_only_a_modal_menu_dims_the_scene(app, modal):
    app.insert(Window(background="white"))
    app.world.spawn(Menu(Label(""), modal=modal))
    assert (app.screenshot().get_at((5, 5)).r < 128) == modal


def test_a_long_label_wraps_and_shrinks_into_its_lines(app):
    app.world.spawn(Menu(Label("no room for all of this " * 5, lines=2, color=GREEN)))
    assert pygame.Rect(244, 274, 312, 52).contains(inked(app))


@pytest.mark.parametrize("widget", [Label, Button, lambda text: Choice("", [text])])
def test_text_that_cannot_fit_at_any_size_stays_inside_the_menu(app, widget):
    app.insert(Theme(text=GREEN))
    app.world.spawn(Menu(widget("MMMM\0 " * 2000), modal=False))
    assert pygame.Rect(244, 278, 312, 44).contains(inked(app))


def test_a_long_value_scrolls_to_keep_the_caret_in_the_field(app):
    app.insert(Theme(text=GREEN))
    app.world.spawn(menu := Menu(TextField("", "W" * 100 + "1", name="f")))
    assert pygame.Rect(244, 278, 312, 44).contains(inked(app))
    before = pygame.surfarray.array3d(app.screenshot())
    menu["f"].value = "W" * 100 + "7"
    assert not np.array_equal(before, pygame.surfarray.array3d(app.screenshot()))


def test_drawing_changes_no_state(app):
    app.world.spawn(Menu(Title("T"), Choice("C", [1]), TextField("F"), Button("B")))
    before = app.state()
    app.screenshot()
    assert app.state() == before


def test_a_menu_covers_the_scene_and_the_hud_though_render_is_used_later(app):
    app.use(render)
    app.insert(Theme(accent=GREEN))
    app.world.spawn(Menu(Button("Play")))
    app.world.spawn(Transform(400, 300), render.Circle(300, "red", layer=1e6, hud=True))
    assert app.screenshot().get_at((270, 300))[:3] == GREEN


def test_chinese_characters_have_glyphs_of_their_own(app):
    app.world.spawn(menu := Menu(Label("將")))
    general = pygame.surfarray.array3d(app.screenshot())
    menu["將"].text = "帥"
    assert not np.array_equal(general, pygame.surfarray.array3d(app.screenshot()))


def test_text_sizes_are_rounded_to_the_themes_step(app):
    app.insert(Theme(font_step=9))
    app.world.spawn(Menu(label := Label("H", lines=2, color=GREEN)))
    widths = []
    for label.size in (15, 18, 22, 27):
        widths.append(inked(app).width)
    assert widths[0] == widths[1] == widths[2] < widths[3]


@pytest.mark.parametrize("modal", [True, False])
def test_the_kept_picture_of_a_menu_follows_every_change(modal):
    changes = [
        lambda app, menu: setattr(menu["Go"], "text", "Stop"),
        lambda app, menu: menu["Files"].items.append("two"),
        lambda app, menu: setattr(menu, "x", 200),
        lambda app, menu: setattr(app.world.resource(ui.Theme), "control", "red"),
        lambda app, menu: app.insert(Window(500, 400)),
    ]

    def pictures(count, *, draw_each):
        with App() as app:
            app.use(ui)
            menu = ui.Menu(ListBox("Files", ["one"]), ui.Button("Go"), modal=modal)
            app.world.spawn(menu)
            for change in changes[:count]:
                if draw_each:
                    app.screenshot()
                change(app, menu)
            return [pygame.image.tobytes(app.screenshot(), "RGB") for _ in range(2)]

    seen = set()
    for count in range(len(changes) + 1):
        [picture] = {*pictures(count, draw_each=True), *pictures(count, draw_each=False)}
        seen.add(picture)
    assert len(seen) == len(changes) + 1


def test_what_a_late_system_gives_the_pen_is_not_kept_with_the_menus(app):
    colors = ["red", "blue"]

    def mark(pen: render.Pen):
        pen.rectangle(390, 290, 20, 20, colors.pop(0), hud=True)

    app.add(Stage.DRAW, mark, place="last", after=render.draw, before=ui.draw_menus)
    app.world.spawn(ui.Menu(ui.Label(""), panel=False, modal=False))
    assert [app.screenshot().get_at((400, 300))[:3] for _ in range(2)] == [(255, 0, 0), (0, 0, 255)]
