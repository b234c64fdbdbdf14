import json
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import EngineError
from games.xiangqi.notation import Notation, write_move
from games.xiangqi.records import MoveTree, Record, read_record, write_pgn
from games.xiangqi.rules import OPENING, Game
from tests.games.xiangqi.lines import games, notes

LINE = "h2e2 h9g7 h0g2"
CHINESE = "1. 炮二平五 馬８進７\n2. 馬二進三\n"
BLACK_FIRST = f'[FEN "{OPENING.play("h2e2").fen}"]\n'


def moves_of(text, number=1, encoding="utf-8"):
    return " ".join(map(str, read_record(text.encode(encoding), number).game.moves))


def test_real_records_are_read_whole_and_saved_with_all_their_notes(shared):
    for name, facts in json.loads((shared / "xiangqi/records.json").read_text()).items():
        data = (shared / "xiangqi/records" / name).read_bytes()
        for number, expected in enumerate(facts["games"], start=1):
            record = read_record(data, number)
            game, saved = record.game, read_record(write_pgn(record).encode())
            assert (saved.game, notes(saved)) == (game, notes(record)), name
            assert " ".join(map(str, game.moves)) == expected["moves"], name
            assert game.start.fen == expected["start_fen"], name
            assert game.position.fen == expected["final_fen"], name
        with pytest.raises(EngineError, match=f"the last is game {number}"):
            read_record(data, number + 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "big5"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(encoding, newline):
    assert moves_of(CHINESE.replace("\n", newline), encoding=encoding) == LINE
    assert moves_of("炮二平五", encoding=encoding) == "h2e2"


@pytest.mark.parametrize(
    "text",
    [
        "h2e2 h9g7 h0g2",
        "1.H2-E2 H9-G7 2.H0-G2 *",
        "1.炮二平五马8进72.马二进三",
        "１．炮二平五　马８进７　２．马二进三 红胜",
        "1、炮2平5 马8进7\n2、马2进3",
        "1. C2.5! h8+7 ! 2. H2+3!?",
        "FORMAT WXF\nRED a; 1;;\nSTART{\n 1. C2.5 H8+7 /* a\nb */ 2. H2+3 }END",
        "1. h2e2 {h7e7 (} 1... h9g7 $1 (1... b9c7 (1... a9a8) {)}) 2. h0g2 ; i9h9",
        "1. 炮二平五\n{注}\n1. 马８进７\n2. 马二进三 1-0\n=====\n欢迎 1.5\nhttps://example.org/a1",
        f'Club night, round 2\n-----\n\n[Event "The "big" one"]\n\n{CHINESE}',
        f"2024.03.09 club night\n{CHINESE}",
        "1. 炮二平五 马８进７；2. 马二进三。",
        "1\th2e2\th9g7\n2\th0g2\n\x1a",
        "1. Che2 Hg7 2. Hg2",
        '[Event "a"]\nChe2 {+0,10/7} Hg7\nHg2',
        "1. Che3 Hg8 2. Hg3+",
        "1. Ch2-e2 H9g7 2. Hhg2!",
        "1. H2–E2 H9–G7 2. H0–G2 1–0",
        "1. h2e2 h9g7 ; 2. b0c2 is as good\n2. h0g2",
        f'[Event "a"]\n[Site "b"]\n[Event "a"]\n{LINE}',
    ],
)
def test_a_game_is_read_however_it_is_dressed(text):
    assert moves_of(text) == LINE


@pytest.mark.parametrize(
    "body",
    ["1. 马８进７ 2. 马二进三 车９平８", "1. ... H8+7 2. H2+3 R9=8", "1. h9g7 h0g2 2. i9h9"],
)
def test_black_may_start(body):
    assert moves_of(BLACK_FIRST + body) == "h9g7 h0g2 i9h9"


def test_a_fen_on_a_line_of_its_own_is_the_start():
    assert moves_of(f"{OPENING.play('h2e2').fen}\nH8+7") == "h9g7"


def test_a_position_with_no_moves_is_a_game():
    text = f'A puzzle\n{BLACK_FIRST}*\n=====\nThanks\n[Event "b"]\n\n[Event "c"]\n{LINE}'
    assert read_record(text.encode()).game == Game(OPENING.play("h2e2"))
    assert [moves_of(text, number) for number in (2, 3)] == ["", LINE]


def test_every_first_move_is_read_from_gbk_though_it_could_be_big5():
    for move in OPENING.legal_moves():
        assert moves_of(write_move(OPENING, move, Notation.CHINESE), encoding="gbk") == str(move)


def test_a_later_game_is_chosen_by_number_whatever_is_wrong_with_the_others():
    text = '[Event "a"]\n1. h2e2 oops\n[Event "b"]\n1. b2e2 1-0\n1. c3c4 *\n[Event "d"] {'
    assert [moves_of(text, number) for number in (2, 3)] == ["b2e2", "c3c4"]
    with pytest.raises(EngineError, match="no game 2: the last is game 1"):
        moves_of(LINE, 2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no game"),
        ("Dear diary", "'Dear' is not a move"),
        ("XQ\x12\x00", "XQF"),
        ("1. Che2 Hg7 2. Hg5", "line 1, move 2: Hg5 is not a legal move"),
        ("1. Cbe3 Hc8 2. Pc9", "line 1, move 2: Pc9 is not a legal move"),
        ("1. Ce2", "Ce2 could be b2e2 or h2e2"),
        ("1. Ch5", "ranks count from 0 or from 1"),
        ("1. Che2 Hg7 *\n2. Hg2", "Hg2 comes after the end"),
        ("1. h2e2 g7", "'g7' is not a move"),
        ("FORMAT WXF\nRESULT 1-0 C2.5 H8+7", "line 2: the header line RESULT holds moves"),
        ("FORMAT WXF\nEVENT x 1. C2.5 H8+7\n2. H2+3", "line 2: the header line EVENT holds moves"),
        ('[RecordVersion "\x1b[2J"]', r"version \\x1b"),
        *(
            pytest.param(junk * 210_000, "at most|never closed", id=f"junk {junk}")
            for junk in ("(a", "{}", "(", '[a" ')
        ),
        ("1. h2e2 h9g7\n2. h0g2 oops\n3. i0h0", "line 2, move 2: 'oops' is not a move"),
        ("{a\nb}\n1. h2e2 h9g7\n2. h0h2", "line 4, move 2: h0h2 is illegal"),
        ("oops h9g7 h0g2", "line 1, move 1: 'oops' stands before a move"),
        ("C2=55\nH8+7\nH2+3", "line 1, move 1: 'C2=55' is not a move"),
        ("炮二平伍\n马八进七", "line 1, move 1: '炮二平伍' is not a move"),
        ("1. h2e2 h9g7; 2. h0g2 i9h9; 3. i0h0", "line 1: ';' makes a comment"),
        ('1. h2e2 h9g7\n[Round "2"]\n2. h0g2', "line 2, move 2: the tag Round"),
        ("1. h2e2 {oh h9g7 2. h0g2 {good} *", "line 1: this comment is never closed"),
        (f"Start from {OPENING.fen}\n1. h2e2", "a FEN tag is written"),
        (f'{BLACK_FIRST}[FEN "{OPENING.fen}"]', "line 2: the game has two FEN tags"),
        ("炮二平五 马二进三 马８进７", "line 1, move 1: .* is a move missing"),
        ("1. C2=5\n2. H2+3 H8+7", "line 2, move 2: .* is one missing"),
        ("1. C2=5 H8+7\n3. P7+1 P7+1", "line 2, move 3: .* is one missing"),
        ("1. h2e2 h9g7 *\n2. h0g2", "line 2: h0g2 comes after the end"),
        ("1. h2e2 {oh\nh9g7", "line 1: this comment is never closed"),
        ("1. h2e2 (oh\nh9g7", "line 1: this variation is never closed"),
        ('\n[FEN "9/9 w"]', "line 2: impossible FEN"),
        ("[FEN 9/9 w]\n1. h2e2", "a FEN tag is written"),
        ('[RecordVersion "2"]', "version 2"),
        pytest.param("h2e2 " * 40_000, "at most", id="endless"),
        pytest.param("Dear diary\n" * 20_000, "at most", id="prose"),
        pytest.param(" " * (16 * 2**20 + 1), "over 16 MB", id="huge"),
    ],
)
def test_a_doubtful_record_is_refused_with_the_place_and_the_cause(text, reason):
    with pytest.raises(EngineError, match=reason):
        moves_of(text)


