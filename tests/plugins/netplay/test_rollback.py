from collections import Counter
from dataclasses import dataclass, field
from statistics import median

import pytest

from engine import Events, Outside, Players, Quit, Stage, Time, load
from plugins import audio
from plugins.audio import Volume
from tests.plugins.netplay.arena import Arena, new_app, offline_state


def arena(peer):
    return peer.session.app.world.resource(Arena)


@pytest.mark.parametrize(
    ("players", "ticks"), [(4, 400), pytest.param(2, 10_000, marks=pytest.mark.slow)]
)
def test_all_peers_reach_the_state_of_an_offline_run_at_full_speed(match, players, ticks):
    host = match.host(players=players)
    guests = [match.join() for _ in range(players - 1)]
    spectator = match.join(watch=True)
    match.until(lambda: host.confirmed >= 120)
    began, tick, depths = match.relay.now, host.session.timeline.tick, []
    while host.session.timeline.tick < ticks - 40:
        match.frame()
        depths.append(host.session.timeline.depth)
    assert (ticks - 40 - tick) / (match.relay.now - began) >= 0.99 * 60
    assert match.finish(ticks) == offline_state(new_app(), players, ticks, match.first)
    assert (sorted(guest.player for guest in guests), spectator.player) == (
        [*range(1, players)],
        None,
    )
    # Input is up to 105 ms late, with a lead of a tick or two: 8 ticks. A re-run keeps one
    # snapshot, so a second rollback soon after goes back as far again. Snapshots are 2 ticks apart.
    assert 3 <= median(filter(None, depths)) <= 8 and max(depths) <= 2 * 8 + 2
    assert not any(peer.repairs for peer in match.peers)


@pytest.mark.parametrize(("settings", "frames"), [({}, 2), ({"delay": 0}, 1), ({"delay": 4}, 5)])
def test_own_input_shows_after_the_input_delay(match, settings, frames):
    match.host()
    guest = match.join(**settings)
    match.run(200, scripted=False)
    guest.input.press("right")
    assert match.until(lambda: arena(guest).x[1], scripted=False) == frames
    assert 130 <= guest.session.pings[1] + 30 <= 290


def test_no_tick_runs_until_every_player_has_come(match):
    host = match.host(players=3)
    guest = match.join()
    match.run(100)
    assert (host.session.timeline.tick, host.confirmed, guest.player) == (0, 0, 1)
    match.join()
    match.until(lambda: guest.confirmed > 0)


def test_the_faster_peer_slows_down_rather_than_run_ahead(match):
    host, guest = match.host(), match.join()
    for frame in range(800):
        match.frame()
        if frame % 20 == 0:  # a clock that is 5% fast
            host.advance()
    assert abs(host.session.timeline.tick - guest.session.timeline.tick) <= 5
    assert guest.session.timeline.tick > 750


def test_a_planted_difference_is_named_and_repaired(match):
    host, guest, spectator = match.host(), match.join(), match.join(watch=True)
    match.run(100, scripted=False)
    for peer in (guest, spectator):
        arena(peer).x[3] = 1e-9
    match.until(lambda: host.repairs and spectator.repairs, scripted=False)
    assert "Arena.x[3]" in guest.repairs[0]
    assert host.repairs == [f"player 2: {guest.repairs[0]}"]
    match.run(200)
    assert match.finish()["resources"]["Arena"]["x"][3] == 0
    assert len(guest.repairs) == 1


def test_a_platform_that_always_differs_is_repaired_again_and_again(match):
    def drifting(amount):
        def drift(arena: Arena):
            arena.x[3] += amount

        return lambda app: app.add(Stage.UPDATE, drift)

    host, guest = match.host(new_app(drifting(0.1))), match.join(new_app(drifting(0.1001)))
    match.run(600)
    assert len(guest.repairs) >= 6
    assert (host.confirmed > 520, guest.confirmed > 520) == (True, True)


@dataclass
class News:
    heard: list = field(default_factory=list)


