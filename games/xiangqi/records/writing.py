"""Writing a record as PGN."""

from collections.abc import Iterator
from copy import deepcopy

from ..notation import Notation, write_move
from ..rules import OPENING, Move, Position
from .record import VERSION, VERSION_TAG, Record
from .tokens import escape_comment
from .tree import ROOT, MoveTree

FORMATS = {Notation.CHINESE: "Chinese", Notation.WXF: "WXF", Notation.ICCS: "ICCS"}


def write_pgn(record: Record, notation: Notation = Notation.ICCS) -> str:
    """Return a record as PGN, with the tags that other xiangqi programs look for."""
    game = record.game
    tags = {"Game": "Chinese Chess", **record.tags, "Result": record.result}
    tags |= {"Format": FORMATS[notation], VERSION_TAG: VERSION}
    if game.start != OPENING:
        tags["FEN"] = game.start.fen
    header = [f'[{name} "{_escape(value)}"]' for name, value in tags.items()]
    return "\n".join([*header, "", *_move_lines(record, notation), record.result, ""])


def _escape(value: str) -> str:
    return " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')


def _move_lines(record: Record, notation: Notation) -> list[str]:
    """Return a line for each move number of the main line, with what is written about it."""
    tree, game, node = deepcopy(record.tree), record.game, ROOT
    lines = list(_comment(tree, ROOT))
    needs_number = True
    for ply, (position, move) in enumerate(zip(game.positions, game.moves, strict=False), start=1):
        child = tree.add(node, move)
        words = [_move_text(tree, child, position, move, notation, needs_number)]
        words += _comment(tree, child)
        for other, branch in tree.branches[node].items():
            if branch != child:
                words += [_variation(tree, branch, position, other, notation)]
        if ply == len(game.moves) and tree.branches[child]:
            # What the tree has beyond the game's end is a variation that repeats the last move.
            tree.comments.pop(child, None)
            words += [_variation(tree, child, position, str(move), notation)]
        if position.red_to_move or needs_number:
            lines.append(" ".join(words))
        else:
            lines[-1] += f" {' '.join(words)}"
        node, needs_number = child, len(words) > 1
    if not game.moves:
        firsts = tree.branches[ROOT].items()
        lines += [_variation(tree, branch, game.start, move, notation) for move, branch in firsts]
    return lines


def _variation(tree: MoveTree, node: int, position: Position, move: str, notation: Notation) -> str:
    """Return a move and all that follows it, in brackets."""
    words: list[str] = []
    # Either a bracket, or a move with its node, its position and the moves that could replace it.
    stack: list[str | tuple[str, int, Position, list[tuple[str, int]]]]
    stack = [")", (move, node, position, []), "("]
    while stack:
        if isinstance(item := stack.pop(), str):
            words.append(item)
            continue
        move, node, position, alternatives = item
        needs_number = words[-1][-1] in "()}"
        words += [_move_text(tree, node, position, Move.from_iccs(move), notation, needs_number)]
        words += _comment(tree, node)
        if replies := list(tree.branches[node].items()):
            stack.append((*replies[0], position.play(move), replies[1:]))
        for other, branch in reversed(alternatives):
            stack += [")", (other, branch, position, []), "("]
    return "".join(
        word if word == ")" or before == "(" else f" {word}"
        for before, word in zip(["(", *words], words, strict=False)
    )


def _move_text(
    tree: MoveTree, node: int, position: Position, move: Move, notation: Notation, numbered: bool
) -> str:
    text, mark = write_move(position, move, notation), tree.marks.get(node, "")
    if notation is Notation.ICCS:
        text = f"{text[:2]}-{text[2:]}".upper()  # the form that xiangqi PGN asks for
    text += f" {mark}" if mark.startswith("$") else mark
    if position.red_to_move:
        return f"{position.move_number}. {text}"
    return f"{position.move_number}... {text}" if numbered else text


def _comment(tree: MoveTree, node: int) -> Iterator[str]:
    if text := tree.comments.get(node):
        yield f"{{{escape_comment(text)}}}"
