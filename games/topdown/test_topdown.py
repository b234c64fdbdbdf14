"""The game's tests. Run them with `pytest`; they need no window."""

from math import dist

import pytest

from engine import App, Entity
from engine.testing import click, tap
from plugins.collision import Collider, raycast
from plugins.movement import Transform, teleport
from plugins.navigation import Navigate
from plugins.render import View
from plugins.ui import Button, Menu, locate

from . import plugin
from .model import Battle, Bolt, Health, Hero, Monster, Pause, Phase, Pickup, Powers
from .monsters import summon


@pytest.fixture
def game(app):
    """A game that has just begun."""
    app.use(plugin)
    app.step()
    click(app, *locate(app.world, "Play"))
    app.step()
    return app


def hero_of(app, player=0):
    return next(entity for entity, hero in heroes(app) if hero.player == player)


def heroes(app):
    return list(app.world.query(Entity, Hero))


def place_of(app, entity):
    at = app.world.get(entity, Transform)
    return at.x, at.y


def lone_monster(app, x, y, speed=0):
    """A slime at this offset from the first hero, with no others to come."""
    app.world.resource(Battle).beat.seconds = 1000
    summon(app.world, 1, hero_of(app))
    *_, (monster, _) = app.world.query(Entity, Monster)
    hero_x, hero_y = place_of(app, hero_of(app))
    teleport(app.world.get(monster, Transform), hero_x + x, hero_y + y)
    app.world.get(monster, Navigate).speed = speed
    return monster


def clear_wave(app):
    app.world.resource(Battle).to_summon = 1
    for _ in range(300):
        if app.world.resource(Pause) is Pause.UPGRADE:
            return
        for _, health in app.world.query(Monster, Health):
            health.points = 0
        app.step()
    pytest.fail("the wave did not end")


def test_the_hero_runs_until_a_wall_stops_it(game):
    tap(game, "w", ticks=125)
    assert place_of(game, hero_of(game)) == pytest.approx((384, 24 + 10 + 7), abs=0.1)


def test_a_dash_is_fast_and_cannot_be_repeated_at_once(game):
    game.input.press("d")
    steps = []
    for _ in range(2):
        before = place_of(game, hero_of(game))
        tap(game, "space", ticks=15)
        steps.append(dist(before, place_of(game, hero_of(game))))
    assert steps[0] > 2 * steps[1] > 0


@pytest.mark.parametrize("device", ["mouse", "stick"])
def test_bolts_fly_where_the_player_aims_and_slay(game, device):
    monster = lone_monster(game, -60, 60)
    if device == "mouse":
        game.input.move_mouse(*game.world.resource(View).to_screen(*place_of(game, monster)))
        game.input.press("mouse_left")
    else:
        game.input.tilt("pad_right_x", -0.7)
        game.input.tilt("pad_right_y", 0.7)
    game.step(45)
    assert not game.world.alive(monster)
    assert game.world.resource(Battle).score == 10


def test_a_monster_finds_its_way_round_a_wall(game):
    teleport(game.world.get(hero_of(game), Transform), 156, 215)
    monster = lone_monster(game, 0, -95, speed=100)
    assert raycast(game.world, place_of(game, monster), place_of(game, hero_of(game)))
    game.step(110)
    assert game.world.get(hero_of(game), Health).points == 4


def test_a_heart_heals_up_to_full(game):
    health = game.world.get(hero_of(game), Health)
    health.points = 4
    game.world.spawn(Pickup(healing=2), Transform(384, 240), Collider(9, layer="pickup"))
    game.step(2)
    assert health.points == 5
    assert not len(game.world.query(Pickup))


def test_a_cleared_wave_brings_an_upgrade_and_a_larger_wave(game):
    battle = game.world.resource(Battle)
    first = battle.to_summon
    clear_wave(game)
    *_, menu = game.world.query(Menu)
    click(game, *locate(game.world, next(w.name for w in menu if isinstance(w, Button))))
    game.step()
    assert game.world.resource(Powers) != Powers()
    assert (game.world.resource(Pause), battle.wave) == (Pause.OFF, 2)
    assert battle.to_summon > first


def test_the_world_stands_still_in_the_pause_menu(game):
    monster = lone_monster(game, 100, 0, speed=50)
    tap(game, "escape")
    before = place_of(game, monster)
    game.step(20)
    assert place_of(game, monster) == before
    tap(game, "escape")
    game.step(5)
    assert place_of(game, monster) != before


def test_each_player_has_a_hero_and_the_fallen_return_in_the_next_wave(game):
    for player in (1, 2, 3):
        tap(game, "pad_x", player=player)
    still = place_of(game, hero_of(game, 1))
    tap(game, "pad_up", player=2, ticks=10)
    assert place_of(game, hero_of(game, 1)) == still
    assert place_of(game, hero_of(game, 2))[1] < still[1]
    game.world.get(hero_of(game, 3), Health).points = 0
    clear_wave(game)
    assert len(heroes(game)) == 3
    tap(game, "return")
    game.step()
    assert len(heroes(game)) == 4


def test_the_game_ends_with_the_last_hero_and_starts_afresh(game):
    lone_monster(game, 0, 0)
    game.world.get(hero_of(game), Health).points = 1
    game.step(100)
    assert game.world.resource(Phase) is Phase.OVER
    tap(game, "return")
    game.step()
    assert game.world.get(hero_of(game), Health) == Health(5, 5)
    assert not len(game.world.query(Monster))


def test_a_battle_goes_on_the_same_from_a_snapshot_file(game):
    game.input.tilt("pad_right_x", 1)
    game.step(120)
    assert len(game.world.query(Bolt)) and len(game.world.query(Monster))
    with App() as other:
        other.use(plugin)
        other.restore(bytes(game.snapshot()))
        other.step(60)
        game.step(60)
        assert other.state() == game.state()
