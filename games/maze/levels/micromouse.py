"""Reading the micromouse text format, in which a cell is four characters by two lines:

o---o---o
|     G |
o   o---o
| S     |
o---o---o
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .grid import Cell, Edge, lay_out
from .level import MAX_GOALS, MAX_WALLS, Level, LevelError

_DRAWING = re.compile(r"\s*(?:[o+](?:---|   )|\|)|.*---[o+]---")
"""Matches a line of the maze, even a damaged one, but not a title or a note."""
_POSTS = re.compile(r"(?:[o+](?:---|   ))*+[o+]?")
_CELLS = re.compile(r"(?:[| ](?:   |[SG]  | [SG] |  [SG]))*+[| ]?", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    text: str


def from_micromouse(text: str) -> Level:
    """The level that the text draws. With no `S` it starts at the bottom left."""
    lines = _drawing(text)
    _check_count(lines, ("---", "|"), MAX_WALLS, "walls")
    _check_count(lines, ("G", "g"), MAX_GOALS, "goal cells")
    _check_shape(lines)
    columns, rows = len(lines[0].text) // 4, len(lines) // 2
    starts = list(_marked(lines, "S")) or [(0, rows - 1)]
    if len(starts) > 1:
        raise LevelError(lines[2 * starts[1][1] + 1].number, "there is a second S; keep one start")
    return lay_out(columns, rows, _edges(lines), starts[0], _marked(lines, "G"))


def _drawing(text: str) -> list[_Line]:
    """The maze's lines, without indent, blank lines, or any text above and below."""
    plain = text.replace("\N{NO-BREAK SPACE}", " ").expandtabs()
    lines: list[_Line] = []
    end = 0
    for number, line in enumerate(plain.splitlines(), 1):
        if line and _DRAWING.match(line):
            end = len(lines) + 1
        if end and line.strip():
            lines.append(_Line(number, line.rstrip()))
        if len(lines) > MAX_WALLS:  # each row of cells has two lines, and two walls or more
            break
    if not end:
        found = f"begins with {plain.lstrip()[:12]!r}" if plain.strip() else "is empty"
        wanted = "a saved level, which begins with {, nor a maze drawn as o---o---o"
        raise LevelError(1, f"the file {found}, and is neither {wanted}")
    indent = lines[0].text.removesuffix(lines[0].text.lstrip())
    return [_Line(number, line.removeprefix(indent)) for number, line in lines[:end]]


def _check_count(lines: list[_Line], signs: tuple[str, ...], limit: int, what: str) -> None:
    count = 0
    for number, text in lines:
        count += sum(map(text.count, signs))
        if count > limit:
            raise LevelError(number, f"the maze is over the limit of {limit:,} {what}")


def _check_shape(lines: list[_Line]) -> None:
    width = len(lines[0].text)
    for index, (number, text) in enumerate(lines):
        pattern, example = (_CELLS, "| S     |") if index % 2 else (_POSTS, "o---o   o")
        valid = match.end() if (match := pattern.match(text)) else 0
        if valid < len(text) or len(text) % 4 != 1:
            column = max(valid - 1, 0) // 4 * 4
            found = f"{text[column : column + 5]!r} at column {column + 1}"
            raise LevelError(number, f"found {found}, in what should be a row like {example!r}")
        if len(text) != width:
            cause = f"this row is {len(text)} characters long and the first is {width}"
            raise LevelError(number, f"{cause}; make them the same")
        if index % 2 and text[0] + text[-1] != "||":
            raise LevelError(number, "the outer wall has a gap; begin and end this row with |")
    if " " in lines[0].text:
        raise LevelError(lines[0].number, "the top wall has a gap; close it with ---")
    if len(lines) < 3 or len(lines) % 2 == 0 or " " in lines[-1].text:
        raise LevelError(lines[-1].number, "the maze ends without a whole bottom wall; add one")


def _edges(lines: list[_Line]) -> Iterator[Edge]:
    for index, line in enumerate(lines):
        for wall in re.finditer(r"---|\|", line.text):
            x, y = wall.start() // 4, index // 2
            yield (x, y), ((x, y + 1) if index % 2 else (x + 1, y))


def _marked(lines: list[_Line], letter: str) -> Iterator[Cell]:
    for row, line in enumerate(lines[1::2]):
        for mark in re.finditer(letter, line.text, re.IGNORECASE):
            yield mark.start() // 4, row
