"""Jumps, falls, acceleration, keys and mistakes."""

from enum import Enum
from math import inf, nan, sqrt

import pytest
from pytest import approx

from engine import EngineError, Stage
from engine.testing import tap
from plugins.character import Character, CharacterKeys, Jumped, Landed
from plugins.collision import Collider
from plugins.movement import Transform, Velocity
from tests.plugins.character.level import Level, rates


@pytest.mark.parametrize("rate", [20, 40, 60, 240])
def test_a_held_jump_rises_its_height_at_any_tick_rate(rate):
    level = Level(rate=rate)
    level.floor()
    level.spawn(jump_height=100, gravity=1200)
    assert level.leap() == approx(100, abs=0.4)


@rates
def test_holding_jump_jumps_once_and_lands_as_fast_as_it_left(level):
    level.floor()
    level.spawn().jump = True
    events = [
        each
        for _ in level.ticks(1)
        for kind in (Jumped, Landed)
        for each in level.world.events(kind)
    ]
    assert events == [Jumped(level.entity), Landed(level.entity, approx(480, abs=1))]
    assert level.hero.jump


@rates
def test_releasing_jump_on_the_way_up_cuts_it_short(level):
    level.floor()
    hero = level.spawn()
    hero.jump = True
    level.play(0.1)
    hero.jump, height = False, -level.feet
    assert max(-level.feet for _ in level.ticks(0.3)) == approx(height + (64 - height) / 4, abs=0.2)


def test_a_spring_throws_it_whatever_the_jump_button_does(level):
    level.floor()
    hero = level.spawn()
    level.by.y, heights = -sqrt(2 * 1800 * 30), []
    for tick in level.ticks(0.25):
        hero.jump = tick == 1
        heights.append(-level.feet)
    assert max(heights) == approx(30, abs=0.2)


def test_a_ceiling_ends_a_jump(level):
    level.floor()
    level.block(-50, -60, 100, 20)
    hero = level.spawn()
    hero.jump = True
    level.until(lambda: hero.on_ceiling)
    assert (level.feet, level.by.y) == (approx(-22), 0)
    level.step()
    assert not hero.on_ceiling and level.feet > -22


def test_a_fall_is_no_faster_than_max_fall(level):
    level.spawn(settle=False, max_fall=300)
    level.play(0.5)
    assert (level.by.y, level.feet) == (300, approx(150 - 300**2 / 3600, abs=0.5))


@pytest.mark.parametrize(("late", "jumps"), [(0.075, 1), (0.15, 0)])
@rates
def test_it_can_jump_for_a_moment_after_walking_off_a_ledge(level, late, jumps):
    level.walls((-50, 0), (0, 0))
    hero = level.spawn()
    hero.move = 1
    level.until(lambda: not hero.on_ground)
    level.play(late)
    hero.jump = True
    assert len(level.play(0.1, Jumped)) == jumps


def test_coyote_time_gives_no_second_jump(level):
    level.floor()
    hero, jumps = level.spawn(), 0
    for tick in level.ticks(0.12):
        hero.jump = tick % 2 == 0
        jumps += len(level.world.events(Jumped))
    assert jumps == 1


@pytest.mark.parametrize(("early", "jumps"), [(0.05, 1), (0.15, 0)])
@rates
def test_a_press_just_before_landing_jumps(level, early, jumps):
    level.floor()
    hero = level.spawn(feet=-1800 * 0.3**2 / 2, settle=False)
    level.play(0.3 - early)
    hero.jump = True
    assert len(level.play(0.3, Jumped)) == jumps


def test_with_no_coyote_time_and_no_buffer_it_still_jumps_from_the_ground(level):
    level.floor()
    level.spawn(coyote=0, buffer=0)
    assert level.leap() == approx(64, abs=0.2)


def test_allow_jump_gives_one_full_jump_in_the_air(level):
    hero = level.spawn(settle=False)
    level.play(0.2)
    hero.allow_jump()
    hero.jump, start = True, level.feet
    assert max(start - level.feet for _ in level.ticks(0.4)) == approx(64, abs=0.2)


def test_acceleration_takes_time_to_start_and_to_stop(level):
    level.floor()
    hero = level.spawn(acceleration=400)
    for hero.move, speeds in ((5, [100, 200, 200]), (0, [100, 0, 0])):
        assert [level.play(0.25) or level.by.x for _ in range(3)] == approx(speeds)


@pytest.mark.parametrize(("left", "jump"), [("left", "space"), ("a", "w"), ("pad_left", "pad_a")])
def test_keys_drive_it_and_a_brief_tap_jumps(left, jump):
    level = Level()
    level.floor()
    level.spawn()
    level.world.add(level.entity, CharacterKeys())
    level.input.press(left)
    level.play(0.5)
    assert level.at.x == approx(-100)
    tap(level, jump)
    assert level.feet < -1


def test_each_player_drives_their_own_character():
    level = Level()
    level.floor()
    heroes = [level.spawn() for _ in range(3)]
    for entity, player in zip((2, 3, 4), (0, 1, None), strict=True):
        level.world.add(entity, CharacterKeys(player=player))
    level.players[1].press("right")
    level.step()
    assert [hero.move for hero in heroes] == [0, 1, 1]


def test_a_pause_holds_it_in_the_air():
    level, pause = Level(), Enum("Pause", "OFF ON")
    level.pause(pause.ON)
    level.insert(pause.OFF)
    level.spawn(settle=False)
    level.play(0.1)
    level.insert(pause.ON)
    level.play(0.5)
    assert (level.feet, level.by.y) == approx((9, 180))


def test_it_can_be_despawned_and_replaced_in_the_middle_of_a_tick():
    level = Level()
    floor = level.floor()
    level.spawn()
    stays = level.world.spawn(Transform(50, -9), Velocity(), Character(move=1), Collider.box(9, 18))
    heirs = []

    def replace() -> None:
        level.world.despawn(level.entity)
        heirs.append(level.world.spawn(Transform(0, -90), Velocity(), Character(), Collider(5)))

    level.add(Stage.MOVE, replace)
    level.step()
    assert level.world.get(stays, Character).ground == floor
    assert not level.world.get(heirs[0], Character).on_ground


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("speed", inf),
        ("jump_height", -1),
        ("gravity", -1),
        ("max_fall", nan),
        ("acceleration", -1),
        ("max_slope", 90),
        ("step", nan),
        ("coyote", -1),
        ("buffer", nan),
        ("move", nan),
    ],
)
def test_a_bad_setting_is_refused_when_given_and_when_written(field, value):
    with pytest.raises(EngineError, match=f"a Character has {field} "):
        Character(**{field: value})
    level = Level()
    setattr(level.spawn(settle=False), field, value)
    with pytest.raises(EngineError, match=f"entity {level.entity} has {field} "):
        level.step()


@pytest.mark.parametrize("fields", [{"jump": "spcae"}, {"player": 99}])
def test_a_bad_key_or_player_is_refused(fields):
    with pytest.raises(EngineError):
        CharacterKeys(**fields)
