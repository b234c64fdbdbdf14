from collections import Counter
from dataclasses import dataclass
from enum import Enum

import pytest

from engine import EngineError, Enter, Events, Stage, State, Time


@dataclass(frozen=True)
class Ping:
    sent: int


class Phase(Enum):
    ON = 1
    OFF = 2


def send(pings: Events[Ping], time: Time):
    pings.send(Ping(time.tick))


def listener(heard):
    def listen(pings: Events[Ping], time: Time):
        heard.extend((ping.sent, time.tick) for ping in pings)

    return listen


def test_a_later_system_sees_an_event_in_its_tick_and_an_earlier_one_in_the_next(app):
    early, late = [], []
    app.add(Stage.UPDATE, listener(early), send, listener(late))
    app.step(3)
    assert early == [(0, 1), (1, 2)]
    assert late == [(0, 0), (1, 1), (2, 2)]


def test_events_from_start_and_from_a_test_are_seen_once(app):
    heard = []
    app.add(Stage.START, send)
    app.add(Stage.INPUT, listener(heard))
    app.step(2)
    app.world.send(Ping(7))
    app.step(3)
    assert heard == [(0, 0), (7, 2)]


def test_events_sent_while_a_system_is_gated_off_are_dropped_for_it(app):
    heard = []
    app.insert(Phase.OFF)
    app.add(Stage.INPUT, listener(heard), when=Phase.ON)
    app.add(Stage.REACT, send)
    app.step(3)
    app.insert(Phase.ON)
    app.step(2)
    assert heard == [(3, 4)]


def test_an_event_sent_on_entering_a_state_reaches_that_states_systems(app):
    def switch(phase: State[Phase]):
        phase.set(Phase.ON)

    heard = []
    app.insert(Phase.OFF)
    app.add(Stage.UPDATE, switch)
    app.add(Enter(Phase.ON), send)
    app.add(Stage.INPUT, listener(heard), when=Phase.ON)
    app.step(3)
    assert heard == [(0, 1)]


@pytest.mark.parametrize("ticks_a_frame", [(1, 1, 1), (0, 1, 0, 0, 1), (2, 15, 0, 3)])
def test_a_draw_system_sees_each_event_once_however_frames_fall(app, ticks_a_frame):
    heard = []
    app.add(Stage.UPDATE, send)
    app.add(Stage.DRAW, listener(heard))
    for ticks in ticks_a_frame:
        app.step(ticks)
        app.screenshot()
    assert [sent for sent, _ in heard] == list(range(sum(ticks_a_frame)))


def test_events_kept_for_a_frame_are_dropped_if_its_system_is_gated_off(app):
    heard = []
    app.add(Stage.UPDATE, send)
    app.add(Stage.DRAW, listener(heard), when=Phase.ON)
    for phase in (Phase.ON, Phase.OFF, Phase.ON):
        app.insert(phase)
        app.step(3)
    app.screenshot()
    assert [sent for sent, _ in heard] == [6, 7, 8]


def test_events_do_not_pile_up_for_a_frame_that_never_comes(app):
    def flood(pings: Events[Ping], time: Time):
        pings.send_all([Ping(time.tick)] * 50_000)

    heard = []
    app.add(Stage.UPDATE, flood)
    app.add(Stage.DRAW, listener(heard))
    app.step(10)
    app.screenshot()
    assert Counter(sent for sent, _ in heard) == {7: 50_000, 8: 50_000, 9: 50_000}


def test_a_system_run_alone_sees_each_event_once(world):
    heard = []
    listen = listener(heard)
    world.send(Ping(5))
    world.run(listen)
    world.run(listen)
    assert heard == [(5, 0)]


def test_the_world_lists_the_latest_ticks_events(app):
    app.add(Stage.UPDATE, send)
    app.step(5)
    assert app.world.events(Ping) == [Ping(4)]


def test_a_generator_of_events_runs_once_and_only_if_read(world):
    made = []

    def flood(pings: Events[Ping]):
        pings.send_all(made.append(n) or Ping(n) for n in range(2))

    world.run(flood)
    assert made == []
    assert world.events(Ping) == world.events(Ping) == [Ping(0), Ping(1)]


def test_an_event_of_another_type_is_refused(world):
    def confused(pings: Events[Ping]):
        pings.send(Phase.ON)

    with pytest.raises(EngineError, match=r"Events\[Ping\] cannot send"):
        world.run(confused)


def test_a_union_of_events_which_would_hear_nothing_is_refused(world):
    def listen(events: Events[Ping | Time]): ...

    with pytest.raises(EngineError, match="Events takes one class"):
        world.run(listen)
