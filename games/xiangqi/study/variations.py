"""A row of buttons for the moves that a record gives in place of the one on the board."""

from dataclasses import dataclass

from engine import Events, Query, World
from plugins.timers import During
from plugins.ui import Button, Clicked, Menu, Row

from ..board.view import Board
from ..look import Look
from ..match import Match
from ..notation import Notation, write_move
from ..panel.style import EXTRA_TOP, toolbar
from ..play.table import Annotations, Attention
from ..records import MoveTree
from ..rules import Game, Move
from ..rules.game import shared_moves

SLOTS = ("variation 1", "variation 2", "variation 3")


@dataclass
class VariationRow:
    """Marks the menu of the variations."""


def spawn_variations(world: World) -> None:
    """Make the buttons. `list_variations` names them."""
    row = Row(
        Button("Main line", name="main line", keys="m"),
        *(Button("", name=name, keys=name[-1]) for name in SLOTS),
        Button("Next fork", name="next fork", keys="n"),
    )
    world.spawn(toolbar(EXTRA_TOP, row), VariationRow(), During(Attention.BOARD))


def list_variations(
    rows: Query[Menu, VariationRow],
    annotations: Annotations,
    board: Board,
    match: Match,
    look: Look,
) -> None:
    """Name a button after each alternative, or else offer to go to the next move that has some."""
    for menu, _ in rows:
        choices = _alternatives(annotations.tree, board.game, board.line(match))
        menu["main line"].visible = board.in_variation
        menu["next fork"].visible = annotations.has_variations and not choices
        menu["next fork"].enabled = _next_fork(annotations.tree, board, match) is not None
        for index, name in enumerate(SLOTS):
            menu[name].visible = index < len(choices)
            if index < len(choices):
                position = board.game.positions[len(choices[index]) - 1]
                menu[name].text = write_move(position, choices[index][-1], Notation(look.notation))


def choose_variation(
    clicks: Events[Clicked], annotations: Annotations, board: Board, match: Match
) -> None:
    """Show the chosen line. The match stays as it is."""
    tree = annotations.tree
    for click in clicks:
        choices = dict(zip(SLOTS, _alternatives(tree, board.game, board.line(match)), strict=False))
        if moves := choices.get(click.name):
            line = match.game
            if line.moves[: len(moves)] != moves:
                line = Game(line.start, [*moves, *tree.continuation(tree.path(moves)[-1])])
            board.show_line(line, len(moves), match)
        elif click.name == "main line":
            ply = min(len(board.game.moves), shared_moves(board.game.moves, match.game.moves) + 1)
            board.show_line(match.game, ply, match)
        elif click.name == "next fork" and (fork := _next_fork(tree, board, match)):
            board.step_to(fork, match)


def _alternatives(tree: MoveTree, shown: Game, line: Game) -> list[tuple[Move, ...]]:
    """Return the lines that differ in the last move, and those that go on past the line's end.

    The moves after the one that was played come first, so that stepping from one to the next
    reaches them all, however few buttons there are.
    """
    nodes, ply, found = tree.path(shown.moves), len(shown.moves), []
    if len(nodes) > ply == len(line.moves):
        found += [(*shown.moves, Move.from_iccs(move)) for move in tree.branches[nodes[ply]]]
    if len(nodes) >= ply > 0:
        moves, played = [*map(Move.from_iccs, tree.branches[nodes[ply - 1]])], shown.moves[-1]
        if played in moves:
            moves = moves[moves.index(played) + 1 :] + moves[: moves.index(played)]
        found += [(*shown.moves[:-1], move) for move in moves]
    return found


def _next_fork(tree: MoveTree, board: Board, match: Match) -> int | None:
    """Return the next ply whose move has alternatives, going round to the start if need be."""
    line, now = board.line(match), len(board.game.moves)
    nodes = tree.path(line.moves)[: len(line.moves)]
    forks = [
        ply + 1
        for ply, node in enumerate(nodes)
        if tree.branches[node].keys() - {str(line.moves[ply])}
    ]
    return min(forks, key=lambda ply: (ply <= now, ply), default=None)
