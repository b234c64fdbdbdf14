"""What `engine build` decides and refuses, without running PyInstaller."""

import zipfile

import pytest

from engine import EngineError, find_game, write_atomically
from engine.build.archive import write_zip
from engine.build.bundle import check_destination
from engine.build.plan import Choices, make_plan
from engine.build.sources import find_sources
from engine.kernels.kernel import KERNELS
from tests.engine.project import project as project

SHIPPED = {
    "games/sailing/__init__.py": (
        "import json, tides\nfrom plugins import wind, render\nfrom . import parts\n"
        "def plugin(app): ..."
    ),
    "games/sailing/parts.py": "def late(): from PIL import Image; from charts.sea import x",
    "games/sailing/assets/maps/one.tmx": "",
    "tides.py": "from pathlib import Path\nTABLE = Path(__file__).parent / 'tables'",
    "tables/june.csv": "",
    "charts/__init__.py": "",
    "charts/sea.py": "x = 1",
    "charts/depths.bin": "",
    "plugins/wind/__init__.py": "",
    "plugins/wind/assets/gust.wav": "",
}
LEFT_OUT = [
    *("games/other/__init__.py", "plugins/unused.py", "notes.txt", "games/sailing/.env"),
    *("games/sailing/test_sailing.py", "games/sailing/tests/data.png", "games/sailing/a.replay"),
    *("games/sailing/env/pyvenv.cfg", "games/sailing/dist/old.zip"),
    "games/sailing/dist/old/_internal/engine-build.json",
]


def test_a_build_takes_what_the_game_uses_of_its_project(project):
    root = project.folder / "project"
    for name, text in (SHIPPED | dict.fromkeys(LEFT_OUT, "")).items():
        write_atomically(root / name, text.encode())
    sources = find_sources(find_game("games/sailing"))
    assert {*map(sources.relative, sources.files)} == set(SHIPPED)
    assert sources.imports == {
        ("json", ""),
        ("pathlib", "Path"),
        ("PIL", "Image"),
        ("plugins", "render"),
    }
    assert (
        root / "notes.txt" in find_sources(find_game("games/sailing"), [root / "notes.txt"]).files
    )
    with pytest.raises(EngineError, match="cannot include"):
        find_sources(find_game("games/sailing"), [project.folder])


KERNEL = """
import numpy
@kernel(large=50)
def total(x): return x.sum()
def add(): total(numpy.ones({}))
"""


@pytest.mark.parametrize(
    ("source", "numba", "netplay"),
    [
        (KERNEL.format(5), False, False),
        (KERNEL.format(50), True, False),
        (
            KERNEL.format(5) + "def plugin(app): app.add(UPDATE, add); app.insert(WarmUp())",
            True,
            False,
        ),
        ("def add(): ...\ndef later(): import numba", True, False),
        ("def add(players: Players): ...", False, True),
        ("def add(): ...\ndef later(): KeyMovement(player=1)", False, True),
    ],
    ids=["small", "large", "warm-up", "own numba", "players", "player"],
)
def test_numba_and_netplay_are_bundled_only_where_needed(
    project, monkeypatch, source, numba, netplay
):
    monkeypatch.delenv("ENGINE_KERNELS", raising=False)
    for each in KERNELS.values():
        monkeypatch.setattr(each, "was_large", False)
    project.game(source, UPDATE="add")
    plan = make_plan(find_game("game.py"), {}, Choices("game"))
    assert (plan.numba, plan.netplay) == (numba, netplay)
    assert ("game:total" in plan.preload.kernels) == (numba and "total" in source)


@pytest.mark.parametrize(
    "name", ["", "..", "a/b", "a\\b", "what?", "NUL", "con.x", "-x", "x" * 200]
)
def test_a_name_that_is_no_file_name_is_refused(tmp_path, name):
    with pytest.raises(EngineError, match="--name"):
        check_destination(tmp_path, name)


@pytest.mark.parametrize("existing", ["rocks/__init__.py", "rocks.zip", "rocks"])
def test_only_an_earlier_build_is_replaced(tmp_path, existing):
    write_atomically(tmp_path / "mine" / existing, b"mine")
    with pytest.raises(EngineError, match="not an earlier build"):
        check_destination(tmp_path / "mine", "rocks")
    write_atomically(tmp_path / "rocks/_internal/engine-build.json", b"{}")
    write_zip(tmp_path / "rocks", tmp_path / "rocks.zip")
    check_destination(tmp_path, "rocks")


def test_sizes_are_added_up_by_part(tmp_path):
    for name, size in {"numpy/a": 10, "numpy.libs/b": 20, "project/game.py": 5}.items():
        write_atomically(tmp_path / "rocks/_internal" / name, bytes(size))
    sizes = write_zip(tmp_path / "rocks", tmp_path / "rocks.zip")
    assert {each.part: each.unpacked for each in sizes} == {"NumPy": 30, "the game": 5}
    assert "rocks/_internal/numpy/a" in zipfile.ZipFile(tmp_path / "rocks.zip").namelist()