def test_the_first_saved_format_is_still_written_and_read():
    sample = (Path(__file__).parent / "samples/version-1.pgn").read_text()
    assert write_pgn(Record(Game(OPENING, LINE.split()), "0-1")) == sample
    assert (moves_of(sample), read_record(sample.encode()).result) == (LINE, "0-1")


def test_a_name_stays_a_name_when_it_is_written():
    name = 'a\\"]\n[FEN "x"] {1. h2e2 （甲）'
    record = read_record(write_pgn(Record(Game(), tags={"Red": name})).encode())
    assert (record.tags["Red"], record.game) == (name.replace("\n", " "), Game())


@settings(max_examples=30)
@given(games(), st.sampled_from(Notation), st.integers(0, 3))
def test_a_written_game_reads_back(game, notation, skipped):
    skipped = min(skipped, len(game.moves))
    game = Game(game.positions[skipped], game.moves[skipped:])
    assert read_record(write_pgn(Record(game), notation).encode()).game == game


@settings(max_examples=60)
@given(games(), st.sampled_from(Notation), st.randoms(use_true_random=False))
def test_a_record_with_a_slip_in_a_move_is_refused_or_keeps_its_length(game, notation, rng):
    header, body = write_pgn(Record(game), notation).split("\n\n")
    places = [at for found in re.finditer(r"(?<= )\S+", body) for at in range(*found.span())]
    assume(places)
    at = rng.choice(places)
    slipped = body[:at] + rng.choice(["", *"x0 9.-*({/平[\n"]) + body[at + 1 :]
    with suppress(EngineError):
        assert len(moves_of(f"{header}\n\n{slipped}").split()) == len(game.moves)


