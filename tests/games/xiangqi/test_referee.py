import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.xiangqi.referee import XiangqiReferee
from games.xiangqi.rules import Game, Position
from plugins.net import Refusal

OPENING_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"


def after(*moves, clock=None):
    """A match in which the moves were played at 0, 10, 20... seconds."""
    referee = XiangqiReferee.start({"clock": clock})
    for ply, move in enumerate(moves):
        referee = referee.play(move, 10 * ply)
    return referee


def say(referee, *lines, now=0):
    """Apply lines such as 'red offer draw'."""
    for line in lines:
        side, *words = line.split()
        referee = referee.act(side, dict(zip(("type", "what"), words, strict=False)), now)
    return referee


def refusal(action, *args, **keywords):
    with pytest.raises(Refusal) as caught:
        action(*args, **keywords)
    return caught.value.code


def test_the_view_gives_the_position_after_the_moves():
    view = after("H2-E2").view(0)
    assert view["fen"].startswith("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b")
    assert (view["moves"], view["result"], view["turn"]) == (["h2e2"], "*", "black")


@pytest.mark.parametrize("move", ["a0a5", "h9g7", "", "炮二平五"])
def test_an_illegal_move_is_refused(move):
    assert refusal(after().play, move, 0) == "illegal_move"


def test_moves_given_at_the_start_count_towards_perpetual_check():
    cycle = ["a8a9", "e9e8", "a9a8", "e8e9"]
    game = Game(Position.from_fen("4k4/R8/9/9/9/9/9/9/9/3K5 w"), cycle + cycle[:3])
    referee = XiangqiReferee.of(game).play("e8e9", 0)
    assert (referee.result, referee.reason) == ("0-1", "perpetual check")


def test_clocks_wait_until_each_side_has_moved():
    assert after("h2e2", clock="1+0").at(1e6).result == "*"
    assert after("h2e2", "h9g7", clock="1+0").deadline == 10 + 60


def test_a_move_costs_its_thinking_time_and_earns_the_increment():
    face = after("h2e2", "h9g7", "h0g2", clock="10+5").view(23)["clock"]
    assert face == {"control": "10+5", "red": 600 - 10 + 5, "black": 600 - 3, "running": "black"}


def test_a_late_move_is_refused_and_there_is_one_result():
    referee = after("h2e2", "h9g7", clock="1+5")
    assert referee.at(69.9) is referee
    assert refusal(referee.play, "h0g2", 70) == "game_over"
    assert refusal(say, referee, "black resign", now=70) == "game_over"
    lost = referee.at(75)
    assert (lost.result, lost.reason, lost.view(99)["clock"]["red"]) == ("0-1", "time", 0)
    assert lost.at(1e6) is lost


@pytest.mark.parametrize(("control", "seconds"), [("10+5", 600), ("0.5", 30), (" 3 + 2 ", 180)])
def test_time_controls_are_in_minutes(control, seconds):
    assert after(clock=control).view(0)["clock"]["black"] == seconds


@pytest.mark.parametrize("control", ["", "0+5", "ten", "-1+0", "1e9", "10+", "nan", 10, [], False])
def test_a_bad_time_control_is_refused_with_an_example(control):
    with pytest.raises(Refusal, match=r"such as 10\+5"):
        after(clock=control)


def test_a_misspelt_setting_is_refused():
    assert refusal(XiangqiReferee.start, {"clok": "10+5"}) == "bad_settings"


def test_resigning_loses_and_stops_the_clock():
    referee = say(after("h2e2", "h9g7", clock="1+0"), "black resign", now=15)
    assert (referee.result, referee.reason, referee.deadline) == ("1-0", "resignation", None)
    assert referee.view(500)["clock"]["red"] == 55
    assert refusal(referee.play, "h0g2", 16) == "game_over"


@pytest.mark.parametrize("answer", ["black accept draw", "black offer draw"])
def test_a_draw_needs_both_sides(answer):
    offered = say(after(), "red offer draw")
    assert offered.view(0)["offer"] == {"what": "draw", "side": "red"}
    assert refusal(say, offered, "red accept draw") == "no_offer"
    assert say(offered, answer).result == "1/2-1/2"


def test_a_draw_offer_outlasts_its_makers_move_but_not_the_reply():
    referee = say(after(), "red offer draw").play("h2e2", 0)
    assert referee.offer == ("draw", "red")
    assert referee.play("h9g7", 0).offer is None


