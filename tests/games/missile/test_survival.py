from math import dist

import pytest
from pytest import approx

from engine import Entity, load
from games.missile import Missile
from games.missile.survival.attack import Threat
from games.missile.survival.rounds import Best, Phase, Player, Score
from plugins.audio import PlaySound
from plugins.homing import Homing
from plugins.movement import Transform, teleport
from plugins.particles import Burst
from plugins.render import Text

VARIANTS = ["custom", "pymunk"]


def new_round(mouse=(400, 350), **options):
    app = load("games/missile", survive=True, **options)
    app.input.move_mouse(*mouse)
    app.step(0)
    return app


def step_until(app, condition, seconds=30):
    for _ in range(seconds * 60):
        if condition():
            return
        app.step()
    pytest.fail(f"it did not happen in {seconds} s")


def play_until_hit(app):
    step_until(app, lambda: app.world.resource(Phase) is Phase.OVER)
    return app.world.resource(Score).seconds


def place_missiles(app, *poses):
    """Wait for the first salvo, and put its missiles where the test wants them."""
    missiles = app.world.query(Entity, Missile, Transform)
    step_until(app, lambda: len(missiles))
    for (_, _, at), (x, y, angle) in zip(missiles, poses, strict=True):
        teleport(at, x, y)
        at.angle = angle
    return [entity for entity, _, _ in missiles]


def words(app):
    return [text.text for text in app.world.query(Text)]


@pytest.mark.parametrize("collision", VARIANTS)
def test_a_hit_ends_the_round_and_the_score_is_the_time_survived(collision):
    app = new_round(collision=collision)
    seconds = play_until_hit(app)
    assert seconds == approx(app.state()["tick"] / 60)
    app.step(120)
    assert app.world.resource(Score).seconds == seconds
    assert f"{seconds:.1f} seconds" in words(app)
    assert not len(app.world.query(Missile))


@pytest.mark.parametrize("mouse", [(0, 0), (799, 350), (400, 246), (207, 197), (183, 173)])
def test_no_corner_or_wall_is_a_safe_place_to_sit(mouse):
    assert play_until_hit(new_round(mouse)) < 20


@pytest.mark.parametrize("collision", VARIANTS)
@pytest.mark.parametrize("speed", [230, 20_000])
def test_a_missile_bursts_on_the_wall_that_the_player_hides_behind(collision, speed):
    app = new_round((400, 246), collision=collision, speed=speed, turn_rate=0)
    [missile] = place_missiles(app, (400, 150, 90))
    step_until(app, lambda: not app.world.alive(missile))
    [burst] = app.world.events(Burst)
    assert (burst.x, burst.y) == approx((400, 220), abs=0.1)
    assert app.world.events(PlaySound)
    assert app.world.resource(Phase) is Phase.PLAYING
    assert app.world.resource(Score).wrecked == 1


@pytest.mark.parametrize("collision", VARIANTS)
def test_missiles_that_meet_wreck_each_other(collision):
    app = new_round(count=2, turn_rate=0, collision=collision)
    pair = place_missiles(app, (300, 50, 0), (400, 50, 180))
    app.step(15)
    assert not any(map(app.world.alive, pair))
    assert app.world.resource(Score).wrecked == 2


@pytest.mark.parametrize("collision", VARIANTS)
def test_the_player_follows_the_mouse_at_a_limited_speed_as_far_as_a_wall(collision):
    app = new_round((400, 0), collision=collision)
    _, at = app.world.query(Player, Transform).single()
    app.step(6)
    assert (at.x, at.y) == approx((400, 310))
    app.step(30)
    assert (at.x, at.y) == approx((400, 245), abs=0.1)


def test_turn_limited_missiles_keep_coming_ever_sooner_and_faster():
    app, launches = new_round(speed=1), {}
    for tick in range(12 * 60):
        app.step()
        for entity, _, homing in app.world.query(Entity, Missile, Homing):
            launches.setdefault(entity, (tick, homing.speed, homing.turn_rate))
    ticks, speeds, turn_rates = zip(*launches.values(), strict=True)
    assert len(ticks) >= 9
    assert ticks[-1] - ticks[-2] < 0.85 * (ticks[1] - ticks[0])
    assert list(speeds) == sorted(set(speeds))
    assert set(turn_rates) == {130}


def test_each_missile_is_announced_and_none_near_the_player():
    app = new_round((20, 350), count=50)
    threats = app.world.query(Threat, Transform)
    step_until(app, lambda: len(threats))
    _, player = app.world.query(Player, Transform).single()
    assert not len(app.world.query(Missile))
    assert len(threats) == 50
    assert min(dist((at.x, at.y), (player.x, player.y)) for _, at in threats) > 240


@pytest.mark.parametrize("key", ["space", "r", "return", "mouse_left"])
def test_a_key_starts_a_round_with_nothing_left_of_the_last(key):
    app = new_round((0, 0))
    at_first = len(app.state()["entities"])
    play_until_hit(app)
    app.step(70)
    app.input.press(key)
    app.step()
    assert app.world.resource(Phase) is Phase.PLAYING
    assert app.world.resource(Score) == Score(0, 0)
    assert len(app.state()["entities"]) == at_first + 1  # the time to beat
    assert play_until_hit(app) > 1


def test_the_best_time_lasts_to_the_next_run_at_the_same_difficulty(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    with new_round() as app:
        seconds = play_until_hit(app)
        assert "A new best!" in words(app)
    with new_round(collision="pymunk") as app:
        assert f"best {seconds:.1f}" in words(app)
    with new_round(speed=100) as app:
        assert not any(line.startswith("best") for line in words(app))


def test_a_shorter_round_leaves_the_best_time_of_a_version_1_save(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    (tmp_path / "missile").mkdir()
    save = '{"version": 1, "data": {"seconds": {"normal": 61.5}}}'
    (tmp_path / "missile" / "best.json").write_text(save)
    with new_round() as app:
        play_until_hit(app)
        assert "Best: 61.5" in words(app)
        assert app.world.resource(Best).seconds == {"normal": 61.5}
