"""Writing a record as PGN."""

from ..notation import Notation, write_move
from ..rules import OPENING, Game
from .record import VERSION, VERSION_TAG, Record

FORMATS = {Notation.CHINESE: "Chinese", Notation.WXF: "WXF", Notation.ICCS: "ICCS"}


def write_pgn(record: Record, notation: Notation = Notation.ICCS) -> str:
    """Return a record as PGN, with the tags that other xiangqi programs look for."""
    game = record.game
    tags = {"Game": "Chinese Chess", **record.tags, "Result": record.result}
    tags |= {"Format": FORMATS[notation], VERSION_TAG: VERSION}
    if game.start != OPENING:
        tags["FEN"] = game.start.fen
    header = [f'[{name} "{_escape(value)}"]' for name, value in tags.items()]
    return "\n".join([*header, "", *_move_lines(game, notation), record.result, ""])


def _escape(value: str) -> str:
    return " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')


def _move_lines(game: Game, notation: Notation) -> list[str]:
    lines: list[str] = []
    for position, move in zip(game.positions, game.moves, strict=False):
        text = write_move(position, move, notation)
        if notation is Notation.ICCS:
            text = f"{text[:2]}-{text[2:]}".upper()  # the form that xiangqi PGN asks for
        if position.red_to_move:
            lines.append(f"{position.move_number}. {text}")
        elif lines:
            lines[-1] += f" {text}"
        else:
            lines.append(f"{position.move_number}... {text}")
    return lines
