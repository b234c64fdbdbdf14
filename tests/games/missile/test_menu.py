"""The menus, the ready screen, the pause and the swarm's spacing."""

import pytest

from engine import App, Quit, Window, find_game, load
from engine.check.sync_test import find_desync
from engine.testing import click, tap
from games.missile import Missile, Options
from games.missile.survival.rounds import Best, Phase, Score
from plugins.collision import Wall
from plugins.homing import Homing
from plugins.movement import Transform
from plugins.render import Text
from plugins.ui import Menu, locate


def start(**options):
    app = load("missile", menu=True, **options)
    app.input.move_mouse(400, 350)
    app.step()
    return app


def use(app, *names):
    for name in names:
        click(app, *locate(app.world, name))
        app.step(2)


def places(app):
    return [(at.x, at.y) for _, at in app.world.query(Missile, Transform)]


def words(app):
    return "\n".join(text.text for text in app.world.query(Text))


def test_only_a_person_at_a_window_gets_the_menus(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    for player in (True, False):
        with find_game("missile").install(App(), {}, player=player) as app:
            app.step(10)
            assert len(app.world.query(Menu)) == player
            assert places(app) != [(100, 600)]


def test_survival_waits_until_the_player_is_ready():
    app = start(survive=True)
    app.step(200)
    assert "Space or click to start" in words(app) and not places(app)
    tap(app, "space")
    app.step(80)
    assert "to start" not in words(app) and places(app)
    assert app.world.resource(Score).seconds == pytest.approx(81 / 60, abs=0.02)


@pytest.mark.parametrize("resume", ["p", "escape", "return"])
def test_a_pause_stops_the_round_and_then_lets_it_go_on(resume):
    app = start(survive=True)
    tap(app, "space")
    app.step(80)
    tap(app, "p")
    before = places(app), app.world.resource(Score).seconds
    app.step(100)
    assert (places(app), app.world.resource(Score).seconds) == before
    assert app.world.resource(Window).cursor
    app.input.press(resume)
    for _ in range(5):
        app.step()
        assert not app.world.events(Quit)
    assert app.world.resource(Score).seconds == pytest.approx(before[1] + 4 / 60)
    assert not app.world.resource(Window).cursor


def test_the_speed_turn_rate_and_count_are_chosen_in_the_window():
    app = start()
    use(app, "Options (P)", "Speed", "Turn rate", "Count", "Aim ahead")
    speed = next(menu for menu in app.world.query(Menu) if menu.modal)["Speed"].value
    use(app, "Play")
    leader, *others = app.world.query(Homing)
    assert (leader.speed, leader.turn_rate, leader.lead, len(others)) == (speed, 60, True, 9)
    assert speed != 800


def test_changing_the_mode_leaves_nothing_of_the_other_and_keeps_the_usual_record():
    app = start(count=10, speed=123.5)
    tap(app, "p")
    use(app, "Mode", "Play")
    assert (places(app), len(app.world.query(Wall)), len(app.world.query(Menu))) == ([], 6, 0)
    tap(app, "space")
    app.step(400)
    assert list(app.world.resource(Best).seconds) == ["normal"]
    tap(app, "space")
    app.step(80)
    tap(app, "p")
    use(app, "Mode", "Play")
    assert (len(places(app)), len(app.world.query(Wall)), words(app)) == (1, 0, "")
    use(app, "Survive")
    assert app.world.resource(Phase) is Phase.READY


@pytest.mark.parametrize("options", [{"speed": 0.25, "turn_rate": 0}, {"speed": 1e6, "count": 7}])
def test_the_menu_keeps_any_value_that_a_flag_gave(options):
    app = start(**options)
    tap(app, "p")
    use(app, "Aim ahead", "Play")
    assert app.world.resource(Options) == Options(**options, lead=True, menu=True)


def test_a_swarm_stays_spread_out_unless_that_is_switched_off():
    def cells_taken():
        app.input.move_mouse(400, 350)
        app.step(120)
        return len({(x // 8, y // 8) for x, y in places(app)})

    app = start(count=60)
    assert cells_taken() > 50
    tap(app, "p")
    use(app, "Spread", "Play")
    assert cells_taken() <= 4


def test_every_screen_survives_rollbacks_and_a_snapshot_file():
    def play(app, tick):
        keys = {
            4: "p",
            7: "up",
            9: "up",
            11: "up",
            13: "right",
            15: "p",
            20: "p",
            23: "tab",
            25: "tab",
            27: "right",
            29: "p",
            32: "space",
        }
        for key in set(keys.values()):
            (app.input.press if keys.get(tick) == key else app.input.release)(key)

    first, second = load("missile", menu=True, count=5), load("missile", menu=True, count=5)
    assert find_desync(first, 40, play) is None
    second.restore(bytes(first.snapshot()))
    first.step(70)
    second.step(70)
    assert first.state() == second.state()
    assert second.world.resource(Phase) is Phase.PLAYING and places(second)
