import pytest

from engine import EngineError
from tests.plugins.netplay.arena import Arena, new_app, offline_state


def comings(peer):
    return peer.session.app.world.resource(Arena).comings


@pytest.mark.parametrize(
    ("who", "fault"),
    [(0, "cut"), (1, "stall"), (1, "cut"), (3, "cut")],
    ids=["host cut", "guest stalled", "guest cut", "spectator cut"],
)
def test_a_short_outage_loses_no_input(match, who, fault):
    match.host(players=3)
    match.join(), match.join(), match.join(watch=True)
    match.run(80)
    link = match.peers[who].session.link
    link.stalled = fault == "stall"
    if fault == "cut":
        link.cut()
    match.run(100)
    other = match.peers[2]
    assert other.notice == (
        "" if who == 3 else f"Waiting for player {(match.peers[who].player) + 1}..."
    )
    link.stalled = False
    if fault == "cut":
        link.connect()
    assert match.finish(240) == offline_state(new_app(), 3, 240, match.first)
    assert not any(peer.notice or peer.repairs for peer in match.peers)


@pytest.mark.parametrize("fault", ["stall", "cut"])
def test_after_the_timeout_a_player_has_left_and_can_still_come_back(match, fault):
    host, guest = match.host(timeout=2), match.join(timeout=2)
    match.run(100)
    link = guest.session.link
    link.stalled = fault == "stall"
    if fault == "cut":
        link.cut()
    assert 120 <= match.until(lambda: ("left", 1) in comings(host)) <= 180
    match.run(100)
    assert (host.notice, comings(guest)[-1]) == ("", ("left", 0))
    link.stalled = False
    if fault == "cut":
        link.connect()
    match.run(200)
    assert match.finish()["resources"]["Arena"]["comings"] == [
        ["joined", 1],
        ["left", 1],
        ["joined", 1],
    ]
    assert guest.player == 1


def test_a_new_program_takes_the_seat_of_one_that_crashed(match):
    host, crashed = match.host(), match.join()
    crashed.input.press("right")
    match.run(100, scripted=False)
    crashed.session.link.cut()
    match.peers.remove(crashed)
    match.run(60, scripted=False)
    back = match.join()
    match.run(100, scripted=False)
    match.finish(scripted=False)
    assert (back.player, comings(host)) == (1, [("joined", 1)])
    assert not host.session.app.players[1].held("right")


def test_a_player_who_closes_leaves_at_once_and_frees_the_seat(match):
    host, first = match.host(), match.join()
    match.run(60)
    extra = match.join()
    match.run(60)
    match.leave(first)
    assert match.until(lambda: ("left", 1) in comings(host)) < 20
    second = match.join()
    match.run(100)
    match.finish()
    assert (extra.player, second.player) == (None, 1)


def test_the_host_starts_when_it_likes_and_others_join_later(match):
    host, _ = match.host(players=None), match.join()
    match.run(60)
    assert host.confirmed == 0
    host.start()
    match.run(200)
    late = match.join()
    match.run(200)
    assert match.finish()["resources"]["Arena"]["comings"] == [["joined", 1], ["joined", 2]]
    assert (late.player, late.repairs) == (2, [])


def test_when_the_host_leaves_a_player_goes_on_alone_and_a_spectator_ends(match):
    host, guest, spectator = match.host(), match.join(), match.join(watch=True)
    match.run(100)
    match.leave(host)
    match.run(100)
    assert (guest.session.app.players.present, guest.confirmed > 150) == ((1,), True)
    assert "alone" in guest.notice
    assert (spectator.session.finished, spectator.confirmed) == (True, host.confirmed)


def test_joining_nobody_ends_in_an_error(match):
    host, _ = match.host(), match.join(timeout=1)
    match.peers.remove(host)
    with pytest.raises(EngineError, match="no answer from ws://"):
        match.run(90)
