"""Random games for property tests."""

import random

from hypothesis import strategies as st

from games.xiangqi.rules import OPENING, Game, Position

CROWDED_SOLDIERS = Position.from_fen("5k3/9/3P5/3P1P3/3P1P3/2p1p4/2p1p4/2p6/9/3K5 w")


@st.composite
def games(draw):
    choose = random.Random(draw(st.integers(0, 2**32))).choice
    game = Game(draw(st.sampled_from([OPENING, CROWDED_SOLDIERS])))
    for _ in range(draw(st.integers(0, 120))):
        if game.result == "*":
            game = game.play(choose(game.position.legal_moves()))
    return game


def notes(record):
    """Each line in a record's tree, with the mark and the comment on its last move."""
    tree, lines = record.tree, {0: ""}
    for node, branches in enumerate(tree.branches):
        lines |= {child: f"{lines[node]} {move}".strip() for move, child in branches.items()}
    return {line: tree.marks.get(n, "") + tree.comments.get(n, "") for n, line in lines.items()}
