"""Run these with `pytest`. If you change a level, change its route too."""

import math
from pathlib import Path

import pytest

from engine import EngineError, load
from engine.testing import click, collect, step_until, tap
from plugins import ui
from plugins.audio import PlaySound
from plugins.character import Character, CharacterKeys
from plugins.collision import Collider, Solid
from plugins.movement import Transform, teleport
from plugins.tiles import Tiles

GAME = Path(__file__).parent
TILE = 16


class Player:
    """Plays by pressing keys. Places are in tiles, as in Tiled's status bar."""

    def __init__(self, app):
        self.app, self.world = app, app.world
        app.step(10)
        self.sounds = collect(app, PlaySound)

    def resource(self, name):
        return self.app.state()["resources"][name]

    def heard(self, name):
        return any(sound.name == name for sound in self.sounds)

    def hero(self, component=Transform):
        heroes = [own for own, _ in self.world.query(component, CharacterKeys)]
        assert heroes, "the hero was hurt"
        return heroes[0]

    def places(self, layer):
        return [at for at, each in self.world.query(Transform, Collider) if each.layer == layer]

    def steer(self, column):
        """One tick towards a column. Returns whether the hero is there."""
        way = column * TILE - self.hero().x
        for key, held in (("right", way > 6), ("left", way < -6)):
            (self.app.input.press if held else self.app.input.release)(key)
        self.app.step()
        return abs(way) <= 6

    def run(self, column):
        """It jumps at beetles on the way."""
        for _ in range(600):
            if self.steer(column):
                return
            at = self.hero()
            if any(0 < b.x - at.x < 36 and abs(b.y - at.y) < 20 for b in self.places("beetle")):
                self.jump(min(column, at.x / TILE + 4))
        pytest.fail(f"stuck at column {self.hero().x / TILE:.1f} on the way to {column}")

    def jump(self, column):
        self.app.input.press("space")
        self.steer(column)
        for _ in range(200):
            if self.hero(Character).on_ground:
                break
            self.steer(column)
        for key in ("space", "left", "right"):
            self.app.input.release(key)
        self.app.step()

    def leap(self, start, end):
        self.run(start)
        self.jump(end)

    def wait_for_lift(self, column, row):
        lifts = [at for at, _ in self.world.query(Transform, Solid)]
        place = column * TILE, row * TILE
        step_until(self.app, lambda: any(math.dist((at.x, at.y), place) < 8 for at in lifts))


def route_1(player):
    for start, end in ((23, 26), (34, 36.5), (38.5, 43), (44.5, 49.5)):
        player.leap(start, end)
    player.run(58)
    player.wait_for_lift(60.75, 12.25)
    player.jump(60.75)
    player.wait_for_lift(67.25, 12.25)
    player.jump(71)
    player.run(84.5)
    for column in (84.5, 84.5, 87.5):  # up through two ledges
        player.jump(column)
    for start, end in ((92.5, 96.5), (97.5, 102.5)):
        player.leap(start, end)
    player.run(113.5)


def route_2(player):
    for start, end in ((14.5, 18.5), (19.5, 23), (23.5, 26.5), (31, 35.5)):
        player.leap(start, end)
    player.run(37)
    player.wait_for_lift(40, 16.25)
    player.jump(40)
    player.wait_for_lift(40, 9.25)
    player.jump(43.5)
    for start, end in ((61.5, 66), (66.5, 72)):
        player.leap(start, end)
    player.run(74)
    player.wait_for_lift(76.75, 16.25)
    player.jump(76.75)
    player.wait_for_lift(80.75, 16.25)
    player.jump(84)
    player.wait_for_lift(86.75, 16.25)
    player.jump(86.75)
    player.wait_for_lift(91.25, 14.25)
    player.jump(94)
    for start, end in ((94.5, 99.3), (99.5, 103.5)):
        player.leap(start, end)
    player.run(115.5)


@pytest.fixture
def player():
    with load(GAME, level=1) as app:
        yield Player(app)


def test_both_levels_can_be_finished_and_the_best_time_is_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    with load(GAME) as app:
        player = Player(app)
        click(app, *ui.locate(app.world, "Play"))
        for route in (route_1, route_2):
            app.step(10)
            route(player)
            assert player.resource("Phase") == "CLEARED"
            app.input.release("right")
            app.step(100)
        assert player.resource("Phase") == "WON"
        seconds = player.resource("Run")["seconds"]
    with load(GAME) as app:
        assert app.state()["resources"]["Record"]["best_seconds"] == seconds > 20


def test_starting_at_a_later_level_sets_no_record():
    with load(GAME, level=2) as app:
        player = Player(app)
        (goal,) = player.places("goal")
        teleport(player.hero(), goal.x, goal.y)
        app.step(100)
        assert player.resource("Phase") == "WON"
        assert player.resource("Record")["best_seconds"] is None


def test_a_level_that_does_not_exist_is_refused():
    with pytest.raises(EngineError, match="there is no level 99"):
        load(GAME, level=99)


def test_a_coin_counts_once(player):
    coins = player.places("coin")
    teleport(player.hero(), coins[0].x, coins[0].y)
    player.app.step(30)
    assert (player.resource("Run")["coins"], len(player.places("coin"))) == (1, len(coins) - 1)


def test_landing_on_a_beetle_stomps_it_and_bounces(player):
    beetles = player.places("beetle")
    teleport(player.hero(), beetles[0].x, beetles[0].y - 20)
    step_until(player.app, lambda: player.heard("stomp.wav"), limit=30)
    height = player.hero().y
    player.app.step(10)
    assert len(player.places("beetle")) == len(beetles) - 1
    assert player.hero().y < height - TILE


@pytest.mark.parametrize("layer", ["beetle", "hazard"])
def test_being_hurt_goes_back_to_the_checkpoint(player, layer):
    (lantern,) = player.places("checkpoint")
    for at in (lantern, player.places(layer)[0]):
        teleport(player.hero(), at.x, at.y)
        player.app.step(2)
    assert player.heard("hurt.wav")
    player.app.step(90)
    assert (player.hero().x, player.hero(Character).on_ground) == (lantern.x, True)


def test_beetles_turn_at_a_wall_and_at_a_drop(player):
    beetles = player.places("beetle")
    starts = {27.6: beetles[0], 87.6: beetles[2]}  # each walks left, and is near where it must turn
    for column, at in starts.items():
        at.x = column * TILE
    player.app.step(40)
    assert all(at.x > (column + 0.3) * TILE for column, at in starts.items())


def test_triggers_stay_where_they_are_in_the_map(player):
    for kind in ("checkpoint", "goal"):
        placed = [(obj.x, obj.y) for obj in player.world.resource(Tiles).objects(kind)]
        assert [(at.x, at.y) for at in player.places(kind)] == placed


def test_a_pause_stops_the_world_and_the_clock(player):
    def scene():
        return player.resource("Run"), [at.x for at in player.places("beetle")]

    tap(player.app, "escape")
    before = scene()
    player.app.step(30)
    assert scene() == before
    tap(player.app, "escape")
    assert scene() != before


def test_giving_up_returns_to_the_title_and_starts_afresh(player):
    player.run(10)
    tap(player.app, "escape")
    for button in ("Give up", "Play"):
        click(player.app, *ui.locate(player.world, button))
        player.app.step()
    assert (player.resource("Pause"), player.resource("Run")["coins"]) == ("OFF", 0)
    assert len(player.world.query(CharacterKeys)) == 1
