"""Saving the whole game to a slot."""

from dataclasses import dataclass

import pytest

from engine import App, Outside
from engine.testing import collect
from plugins import movement, saves
from plugins.audio import Volume
from plugins.movement import Transform, Velocity
from plugins.saves import GameLoaded, GameSaved, LoadGame, SaveGame, SaveProblem, saved_slots
from tests.engine.project import project as project


@dataclass
class Record:
    best: int = 0


def runner(app):
    app.use(movement)
    saves.keep(app, Record)
    app.insert(Volume())
    app.world.spawn(Transform(), Velocity(60, 0))


def start(folder):
    app = App()
    app.world.resource(Outside).user_folder = folder
    app.use(runner)
    return app


def ask(app, event):
    app.world.send(event)
    app.step()


@pytest.mark.parametrize("on_disk", [False, True])
def test_loading_takes_back_the_game_but_not_the_score_volume_or_keys(tmp_path, on_disk):
    with start(tmp_path if on_disk else None) as app:
        world, saved, loaded = app.world, collect(app, GameSaved), []
        app.input.press("left")
        app.step(9)
        ask(app, SaveGame("one"))
        app.input.release("left")
        world.resource(Record).best, world.resource(Volume).music = 50, 0.25
        app.step(30)
        ask(app, LoadGame("one"))
        loaded = world.events(GameLoaded)
        assert world.get(1, Transform).x == pytest.approx(10) and not app.input.held("left")
        assert (world.resource(Record).best, world.resource(Volume).music) == (50, 0.25)
        assert (saved, loaded) == ([GameSaved("one")], [GameLoaded("one")])
        app.step(5)  # neither request is answered a second time
        assert world.get(1, Transform).x == pytest.approx(15)


@pytest.mark.parametrize("slot", ["quick", "../up", "CON", "存档 1", "a/b\\c:*"])
def test_a_slot_of_any_name_lasts_to_the_next_run_inside_the_folder(tmp_path, slot):
    with start(folder := tmp_path / "player") as app:
        app.step(19)
        ask(app, SaveGame(slot))
    with start(folder) as app:
        assert saved_slots(app.world) == [slot]
        ask(app, LoadGame(slot))
        assert app.world.get(1, Transform).x == pytest.approx(20)
    assert [file.parent for file in tmp_path.rglob("*.snapshot")] == [folder]


def test_a_missing_or_damaged_slot_is_reported_and_the_game_goes_on(tmp_path):
    with start(tmp_path) as app:
        problems = collect(app, SaveProblem)
        ask(app, LoadGame())
        (tmp_path / "slot-quick.snapshot").write_bytes(bytes(app.snapshot())[:-1])
        ask(app, LoadGame())
        (tmp_path / "slot-full.snapshot").mkdir()
        ask(app, SaveGame("full"))
        assert app.world.get(1, Transform).x == pytest.approx(3)
    words = ["nothing has been saved", "damaged", "not saved"]
    assert all(word in each.message for word, each in zip(words, problems, strict=True))


def test_a_replay_carries_the_slot_that_it_loaded(project):
    project.game("""
        from plugins import saves

        def keys(keys: Input, world: World):
            for key, event in (("f5", saves.SaveGame()), ("f9", saves.LoadGame())):
                if keys.pressed(key):
                    world.send(event)

        def plugin(app):
            app.use(walker, saves)
            app.add(UPDATE, keys)
    """)

    def play(app):
        for key in ("right", "f5", "up", "f9"):
            app.input.press(key)
            app.step(40)

    assert project.record(play)["tick"] == 41 + 39
    next(project.folder.rglob("*.snapshot")).unlink()
    assert "matches: 160 ticks" in project.engine("replay", "run.replay", "--headless").out


def test_a_guest_does_not_write_the_hosts_record_over_their_own(tmp_path):
    with start(tmp_path) as app:
        app.world.resource(Outside).guest = True
        app.world.resource(Record).best = 9
    assert not list(tmp_path.iterdir())