def test_the_hosts_answers_reach_everyone_and_each_act_is_done_once(match, tmp_path):
    (tmp_path / "host").mkdir()
    (tmp_path / "host" / "level").write_bytes(b"walls")
    calls = Counter()

    def machine(name):
        def ask(news: News, outside: Outside, time: Time, players: Players):
            tick = time.tick

            def source():
                calls[name, "fetch", tick] += 1
                return f"{name} {tick}" if tick % 50 == 0 else None

            news.heard += filter(None, [outside.fetch("news", source)])
            if tick == 70:
                news.heard.append(outside.read(tmp_path / name / "level").decode())
            outside.act(lambda: calls.update([(name, "act", tick)]))
            if players[1].pressed("space"):
                outside.act(lambda: calls.update([(name, "shot", tick)]))

        return lambda app: (app.insert(News()), app.add(Stage.UPDATE, ask))

    match.host(new_app(machine("host")))
    guest = match.join(new_app(machine("guest")))
    heard = match.finish(300)["resources"]["News"]["heard"]
    assert heard[:4] == ["host 0", "host 50", "walls", "host 100"]
    assert set(calls.values()) == {1}
    kinds = Counter(key[:2] for key in calls)
    assert (kinds["host", "act"], kinds["guest", "act"], kinds["guest", "fetch"]) == (300, 300, 0)
    assert kinds["host", "shot"] == kinds["guest", "shot"] > 0
    assert guest.repairs == []


def test_volume_and_rumble_stay_local(match):
    def controls(players: Players, volume: Volume):
        if players[1].pressed("m"):
            volume.muted = not volume.muted
            players[1].rumble(0.5)

    def extra(app):
        app.use(audio)
        app.add(Stage.UPDATE, controls)

    apps = new_app(extra), new_app(extra)
    apps[1].world.resource(Volume).music = 0.25
    host, guest = match.host(apps[0]), match.join(apps[1])
    match.run(100)
    guest.input.press("m")
    match.run(200)
    assert [app.world.resource(Volume).muted for app in apps] == [False, True]
    assert (apps[1].world.resource(Volume).music, guest.repairs) == (0.25, [])
    assert (host.input.local.rumbles, guest.input.local.rumbles) == ({}, {None: (0.5, 0.2)})


def test_quit_ends_the_match_for_everyone(match):
    def leave(players: Players, quits: Events[Quit]):
        if players[1].pressed("q"):
            quits.send(Quit())

    def extra(app):
        app.add(Stage.UPDATE, leave)

    host, guest = match.host(new_app(extra)), match.join(new_app(extra))
    match.run(100)
    guest.input.press("q")
    match.until(lambda: host.session.finished and guest.session.finished, frames=60)


def test_a_flood_of_local_input_is_spread_over_ticks_and_none_is_lost(match):
    def read(news: News, players: Players):
        news.heard += players[1].text

    def extra(app):
        app.insert(News())
        app.add(Stage.UPDATE, read)

    match.host(new_app(extra))
    guest = match.join(new_app(extra))
    guest.input.write("將" * 1000)
    for _ in range(100):
        guest.input.write("x")
    assert (
        "".join(match.finish(80, scripted=False)["resources"]["News"]["heard"])
        == "將" * 1000 + "x" * 100
    )


def test_the_example_plays_online(match):
    host, guest = (
        match.host(load("examples/two_players.py")),
        match.join(load("examples/two_players.py")),
    )
    guest.input.press("a")  # online, all of a machine's keys are its player's
    entities = match.finish(90, scripted=False)["entities"]
    assert [entities[racer]["Racer"]["coins"] for racer in "12"] == [0, 1]
    assert (host.session.app.players.local, guest.session.app.players.local) == (0, 1)


@pytest.mark.slow
def test_the_top_down_game_plays_online_with_no_repair(match):
    host = match.host(load("topdown"), players=3)
    guests = [match.join(load("topdown")) for _ in range(2)]
    match.run(30, scripted=False)
    host.input.press("return")
    match.run(30, scripted=False)
    for peer in match.peers:
        peer.session.app.screenshot()  # each draws its own view, which must change nothing
    entities = match.finish(240)["entities"].values()
    assert sorted(each["Hero"]["player"] for each in entities if "Hero" in each) == [0, 1, 2]
    assert [guest.repairs for guest in guests] == [[], []]
