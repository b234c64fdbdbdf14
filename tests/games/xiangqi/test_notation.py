import pytest
from hypothesis import given, settings

from engine import EngineError
from games.xiangqi.notation import Notation, read_move, write_move
from games.xiangqi.rules import OPENING, Move, Position
from tests.games.xiangqi.lines import games

DOUBLED = "5k3/9/9/3P1P3/3P1P3/9/9/9/9/4K4 w"
TRIPLED = "5k3/9/2P6/2P6/2P6/9/9/9/9/4K4 w"
CANNONS = "3k5/9/9/9/9/4C4/9/4C4/9/4K4 w"
ADVISORS = "3ak4/9/3a5/9/9/9/9/9/9/5K3 b"
REPLY = OPENING.play("h2e2").fen


@pytest.mark.parametrize(
    ("fen", "iccs", "chinese", "wxf"),
    [
        (OPENING.fen, "h2e2", "炮二平五", "C2=5"),
        (OPENING.fen, "a0a2", "车九进二", "R9+2"),
        (REPLY, "b9c7", "马２进３", "H2+3"),
        (CANNONS, "e4e6", "前炮进二", "C++2"),
        (CANNONS, "e2e1", "后炮退一", "C--1"),
        (ADVISORS, "d9e8", "士４进５", "A4+5"),
        (DOUBLED, "d6e6", "三兵平五", "16=5"),
        (DOUBLED, "f6e6", "一兵平五", "14=5"),
        (TRIPLED, "c6b6", "中兵平八", "27=8"),
        ("3k5/9/9/9/9/p8/p8/9/9/4K4 b", "a3b3", "前卒平２", "P+=2"),
    ],
)
def test_a_move_is_written_and_read_in_each_notation(fen, iccs, chinese, wxf):
    position, move = Position.from_fen(fen), Move.from_iccs(iccs)
    assert [write_move(position, move, notation) for notation in Notation] == [chinese, wxf, iccs]
    assert {read_move(position, text) for text in (chinese, wxf, iccs)} == {move}


@pytest.mark.parametrize(
    ("fen", "spellings", "iccs"),
    [
        (REPLY, "马2进3 馬２進３ 傌二進三 h2+3 N2+3 Ｈ２＋３ B9-C7", "b9c7"),
        (CANNONS, "前砲平四 +C=4 C+.4", "e4f4"),
        (ADVISORS, "后士进5 A-+5", "d9e8"),
        (DOUBLED, "前六平五 前兵六平五 +6=5", "d6e6"),
        ("1r1k1ab2/4a4/2R1b4/p7p/6p2/2R1C4/P7P/4B4/4K4/3r1AB2 w", "車七退四", "c4c0"),
    ],
)
def test_other_spellings_are_read(fen, spellings, iccs):
    assert {str(read_move(Position.from_fen(fen), text)) for text in spellings.split()} == {iccs}


@pytest.mark.parametrize(
    ("fen", "text", "reason"),
    [
        (CANNONS, "炮五平四", "could be e2f2 or e4f4"),
        (DOUBLED, "前兵平五", "could be"),
        (OPENING.fen, "前炮平五", "not a legal move for Red"),
        (OPENING.fen, "h2h8", "path is blocked"),
        (OPENING.fen, "Che2", "not a move"),
    ],
)
def test_a_move_is_never_guessed(fen, text, reason):
    with pytest.raises(EngineError, match=reason):
        read_move(Position.from_fen(fen), text)


@settings(max_examples=40)
@given(games())
def test_every_legal_move_reads_back_as_it_was_written(game):
    for move in game.position.legal_moves():
        for notation in Notation:
            assert read_move(game.position, write_move(game.position, move, notation)) == move
