import sys
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module
from pathlib import Path

import pytest

from engine import Assets, EngineError, Outside, find_game, load, option, write_atomically
from engine.runtime.options import make_options


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a game below a new working directory, and forgets its import afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text="def plugin(app): ..."):
        write_atomically(tmp_path / name, text.encode())
        return tmp_path / name

    yield write
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(getattr(module, "__file__", "")):
            del sys.modules[name]


@pytest.mark.parametrize("name", ["games/mine", "games/mine/", "mine", "./games/mine/__init__.py"])
def test_a_game_below_the_working_directory_has_the_name_python_gives_it(write, name):
    write("games/mine/__init__.py")
    assert find_game(name).module is import_module("games.mine")


@pytest.mark.parametrize("name", ["games/maze", "maze"])
def test_a_bundled_game_is_found_from_any_folder(write, name):
    assert find_game(name).module is import_module("games.maze")


@pytest.mark.parametrize("name", ["random.py", "my-game.py", "my game/v1.2.py", "games/maze.py"])
def test_a_file_that_python_could_not_import_by_its_name_still_runs(write, name):
    file = write(name)
    assert find_game(name).path == file
    assert hasattr(import_module("random"), "Random")


def test_two_games_of_one_name_elsewhere_keep_their_own_code_and_assets(write, monkeypatch):
    for place in "ab":
        write(f"{place}/pong/__init__.py", "from .rules import *")
        write(f"{place}/pong/rules.py", f"PLACE = {place!r}\ndef plugin(app): ...")
        write(f"{place}/pong/assets/ship.png", place)
    monkeypatch.chdir(write("elsewhere/x").parent)
    for place in "ab":
        assert place == find_game(f"../{place}/pong").module.PLACE
        assert load(f"../{place}/pong").world.resource(Assets).find("ship.png").read_text() == place


def test_a_loaded_game_has_no_user_folder(write, monkeypatch):
    monkeypatch.delenv("ENGINE_USER_FOLDER", raising=False)
    assert load(write("plain.py")).world.resource(Outside).user_folder is None


class Side(Enum):
    RED = 1
    BLACK = 2


@dataclass
class Options:
    name: str
    level: Path | None = None
    side: Side = Side.RED
    speeds: list[float] = field(default_factory=list)


def test_options_are_given_as_values_or_as_typed():
    expected = Options("7", Path("a"), Side.BLACK, [1.5])
    assert make_options(Options, vars(expected)) == expected
    typed = {"name": "7", "level": "a", "side": "black", "speeds": ["1.5"]}
    assert make_options(Options, typed) == expected


@dataclass
class Several:
    start: tuple[str, int] = ("a", 1)
    sizes: tuple[int, ...] = ()
    names: list[str] = option(["red"], "who plays")


def test_each_item_of_a_tuple_option_has_its_own_type():
    typed = {"start": ["7", "7"], "sizes": ["1", "2", "3"]}
    assert make_options(Several, typed) == Several(("7", 7), (1, 2, 3), ["red"])
    with pytest.raises(EngineError, match="--start takes 2 values, not 1"):
        make_options(Several, {"start": ["a"]})


def test_one_word_for_a_list_option_is_not_split_into_letters():
    assert make_options(Several, {"names": "blue"}).names == ["blue"]


@pytest.mark.parametrize(
    ("values", "message"), [({"levle": 1}, "did you mean 'level'"), ({}, "give --name")]
)
def test_a_wrong_or_missing_option_is_named(values, message):
    with pytest.raises(EngineError, match=message):
        make_options(Options, values)
