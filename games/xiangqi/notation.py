"""Moves as players write them: Chinese (炮二平五), WXF (C2=5), ICCS (h2e2) and algebraic (Che2).

Chinese and WXF say the same things: which piece, which way, and how far or to which file. Each
side counts files from 1 at its own right hand.
"""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

from engine import EngineError

from .rules import Move, Position

NUMERALS = "一二三四五六七八九"
WIDE_DIGITS = "１２３４５６７８９"
RED_NAMES = dict(zip("KABNRCP", "帅仕相马车炮兵", strict=True))
BLACK_NAMES = dict(zip("KABNRCP", "将士象马车炮卒", strict=True))
WXF_LETTERS = dict(zip("KABNRCP", "KAEHRCP", strict=True))

# Every spelling in use, by meaning.
_KINDS = {
    "K": "帅帥将將K",
    "A": "仕士A",
    "B": "相象EB",
    "N": "马馬傌㐷HN",
    "R": "车車俥伡R",
    "C": "炮砲包C",
    "P": "兵卒P",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}
_SIGN_OF = str.maketrans(f"{NUMERALS}进進前退后後平中.", "123456789+++---===")

_NAME = f"[{''.join(name for name in _KIND_OF if not name.isascii())}]"
_LETTER = "[KAEBHNRCPkaebhnrcp]"
_NUMBER = f"[{NUMERALS}1-9]"
_PLACE = "[前中后後一二三四五]"
_END = "(?![0-9A-Za-z])"
_CHINESE = f"(?:{_NAME}{_NUMBER}|{_PLACE}(?:{_NAME}{_NUMBER}?|{_NUMBER}))[进進退平]{_NUMBER}"
_WXF = f"(?:{_LETTER}[-+=.1-9]|[-+]{_LETTER}|[-+1-5][1-9])[-+=.][1-9]{_END}"
_ICCS = f"[a-iA-I][0-9]-?[a-iA-I][0-9]{_END}"

MOVE_PATTERN = f"{_CHINESE}|{_ICCS}|{_WXF}"
"""Matches one move in any of the notations, in NFKC-normalised text."""

_RANK = "(?:10|[0-9])"
ALGEBRAIC_PATTERN = f"(?:[KAEBHNRCP][a-i]?{_RANK}?[-x]?|[a-i]x?)?[a-i]{_RANK}"
"""Matches an algebraic move, without its `+` or `#`. Only records are read in this notation."""


class Notation(Enum):
    """A way to write moves."""

    CHINESE = "chinese"
    WXF = "wxf"
    ICCS = "iccs"


class _Fields(NamedTuple):
    """What a move's text says. A field that it leaves out is empty."""

    kind: str
    file: str
    place: str  # among like pieces: + front, = middle, - rear, or a count from the front
    way: str  # + forward, = sideways, - back
    amount: str


def write_move(position: Position, move: Move, notation: Notation) -> str:
    """Return the text of a legal move in a position."""
    if notation is Notation.ICCS:
        return str(move)
    if notation is Notation.WXF:
        return _write_wxf(position, move)
    return _write_chinese(position, move)


def read_move(position: Position, text: str) -> Move:
    """Return the one legal move that `text` can mean, in whichever notation it is."""
    plain = unicodedata.normalize("NFKC", text).strip()
    if re.fullmatch(_ICCS, plain):
        move = Move.from_iccs(plain)
        position.play(move)
        return move
    if not re.fullmatch(MOVE_PATTERN, plain):
        raise EngineError(f"{text[:20]!r} is not a move in Chinese, WXF or ICCS notation")
    fields = _parse(plain)
    readings = [move for move in position.legal_moves() if _fits(fields, position, move)]
    return _only(readings, position, text, "say front or rear")