SCRAPS = [*'{}()[]"\n .*;', "/*", "1.", "2.", "h2e2", "炮二平五", "H8+7", "1-0", "FEN", "16=5"]


@given(st.binary(max_size=60) | st.lists(st.sampled_from(SCRAPS)).map("".join).map(str.encode))
def test_any_bytes_are_a_record_or_are_refused(data):
    try:
        assert read_record(data).result in ("1-0", "0-1", "1/2-1/2", "*")
    except EngineError as error:
        assert str(error)


MOVES = "START{\n 1. C2.5 H8+7 2. H2+3\n}END\n"


@pytest.mark.parametrize(
    ("header", "result"),
    [
        ("FORMAT WXF\nRESULT 1-0\nOPENING C2.5 H8+7\n", "1-0"),
        ("ECCO: C2.5\nRESULT: 0 - 1\nEVENT the 1. C2.5 cup\n", "0-1"),
        ("\tFORMAT WXF\n  RESULT 1-0\n", "1-0"),
        ("Format wxf\nResult 1:0 (resigned)\n", "1-0"),
        ("FORMAT WXF\nRESULT 1-0 ", "1-0"),
        *((f"RESULT {draw}\n", "1/2-1/2") for draw in ("0.5-0.5", "½-½", "0,5:0,5", "Draw", "和")),
    ],
)
def test_a_wxf_header_gives_its_result_and_hides_no_move(header, result):
    record = read_record((2 * (header + MOVES)).encode(), 2)
    assert (" ".join(map(str, record.game.moves)), record.result) == (LINE, result)


def test_a_short_algebraic_game_counts_ranks_as_its_program_does():
    assert moves_of('[Variant "xiangqi"]\n1. Ch5') == "h2h5"
    assert moves_of('[Site "https://www.pychess.org/x"]\n1. Ch5') == "h2h4"


def test_comments_marks_and_variations_are_attached_to_their_moves():
    text = """{Before，（all）} 1. h2e2! {central} h9g7 $2 (1... {first} b9c7 (1... a9a8 $14)
    2. b0c2)
    (a remark) 2. h0g2 (2. h0h5) ; why not
    /* two
    lines */ 1-0"""
    assert notes(read_record(text.encode())) == {
        "": "Before，（all）",
        "h2e2": "!central",
        "h2e2 h9g7": "?(a remark)",
        "h2e2 b9c7": "first",
        "h2e2 b9c7 b0c2": "",
        "h2e2 a9a8": "$14",
        "h2e2 h9g7 h0g2": "(2. h0h5)\nwhy not\ntwo\n    lines",
    }


@settings(max_examples=25)
@given(
    games(),
    st.sampled_from(Notation),
    st.lists(st.text('a {}｛｝()[]"&#;123\n，%炮*', min_size=1), min_size=8, max_size=8),
    st.randoms(use_true_random=False),
)
def test_any_comments_and_variations_survive_saving(game, notation, comments, rng):
    tree, positions = MoveTree(), {0: game.start}
    for node, move in enumerate(game.moves[:8]):
        positions[tree.add(node, move)] = positions[node].play(move)
    game = Game(game.start, game.moves[: rng.randrange(9)])
    for comment in comments:
        node = rng.choice(list(positions))
        for move in rng.sample(legal := positions[node].legal_moves(), min(2, len(legal))):
            positions[tree.add(node, move)] = positions[node].play(move)
        tree.comments[node] = f"x{comment}x"
    record = Record(game, tree=tree)
    saved = read_record(write_pgn(record, notation).encode())
    assert (saved.game, notes(saved)) == (game, notes(record))


def test_variations_may_be_nested_deeper_than_python_recurses():
    cycle = ["b0c2", "b9c7", "c2b0", "c7b9"] * 400
    others = {"b0c2": "a0a1", "b9c7": "a9a8", "c2b0": "i0i1", "c7b9": "i9i8"}
    text = " (".join(f"{before} {others[move]}" for before, move in pairwise(["", *cycle]))
    record = read_record(f"{text}{')' * (len(cycle) - 1)}".encode())
    assert len(record.tree.branches) == 2 * len(cycle)
    assert read_record(write_pgn(record).encode()).tree == record.tree


@pytest.mark.parametrize("comment", ["]撑\ufffd", "★☆→←※" * 40, "é"])
def test_a_saved_comment_that_looks_like_another_encoding_is_read_as_utf_8(comment):
    assert read_record(f"{{{comment}}} 1. H2-E2".encode()).tree.comment([]) == comment