def test_a_declined_offer_cannot_be_repeated_until_a_move_is_made():
    declined = say(after(), "red offer draw", "black decline draw")
    assert refusal(say, declined, "red offer draw") == "bad_offer"
    assert say(declined.play("h2e2", 0), "red offer draw").offer == ("draw", "red")


def test_accepting_one_thing_never_grants_another():
    assert refusal(say, after("h2e2"), "red offer takeback", "black accept draw") == "no_offer"


@pytest.mark.parametrize(
    ("asker", "other", "kept"), [("red", "black", ["h2e2", "h9g7"]), ("black", "red", ["h2e2"])]
)
def test_a_take_back_undoes_the_askers_last_move(asker, other, kept):
    played = after("h2e2", "h9g7", "h0g2")
    referee = say(played, f"{asker} offer takeback", f"{other} accept takeback")
    assert referee.view(0) == after(*kept).view(0)
    assert referee.turn == asker


def test_a_take_back_hands_the_running_clock_to_the_asker():
    played = after("h2e2", "h9g7", "h0g2", clock="1+0")
    face = say(played, "red offer takeback", "black accept takeback", now=24).view(25)["clock"]
    assert (face["red"], face["black"], face["running"]) == (60 - 10 - 1, 60 - 4, "red")


def test_a_side_that_has_not_moved_has_nothing_to_take_back():
    assert refusal(say, after("h2e2"), "black offer takeback") == "bad_offer"


def test_a_rematch_follows_a_result_and_resets_board_and_clocks():
    played = after("h2e2", "h9g7", "h0g2", clock="1+0")
    assert refusal(say, played, "red offer rematch") == "bad_offer"
    view = say(played, "red resign", "red offer rematch", "black accept rematch", now=30).view(99)
    assert view["fen"].startswith(OPENING_FEN)
    assert (view["moves"], view["result"], view["clock"]["red"]) == ([], "*", 60)


def test_version_1_of_the_stored_match_still_loads():
    saved = json.loads(
        '{"version": 1, "start": "' + OPENING_FEN + '", "moves": ["h2e2", "h9g7"], "result": "*",'
        '"reason": "", "clock": ["1+0", 0, 60, 60, 10], "offer": ["draw", "red"],'
        '"offered": [["draw", "red"]], "untimed_plies": 2}'
    )
    assert XiangqiReferee.load(saved) == say(after("h2e2", "h9g7", clock="1+0"), "red offer draw")
    assert refusal(XiangqiReferee.load, {**saved, "version": 2}) == "version"


WORDS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["move", "move", "offer", "offer", "accept", "decline", "resign"]),
        "what": st.sampled_from(["draw", "takeback", "rematch", None, [], 7]),
    }
)


@given(st.lists(st.tuples(st.sampled_from(["red", "black"]), WORDS, st.integers(0, 40))))
def test_any_conversation_leaves_a_match_that_survives_storage(steps):
    referee, now = after(clock="1+2"), 0
    for side, message, seconds in steps:
        now += seconds
        referee = referee.at(now)
        try:
            if message["type"] == "move":
                legal = referee.game.position.legal_moves()
                referee = referee.play(str(legal[seconds % len(legal)]), now)
            else:
                referee = referee.act(side, message, now)
        except Refusal:
            continue
        assert XiangqiReferee.load(json.loads(json.dumps(referee.save()))) == referee
        assert not (referee.finished and referee.deadline)


@pytest.mark.parametrize(("offered", "accepted"), [(True, True), (True, False), (False, True)])
def test_seats_are_swapped_only_if_both_players_ask(offered, accepted):
    over = XiangqiReferee().act("red", {"type": "resign"}, 0)
    asked = over.act("red", {"type": "offer", "what": "rematch", "swap": offered}, 0)
    asked = XiangqiReferee.load(json.loads(json.dumps(asked.save())))
    assert asked.view(0)["offer"] == {"what": "rematch", "side": "red"} | (
        {"swap": True} if offered else {}
    )
    rematch = asked.act("black", {"type": "accept", "what": "rematch", "swap": accepted}, 0)
    assert (rematch.result, rematch.swaps_seats(asked)) == ("*", offered and accepted)
    assert not rematch.act("red", {"type": "offer", "what": "draw"}, 0).swaps_seats(rematch)
