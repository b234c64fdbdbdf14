import pytest

from engine import Outside
from engine.testing import click, collect, tap
from plugins.ui import FileChosen, Menu, browse_files, locate


@pytest.fixture
def folder(tmp_path):
    for name in ("Saves/old.PGN", "game 10.pgn", "game 2.pgn", "notes.txt", ".hidden.pgn", "~.pgn"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.fixture
def chosen(app):
    return collect(app, FileChosen)


def browse(app, folder, **options):
    menu = app.world.get(browse_files(app.world, "Game", folder, suffixes="pgn", **options), Menu)
    app.step()
    return menu


def double_click(app, item):
    place = locate(app.world, "files", item)
    click(app, *place)
    click(app, *place)


def enter(app, menu, text):
    menu["path"].value, menu.focus = text, "path"
    tap(app, "return")
    app.step()


def test_it_lists_folders_and_then_matching_files_in_natural_order(app, chosen, folder):
    items = browse(app, folder / "gone" / "too")["files"].items
    assert items == ["../", "Saves/", "game 2.pgn", "game 10.pgn", "~.pgn"]


def test_the_mouse_enters_and_leaves_folders_and_picks_a_file(app, chosen, folder):
    browse(app, folder)
    for item in ("Saves/", "../", "Saves/", "old.PGN"):
        double_click(app, item)
    assert chosen == [FileChosen("Game", str(folder / "Saves" / "old.PGN"))]
    assert not len(app.world.query(Menu))


def test_a_gamepad_picks_a_file_or_cancels(app, chosen, folder):
    for last in ("pad_b", "pad_a"):
        browse(app, folder)
        for button in ("pad_down", "pad_down", last):
            tap(app, button)
            app.step()
        assert not len(app.world.query(Menu))
    assert chosen == [FileChosen("Game", str(folder / "game 2.pgn"))]


@pytest.mark.parametrize("typed", ["game 2", ' "{}/game 2.pgn" ', "Saves/../game 2.pgn"])
def test_a_path_can_be_typed_or_pasted(app, chosen, folder, typed):
    enter(app, browse(app, folder), typed.format(folder))
    assert chosen == [FileChosen("Game", str(folder / "game 2.pgn"))]


@pytest.mark.parametrize("typed", ["nothing.pgn", "no/folder.pgn", "none/", "a\0b", "x" * 999])
def test_a_bad_path_is_explained_and_the_browser_stays(app, chosen, folder, typed):
    enter(app, menu := browse(app, folder), typed)
    assert menu["notice"].text
    assert (chosen, menu["path"].value, len(app.world.query(Menu))) == ([], typed, 1)


def test_saving_adds_the_suffix_and_asks_before_replacing(app, chosen, folder):
    enter(app, browse(app, folder, save_as=""), "new")
    enter(app, menu := browse(app, folder, save_as=""), "game 2")
    assert "game 2.pgn exists" in menu["notice"].text
    assert chosen == [FileChosen("Game", str(folder / "new.pgn"))]
    click(app, *locate(app.world, "confirm"))
    assert chosen[1].path == str(folder / "game 2.pgn")


def test_with_the_outside_sealed_it_lists_and_picks_nothing(app, chosen, folder):
    app.world.resource(Outside).sealed = True
    enter(app, menu := browse(app, folder), "game 2.pgn")
    assert (menu["files"].items, chosen) == ([], [])