def read_algebraic(position: Position, text: str, first_rank: int) -> Move:
    """Return the move that text such as `Che2` means, where Red's back rank is `first_rank`."""
    if not re.fullmatch(ALGEBRAIC_PATTERN, text):
        raise EngineError(f"{text[:20]!r} is not a move in algebraic notation")
    found = re.fullmatch(f"([A-Z]?)([a-i]?)({_RANK}?)[-x]?([a-i])({_RANK})", text)
    assert found
    letter, source_file, source_rank, file, rank = found.groups()
    target = (int(rank) - first_rank) * 9 + "abcdefghi".index(file)
    readings = [
        move
        for move in position.legal_moves()
        if move.target == target
        and position.board[move.source].upper() == _KIND_OF[letter or "P"]
        and source_file in ("", str(move)[0])
        and source_rank in ("", str(move.source // 9 + first_rank))
    ]
    if not letter and not source_file:  # as in chess, `e5` is first of all the soldier on file e
        readings = [move for move in readings if str(move)[0] == file] or readings
    return _only(readings, position, text, "add the file or rank that it comes from")


def _only(readings: list[Move], position: Position, text: str, advice: str) -> Move:
    if not readings:
        raise EngineError(f"{text} is not a legal move for {position.turn.title()}")
    if len(readings) > 1:
        choices = " or ".join(map(str, readings))
        raise EngineError(f"{text} could be {choices}; {advice}")
    return readings[0]


def _write_wxf(position: Position, move: Move) -> str:
    kind = position.board[move.source].upper()
    file = _file(position, move.source)
    column, tandem = _column(position, move.source), _tandem(position, move.source)
    if move.source not in tandem:
        piece = WXF_LETTERS[kind] + file
    elif len(tandem) == 2:
        piece = WXF_LETTERS[kind] + "+-"[column.index(move.source)]
    else:
        piece = f"{column.index(move.source) + 1}{file}"
    return piece + "".join(_travel(position, move))


def _write_chinese(position: Position, move: Move) -> str:
    names, digits = (RED_NAMES, NUMERALS) if position.red_to_move else (BLACK_NAMES, WIDE_DIGITS)
    name = names[position.board[move.source].upper()]
    tandem = _tandem(position, move.source)
    if move.source in tandem:
        places = {2: "前后", 3: "前中后"}.get(len(tandem), NUMERALS)
        piece = places[tandem.index(move.source)] + name
    else:
        piece = name + digits[int(_file(position, move.source)) - 1]
    way, amount = _travel(position, move)
    return piece + "进平退"["+=-".index(way)] + digits[int(amount) - 1]


def _parse(text: str) -> _Fields:
    *piece, way, amount = list(text.upper().translate(_SIGN_OF))
    if piece[0] in _KIND_OF:
        file, place = (piece[1], "") if piece[1].isdigit() else ("", piece[1])
        return _Fields(_KIND_OF[piece[0]], file, place, way, amount)
    kind = _KIND_OF.get(piece[1], "P")  # only soldiers go unnamed
    return _Fields(kind, piece[-1] if piece[-1].isdigit() else "", piece[0], way, amount)


def _fits(fields: _Fields, position: Position, move: Move) -> bool:
    if position.board[move.source].upper() != fields.kind:
        return False
    if fields.file not in ("", _file(position, move.source)):
        return False
    if (fields.way, fields.amount) != _travel(position, move):
        return False
    if not fields.place:
        return True
    peers = _column(position, move.source)
    if len(peers) < 2:
        return False
    if fields.place.isdigit():
        peers = peers if fields.file else _tandem(position, move.source)
        return move.source in peers and peers.index(move.source) + 1 == int(fields.place)
    return move.source in {"+": peers[:1], "=": peers[1:-1], "-": peers[-1:]}[fields.place]


def _file(position: Position, point: int) -> str:
    return str(9 - point % 9 if position.red_to_move else point % 9 + 1)


def _travel(position: Position, move: Move) -> tuple[str, str]:
    """Return the way that a move goes, and the ranks that it crosses or the file where it ends."""
    ranks = (move.target // 9 - move.source // 9) * (1 if position.red_to_move else -1)
    way = "=" if ranks == 0 else "+" if ranks > 0 else "-"
    along_file = move.source % 9 == move.target % 9
    return way, str(abs(ranks)) if along_file else _file(position, move.target)


def _column(position: Position, point: int) -> list[int]:
    """Return the points of this piece and its like on its file, from the front."""
    like = [at for at in range(point % 9, 90, 9) if position.board[at] == position.board[point]]
    return like[::-1] if position.red_to_move else like


def _tandem(position: Position, point: int) -> list[int]:
    """Return this kind's pieces that a file alone does not name, from the right and the front."""
    piece = position.board[point]
    if piece in "AaBb":  # of two on a file, only one can go each way
        return []
    like = [at for at, other in enumerate(position.board) if other == piece]
    doubled = [at for at in like if len(_column(position, at)) > 1]
    return sorted(doubled, key=lambda at: (at % 9, at), reverse=position.red_to_move)
