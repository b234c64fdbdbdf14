"""The moves of a record with their variations and comments."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine import EngineError

from ..rules import Move, Position
from ..rules.points import EMPTY

ROOT = 0
MOVE_LIMIT = 25_000  # in one game, with its variations


@dataclass
class MoveTree:
    """Lines of play from one position. A node is a number, and node 0 is that position.

    It is flat, so that no depth of variations can reach Python's limit on recursion.
    """

    branches: list[dict[str, int]] = field(default_factory=lambda: [{}])
    """For each node, the moves from it in ICCS and the nodes that they lead to."""
    comments: dict[int, str] = field(default_factory=dict)
    marks: dict[int, str] = field(default_factory=dict)
    """Such as `!` or `??`, for the move that leads to a node."""

    def add(self, node: int, move: Move) -> int:
        """Return the node that a move leads to, making it if it is new."""
        child = self.branches[node].setdefault(str(move), len(self.branches))
        if child == len(self.branches):
            self.branches.append({})
        return child

    def path(self, moves: Iterable[Move | str]) -> list[int]:
        """Return the root and the node after each of these moves, as far as the tree has them."""
        nodes = [ROOT]
        for move in moves:
            if (child := self.branches[nodes[-1]].get(str(move))) is None:
                break
            nodes.append(child)
        return nodes

    def continuation(self, node: int) -> list[Move]:
        """Return the moves that follow a node, taking the first at each branch."""
        moves = []
        while self.branches[node]:
            move, node = next(iter(self.branches[node].items()))
            moves.append(Move.from_iccs(move))
        return moves

    def comment(self, moves: Iterable[Move | str]) -> str:
        """Return the comment on the position after these moves, or an empty string."""
        line = list(moves)
        nodes = self.path(line)
        return self.comments.get(nodes[-1], "") if len(nodes) > len(line) else ""


class TreeBuilder:
    """Collects a tree as a reader finds it, and checks that each move is legal."""

    def __init__(self, start: Position) -> None:
        self.positions = {ROOT: start}
        self._tree = MoveTree()
        self._comments: defaultdict[int, list[str]] = defaultdict(list)

    def play(self, node: int, move: Move) -> int:
        """Add a move and return its node, or say why it is illegal."""
        position = self.positions[node].play(move)
        child = self._tree.add(node, move)
        self.positions[child] = position
        return child

    def comment(self, node: int, text: str) -> None:
        """Add to a node's comment."""
        if text := "\n".join(text.replace("\0", "").strip().splitlines()):
            self._comments[node].append(text)

    def mark(self, node: int, mark: str) -> None:
        """Mark the move that leads to a node."""
        if node != ROOT:
            self._tree.marks.setdefault(node, mark)

    def finish(self) -> MoveTree:
        """Return the tree."""
        self._tree.comments = {node: "\n".join(parts) for node, parts in self._comments.items()}
        return self._tree


def check_length(moves: int) -> None:
    """Refuse a game that has more moves than the limit."""
    if moves > MOVE_LIMIT:
        raise EngineError(f"a game may have {MOVE_LIMIT:,} moves at most, with its variations")


def position_of(points: Iterable[int | None], first: Move | None, red_to_move: bool) -> Position:
    """Return a position given as XQF and DhtmlXQ give it: a point, or None, for each piece.

    The first move shows whose turn it is. `red_to_move` counts only if there is none.
    """
    board = [EMPTY] * 90
    for letter, point in zip("RNBAKABNRCCPPPPPrnbakabnrccppppp", points, strict=True):
        if point is not None:
            if board[point] != EMPTY:
                raise EngineError("its first position has two pieces on one point")
            board[point] = letter
    is_red = not board[first.source].islower() if first else red_to_move
    return Position.from_fen(Position("".join(board), is_red, 0, 1).fen)
