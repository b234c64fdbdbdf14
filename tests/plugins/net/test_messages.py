import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from games.xiangqi.referee import XiangqiReferee
from plugins.net import Refusal
from plugins.net.server.messages import Envelope, Move, read_as, read_join, read_object
from plugins.net.server.room import Room

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


def nearly(*sound):
    """Mostly a sound value, and sometimes anything."""
    return st.integers(0, 7).flatmap(lambda die: JSON if die == 7 else st.sampled_from(sound))


MESSAGES = st.fixed_dictionaries(
    {
        "type": nearly("move", "join", "offer", "accept", "resign"),
        "version": nearly(1),
        "side": nearly("red", "black", "watch"),
        "move": nearly("h2e2", "h9g7", "a0a9"),
        "ply": nearly(0, 1),
        "what": nearly("draw", "takeback", "rematch"),
    },
    optional={
        "revision": nearly(0, 1),
        "token": JSON,
        "id": nearly(1),
        "settings": st.fixed_dictionaries({"clock": nearly("1+0")}) | JSON,
    },
)


@given(st.binary() | st.text() | JSON.map(json.dumps))
def test_any_data_is_read_as_the_standard_library_reads_it_or_refused(data):
    with suppress(Refusal):
        assert read_object(data) == json.loads(data)


@given(st.text(), st.integers(0, 10_000), st.booleans())
def test_a_sound_move_is_read_as_it_was_sent(move, ply, escaped):
    text = json.dumps({"type": "move", "move": move, "ply": ply, "new": 1}, ensure_ascii=escaped)
    assert read_as(Move, read_object(text)) == Move(move, ply)


@given(st.lists(st.tuples(st.sampled_from(["red", "black"]), MESSAGES), max_size=6))
def test_any_message_is_judged_or_refused_and_a_refusal_changes_nothing(conversation):
    room = Room("den", XiangqiReferee.start({}))
    for side, sent in conversation:
        before, seats = room.state(0), dict(room.seats)
        try:
            message = read_object(json.dumps(sent))
            envelope = read_as(Envelope, message)
            if envelope.type == "join":
                join = read_join(message)
                XiangqiReferee.start(join.settings)
                room.seat(join)
            elif room.judge(side, envelope, message, 0):
                assert room.revision == before["revision"] + 1
        except Refusal:
            assert (room.state(0), room.seats) == (before, seats)
