from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import App, EngineError, Stage, World, find_game, load
from plugins.netplay import Peer, messages
from plugins.netplay.compatibility import reads_players
from plugins.netplay.messages import Bye, Frame, Hello, ProtocolError, Sync, Update
from tests.plugins.netplay.arena import Arena, Options, new_app, plugin

GAME = """from engine import Players, Stage
def move(players: Players): {}
def plugin(app): app.add(Stage.UPDATE, move)
"""


def test_another_game_is_refused_and_takes_no_seat(match):
    host = match.host()
    stranger = match.join(load("examples/two_players.py"))
    with pytest.raises(EngineError, match=r"different game: 'arena', and this is 'two_players'"):
        match.run(60)
    match.leave(stranger)
    assert host.session.roster.seats == [0, None]


def test_other_options_are_refused(match):
    app = App()
    app.insert(Options(speed=2))
    app.use(plugin)
    match.host(), match.join(app)
    with pytest.raises(EngineError, match="'speed' is 1 there and 2 here"):
        match.run(60)


def test_another_version_of_the_engine_is_refused(match):
    match.host().session.info.engine = "9.9\x1b"
    match.join()
    with pytest.raises(EngineError, match=r"version 9\.9\\x1b of the engine"):
        match.run(60)


@pytest.mark.parametrize("edit", ["line ends", "code"])
def test_another_version_of_the_game_is_refused(match, tmp_path, edit):
    file = tmp_path / "duel.py"
    file.write_text(GAME.format("pass"))
    match.host(load(file))
    text = GAME.format("pass").replace("\n", "\r\n") if edit == "line ends" else GAME.format("1")
    file.write_bytes(text.encode())
    guest = match.join(load(file))
    if edit == "code":
        with pytest.raises(EngineError, match="different version of the game"):
            match.run(60)
    else:
        match.until(lambda: guest.confirmed)


def test_rigid_bodies_are_refused(match):
    from plugins import physics
    from plugins.movement import Transform, Velocity

    def drop(world: World):
        world.spawn(physics.Body(5), Transform(), Velocity())

    with pytest.raises(EngineError, match="rigid bodies"):
        match.host(new_app(physics, lambda app: app.add(Stage.START, drop)))


@pytest.mark.parametrize(
    ("source", "reads"),
    [
        (GAME.format("pass"), True),
        ("from plugins import input\ndef plugin(app): input.KeyMovement(player=1)", True),
        (
            "from plugins import input\ndef plugin(app): player = input.KeyMovement()  # Players",
            False,
        ),
    ],
)
def test_a_game_must_tell_its_players_apart(tmp_path, source, reads):
    (tmp_path / "solo.py").write_text(source)
    assert reads_players(find_game(tmp_path / "solo.py").path) is reads


@pytest.mark.parametrize(
    ("parameter", "body", "reads"),
    [
        ("actions: Actions", "actions[1].held('go')", True),
        ("does: input.Actions", "own = does[0]", True),
        ("does: 'Actions | None'", "own = does[0]", True),
        ("world: World", "world.resource(Actions)[1].held('go')", True),
        ("world: World", "does = world.resource(Actions); does[1].held('go')", True),
        ("world: World", "world.spawn(character.CharacterKeys(player=1))", True),
        ("world: World", "world.query(input.KeyMovement).single().player = 1", True),
        ("actions: Actions", "actions.held(['go'][0]), actions.bindings['go']", False),
        ("world: World", "world.spawn(character.CharacterKeys())", False),
        ("world: World", "world.spawn(input.KeyMovement(player=None))", False),
    ],
)
def test_players_can_be_told_apart_without_naming_players(tmp_path, parameter, body, reads):
    (tmp_path / "duo.py").write_text(
        "from engine import World\n"
        "from plugins import character, input\n"
        "from plugins.input import Actions\n"
        f"def system({parameter}): {body}\n"
        "def plugin(app): pass\n"
    )
    assert reads_players(find_game(tmp_path / "duo.py").path) is reads


@pytest.mark.parametrize(
    "settings", [{"players": 1}, {"players": 5}, {"delay": 11}, {"timeout": 0}, {"port": -1}]
)
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(EngineError, match=r"give|choose"):
        Peer.host(new_app(), bind="127.0.0.1", **settings)


def update(*changes, first=0):
    return messages.encode(Update(0, [0] * 4, first, [changes]))


@pytest.mark.parametrize(
    "data",
    [
        update(("player", 0, ("press", "right"))),
        update(("player", 2, ("press", "right"))),
        update(("leave",)),
        update(("mouse", float("nan"), 0)),
        update(("press", "no key")),
        update(*[("wheel", 1)] * 25),
        update(("text", "x" * 129)),
        update(("press", "right"), first=10**6),
        b"\xc1",
    ],
    ids=lambda data: f"{len(data)} bytes",
)
def test_a_player_who_sends_a_bad_message_is_dropped_and_moves_nobody(match, data):
    host, cheat, honest = match.host(players=3), match.join(), match.join()
    match.run(60, scripted=False)
    match.peers.remove(cheat)
    cheat.session.link.send(255, data)
    match.run(60, scripted=False)
    arena = match.finish(scripted=False)["resources"]["Arena"]
    assert (arena["x"], arena["comings"][-1]) == ([0] * 4, ["left", cheat.player])
    assert host.repairs == honest.repairs == []


def test_nobody_but_the_host_can_send_frames_snapshots_or_a_goodbye(match):
    host, guest, spectator = match.host(), match.join(), match.join(watch=True)
    match.run(60, scripted=False)
    tick, frames = guest.session.timeline.final_until, [Frame((("press", "right"),))] * 30
    forged = Update(tick, [0] * 4, tick, [(("press", "right"),)] * 20, tick, frames)
    for message in (forged, Sync(0, 0, False, b"", 0, []), Hello("", True, None, True), Bye()):
        spectator.session.link.send(255, messages.encode(message))
    match.peers.remove(spectator)
    match.finish(200, scripted=False)
    assert guest.session.app.world.resource(Arena).x == [0] * 4
    assert (host.session.app.players.present, guest.repairs) == ((0, 1), [])


JUNK = st.recursive(
    st.none() | st.integers(-1, 12) | st.floats() | st.sampled_from(["press", "a", "json", b""]),
    lambda inner: st.lists(inner, max_size=5),
    max_leaves=12,
)


@given(st.integers(0, 12), st.lists(JUNK, max_size=8))
def test_any_message_is_read_or_refused(tag, fields):
    with suppress(ProtocolError):
        message = messages.decode(msgspec.msgpack.encode([tag, *fields]))
        assert type(messages.decode(messages.encode(message))) is type(message)
