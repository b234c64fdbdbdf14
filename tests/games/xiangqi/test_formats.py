"""XQF and DhtmlXQ. The real files in test_records.py show that the decryption is right."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import EngineError
from games.xiangqi.records import read_record, write_pgn
from tests.games.xiangqi.lines import notes

PLACES = [0, 10, 20, 30, 40, 50, 60, 70, 80, 12, 72, 3, 23, 43, 63, 83]
PLACES += [9, 19, 29, 39, 49, 59, 69, 79, 89, 17, 77, 6, 26, 46, 66, 86]
# In preorder: the move, whether a move follows, whether a variation does, and the comment.
TREE = [
    ("a0a0", True, False, "开局"),
    ("h2e2", True, False, ""),
    ("h9g7", True, True, "屏风马\r\n或"),
    ("h0g2", False, False, ""),
    ("h7e7", True, False, "顺炮"),
    ("h0g2", False, False, ""),
]
NOTES = {
    "": "开局",
    "h2e2": "",
    "h2e2 h9g7": "屏风马\n或",
    "h2e2 h9g7 h0g2": "",
    "h2e2 h7e7": "顺炮",
    "h2e2 h7e7 h0g2": "",
}


def xqf(version, tree=TREE, places=PLACES):
    """Seeds of 1 give keys that can be worked out by hand: 275, 275² and 275³, modulo 256."""
    piece, source, target, length = (19, 105, 203, 257 + 767) if version > 10 else (0, 0, 0, 0)
    header = bytearray(1024)
    header[:16] = b"XQ" + bytes([version, 0, 0, 0, 0, 0, 255, 255, 255, 255, 1, 1, 1, 1])
    turn = piece + 1 if version >= 12 else 0
    header[16:48] = [(place + piece) % 256 for place in places[turn:] + places[:turn]]
    header[51], header[304:307] = 2, b"\x02" + "胡".encode("gbk")
    body = b""
    for move, has_child, has_sibling, comment in tree:
        start, end = ("abcdefghi".index(move[at]) * 10 + int(move[at + 1]) for at in (0, 2))
        flags = 0xF0 * has_child | 0x0F * has_sibling
        if version > 10:
            flags = 0x80 * has_child | 0x40 * has_sibling | 0x20 * bool(comment)
        body += bytes([(start + 24 + source) % 256, (end + 32 + target) % 256, flags, 0])
        if comment or version <= 10:
            text = comment.encode("gbk")
            body += (len(text) + length).to_bytes(4, "little") + text
    stream = b"[(C) Copyright Mr. Dong Shiwei.]" if version > 10 else bytes(32)
    return bytes(header) + bytes((byte + stream[at % 32]) % 256 for at, byte in enumerate(body))


def dhtmlxq(**fields):
    lines = (f"[DhtmlXQ_{name}]{value}[/DhtmlXQ_{name}]" for name, value in fields.items())
    return "\r\n".join(["[DhtmlXQ]", *lines, "[/DhtmlXQ]"])


PAGE = dhtmlxq(
    red="胡",
    result="黑胜",
    movelist="774770627967",
    move_0_2_1="72427967",
    comment0="开局",
    comment2="屏风马||或",
    comment1_2="顺炮",
)


@pytest.mark.parametrize(
    "data",
    [*map(xqf, (10, 11, 12, 18)), PAGE.encode("gbk"), f"<html><p>{PAGE}</p>".encode()],
    ids=["xqf 10", "xqf 11", "xqf 12", "xqf 18", "dhtmlxq", "web page"],
)
def test_a_game_is_read_with_its_names_result_comments_and_variations(data):
    record = read_record(data)
    assert [str(move) for move in record.game.moves] == ["h2e2", "h9g7", "h0g2"]
    assert (record.result, record.tags, notes(record)) == ("0-1", {"Red": "胡"}, NOTES)


def test_a_set_position_is_read_and_its_first_move_shows_whose_turn_it_is():
    places = [255] * 32
    places[0], places[4], places[20] = 1, 40, 39
    binit = "08" + "99" * 3 + "49" + "99" * 15 + "30" + "99" * 11
    tree = [TREE[0], ("d9d8", False, False, "")]
    for data in (xqf(18, tree, places), dhtmlxq(binit=binit, movelist="3031").encode()):
        assert read_record(data).game.start.fen == "3k5/9/9/9/9/9/9/9/R8/4K4 b - - 0 1"


def test_an_illegal_variation_is_kept_as_a_comment():
    tree = [*TREE[:4], ("h7a1", True, False, "顺炮"), TREE[5]]
    comment = notes(read_record(xqf(18, tree)))["h2e2"]
    assert all(part in comment for part in ("h7a1 is illegal", "顺炮", "h0g2"))
    page = dhtmlxq(movelist="77477062", move_0_2_1="7208", move_7_1_8="1747", comment1_2="顺炮")
    comments = "".join(notes(read_record(page.encode())).values())
    assert all(part in comments for part in ("7208", "1747", "顺炮"))


def test_a_page_may_hold_several_games_and_variations_of_variations():
    page = PAGE + dhtmlxq(movelist="7747", move_2_2_1="1022", move_0_1_2="17477062")
    assert set(notes(read_record(page.encode(), 2))) == {
        "",
        "h2e2",
        "b2e2",
        "b2e2 h9g7",
        "b2e2 b9c7",
    }


def test_text_that_only_looks_like_another_format_is_read_as_text():
    assert len(read_record(b"XQ\n1. h2e2").game.moves) == 1
    saved = write_pgn(read_record(b"1. h2e2")).replace("*\n", f"{{{PAGE}}} *")
    assert len(read_record(saved.encode()).game.moves) == 1


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (xqf(18)[:500], "cut short"),
        (xqf(18)[:-2], "cut short"),
        (xqf(10)[:-9], "cut short"),
        (xqf(19), "version 19"),
        (
            xqf(18, [TREE[0], ("h2h8", False, False, "")]),
            "move 1 of this XQF file: h2h8 is illegal",
        ),
        (xqf(18, places=[0] * 32), "two pieces on one point"),
        (xqf(18, [TREE[0], *[("h2e2", False, True, "")] * 25_001]), "25,000 moves at most"),
        (dhtmlxq(movelist="77477063").encode(), "move 1 of DhtmlXQ_movelist: h9g6 is illegal"),
        (dhtmlxq(movelist="774770").encode(), "four digits each"),
        (dhtmlxq(binit="0919").encode(), "64 digits"),
        (dhtmlxq(title="x").encode(), "no game"),
        (b"[DhtmlXQ][DhtmlXQ_movelist]7747", "never closed"),
        (b"[DhtmlXQ_a]" * 110_000, "fields at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(data, reason):
    with pytest.raises(EngineError, match=reason):
        read_record(data)


@settings(max_examples=100)
@given(
    st.sampled_from([xqf(10), xqf(18), PAGE.encode()]), st.integers(0, 120), st.binary(max_size=2)
)
def test_a_changed_byte_gives_a_record_that_can_be_saved_or_a_refusal(data, at, new):
    at -= 60  # in the header's keys and pieces, or in the moves at the end
    record = None
    with suppress(EngineError):
        record = read_record(data[:at] + new + data[at:][len(new) :])
    assert record is None or read_record(write_pgn(record).encode()).game == record.game
