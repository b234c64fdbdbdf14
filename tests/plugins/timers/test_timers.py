import math
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import App, EngineError, Enter, Entity, Events, Exit, Query, Stage, World
from plugins import timers
from plugins.timers import During, Lifetime, Timer, TimerFired

RATES = st.sampled_from([7, 24, 30, 50, 60, 120, 144, 240, 1000])


class Phase(Enum):
    TITLE = auto()
    PLAYING = auto()
    PAUSED = auto()


class Weather(Enum):
    DRY = auto()
    WET = auto()


@dataclass(frozen=True)
class Ring:
    pass


def firing_ticks(timer, rate, ticks):
    return [tick for tick in range(1, ticks + 1) for _ in range(timer.advance(1 / rate))]


def test_half_a_second_fires_on_the_thirtieth_tick_and_never_again(app):
    app.use(timers)
    clock = app.world.spawn(Timer(0.5, Ring()))
    seen = {}
    for tick in range(1, 100):
        app.step()
        if fired := app.world.events(TimerFired):
            seen[tick] = fired, app.world.events(Ring)
    assert seen == {30: ([TimerFired(clock)], [Ring()])}


@given(st.integers(1, 300), RATES)
def test_a_repeating_timer_fires_where_exact_arithmetic_says(hundredths, rate):
    period = Fraction(hundredths, 100)
    expected = [math.ceil(n * period * rate) for n in range(1, 21)]
    fired = firing_ticks(Timer(float(period), repeat=True), rate, expected[-1])
    assert fired[:20] == expected


def test_an_hour_is_not_a_tick_out():
    assert firing_ticks(Timer(3600), 60, 216_010) == [216_000]
    assert firing_ticks(Timer(0.1, repeat=True), 60, 216_000) == list(range(6, 216_001, 6))


def test_a_timer_of_no_time_fires_at_once_and_an_endless_one_never():
    assert firing_ticks(Timer(0), 60, 5) == [1]
    assert firing_ticks(Timer(math.inf, repeat=True), 60, 5) == []


def test_a_restarted_timer_counts_its_whole_time_again():
    timer = Timer(0.1)
    assert firing_ticks(timer, 60, 10) == [6]
    assert (timer.done, timer.remaining) == (True, 0)
    timer.restart()
    assert (timer.done, timer.remaining) == (False, 0.1)
    assert firing_ticks(timer, 60, 10) == [6]


@pytest.mark.parametrize(("seconds", "repeat"), [(-1, False), (math.nan, False), (0, True)])
def test_an_impossible_duration_is_refused(seconds, repeat):
    with pytest.raises(EngineError, match="cannot last"):
        Timer(seconds, repeat=repeat)


def test_a_period_shortened_to_nothing_is_refused_when_it_comes_due():
    timer = Timer(1, repeat=True)
    timer.seconds = 0
    with pytest.raises(EngineError, match="cannot last 0"):
        timer.advance(0.1)


def test_a_timer_can_change_the_state(app):
    app.use(timers)
    app.insert(Phase.TITLE)
    app.world.spawn(Timer(0.1, Phase.PLAYING))
    app.step(5)
    assert app.world.resource(Phase) is Phase.TITLE
    app.step()
    assert app.world.resource(Phase) is Phase.PLAYING


@pytest.mark.parametrize(
    ("then", "advice"),
    [
        (print, "give a state"),
        ("over", "give a state"),
        (Ring, r"Ring\(\)"),
        (Weather.WET, "insert"),
    ],
)
def test_a_then_that_could_do_nothing_is_refused(world, then, advice):
    world.spawn(Timer(0, then))
    with pytest.raises(EngineError, match=advice):
        world.run(timers.run_timers)


def test_paused_timers_and_lifetimes_wait(app):
    app.insert(Phase.PAUSED)
    app.use(timers, when=Phase.PLAYING)
    bomb = app.world.spawn(Timer(0.1), Lifetime(0.1))
    app.step(60)
    assert app.world.get(bomb, Timer).elapsed == 0


@given(st.integers(1, 100), RATES)
def test_a_lifetime_ends_on_the_tick_that_exact_arithmetic_says(hundredths, rate):
    with App(tick_rate=rate) as app:
        app.use(timers)
        spark = app.world.spawn(Lifetime(hundredths / 100))
        app.step(math.ceil(Fraction(hundredths, 100) * rate) - 1)
        assert app.world.alive(spark)
        app.step()
        assert not app.world.alive(spark)


def test_only_the_expired_go(world):
    entities = [world.spawn(Lifetime(seconds)) for seconds in (1, 0.01, math.inf, 0)]
    world.run(timers.expire_lifetimes)
    assert [world.alive(entity) for entity in entities] == [True, False, True, False]


def test_a_bomb_is_still_there_when_its_last_timer_is_handled(app):
    alive = []

    def explode(fired: Events[TimerFired], world: World):
        alive.extend(world.alive(each.entity) for each in fired)

    app.use(timers)
    app.add(Stage.REACT, explode)
    app.world.spawn(Timer(0.5), Lifetime(0.5))
    app.step(40)
    assert alive == [True]


def test_an_entity_lasts_through_its_own_states_and_changes_of_other_kinds(app):
    app.use(timers)
    app.insert(Phase.PLAYING, Weather.DRY)
    ship = app.world.spawn(During(Phase.PLAYING, Phase.PAUSED))
    for state in (Phase.PLAYING, Phase.PAUSED, Weather.WET, Phase.PLAYING, Phase.TITLE):
        assert app.world.alive(ship)
        app.insert(state)
        app.step()
    assert not app.world.alive(ship)


def test_members_go_after_exit_systems_and_before_enter_systems_even_when_paused(app):
    counts = []

    def count(members: Query[Entity, During]):
        counts.append(len(members))

    app.insert(Phase.TITLE)
    app.use(timers, when=Phase.PLAYING)
    app.add(Exit(Phase.TITLE), count)
    app.add(Enter(Phase.PAUSED), count)
    app.world.spawn(During(Phase.TITLE))
    app.step()
    app.insert(Phase.PAUSED)
    app.step()
    assert counts == [1, 0]


def test_the_despawning_system_runs_alone(world):
    world.insert(Phase.TITLE)
    kept, gone = world.spawn(During(Phase.TITLE)), world.spawn(During(Phase.PLAYING))
    world.run(timers.despawn_out_of_state)
    assert (world.alive(kept), world.alive(gone)) == (True, False)


@pytest.mark.parametrize("states", [(), (Phase,), ("TITLE",)])
def test_during_wants_states(states):
    with pytest.raises(EngineError, match=r"During\(Phase.PLAYING\)"):
        During(*states)
