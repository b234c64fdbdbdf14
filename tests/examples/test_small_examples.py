"""The examples of timers, children, saves and sounds do what their first lines say."""

import json
from pathlib import Path

from engine import load
from engine.testing import click, collect, tap
from plugins.audio import PlaySound
from plugins.hierarchy import Child
from plugins.render import Sprite
from plugins.ui import locate
from tests.command import engine

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_stars_are_out_by_night_only():
    with load(EXAMPLES / "timers.py") as app:
        stars = []
        for _ in range(3):
            app.step(170)
            stars.append(len(app.world.query(Sprite)))
    assert stars == [0, 30, 0]


def test_a_planet_takes_its_moon_and_name_with_it():
    with load(EXAMPLES / "orbits.py") as app:
        tap(app, "space")
        assert len(app.world.query(Child)) == 6


def test_a_star_is_there_on_the_next_visit(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    with load(EXAMPLES / "saving.py") as app:
        click(app, 120, 80)
    with load(EXAMPLES / "saving.py") as app:
        assert app.state()["resources"]["Sky"] == {"visits": 2, "stars": [[120, 80]]}


def test_a_button_asks_for_its_sound_alone():
    with load(EXAMPLES / "sounds.py") as app:
        sounds = collect(app, PlaySound)
        app.step()
        click(app, *locate(app.world, "win"))
    assert sounds == [PlaySound("win.wav")]


def test_a_headless_run_neither_reads_nor_writes_the_players_save(tmp_path, monkeypatch):
    monkeypatch.delenv("ENGINE_USER_FOLDER", raising=False)
    save = tmp_path / "engine2d" / "saving" / "sky.json"
    save.parent.mkdir(parents=True)
    save.write_text(content := '{"version": 1, "data": {"visits": 7}}')
    flags = "--headless", "--ticks", 70, "--state", "state.json"
    engine("run", EXAMPLES / "saving.py", *flags, cwd=tmp_path, XDG_DATA_HOME=str(tmp_path))
    assert json.loads((tmp_path / "state.json").read_text())["resources"]["Sky"]["visits"] == 1
    assert save.read_text() == content
