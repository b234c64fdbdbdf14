"""Tic-tac-toe between two machines: the rules for the server, and a board for each player.

engine serve examples/tic_tac_toe.py
engine run examples/tic_tac_toe.py --join ws://127.0.0.1:8765/our-room --side x
engine run examples/tic_tac_toe.py --join ws://127.0.0.1:8765/our-room --side o
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from engine import App, Entity, Events, Input, Query, Stage, Window, World, option
from plugins import net, render
from plugins.movement import Transform
from plugins.net import Network, Referee, Refusal, StateArrived
from plugins.render import Circle, Line, Rectangle, Text

CELL, LEFT, TOP = 140, 50, 90  # pixels
CENTRES = {
    f"{'abc'[column]}{row + 1}": (LEFT + CELL * (column + 0.5), TOP + CELL * (row + 0.5))
    for column in range(3)
    for row in range(3)
}
LINES = ["a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "a1 b1 c1", "a2 b2 c2", "a3 b3 c3"]
LINES += ["a1 b2 c3", "a3 b2 c1"]


@dataclass(frozen=True)
class TicTacToe(Referee):
    """The rules, which only the server runs. A move names a cell, from a1 to c3."""

    sides = ("x", "o")

    def play(self, move: str, now: float) -> Self:
        if move not in CENTRES or move in self.moves:
            raise Refusal("illegal_move", f"{move} is not an empty cell")
        moves = (*self.moves, move)
        own = set(moves[::-2])
        if any(own.issuperset(line.split()) for line in LINES):
            return replace(self, moves=moves, result=f"{self.turn.upper()} wins")
        return replace(self, moves=moves, result="A draw" if len(moves) == 9 else "*")

    def act(self, side: str, message: Mapping[str, Any], now: float) -> Self:
        if message["type"] != "again":
            return super().act(side, message, now)
        if not self.finished:
            raise Refusal("unfinished", "finish this game first")
        return type(self)()


REFEREE = TicTacToe


@dataclass
class Options:
    join: str | None = option(None, "a room's address, such as ws://127.0.0.1:8765/our-room")
    side: Literal["x", "o", "watch"] = option("x", "the seat to take")


@dataclass
class Mark:
    """A ring, or one stroke of a cross."""


@dataclass
class Caption:
    """The line of text above the board."""


def setup(world: World, network: Network, options: Options) -> None:
    if options.join:
        network.join(options.join, options.side)
    for centre in CENTRES.values():
        world.spawn(Transform(*centre), Rectangle(CELL - 10, CELL - 10, "#2c3750", corner=14))
    world.spawn(Caption(), Text(at=(260, 50), size=20, anchor=(0.5, 0.5), wrap=480))


def click(keys: Input, network: Network) -> None:
    if not keys.pressed("mouse_left") or not network.state or network.waiting:
        return
    if network.state["result"] != "*":
        network.send({"type": "again"})
        return
    for cell, (x, y) in CENTRES.items():
        if max(abs(keys.mouse[0] - x), abs(keys.mouse[1] - y)) < CELL / 2:
            network.move(cell)


def place_marks(states: Events[StateArrived], marks: Query[Entity, Mark], world: World) -> None:
    for arrived in states:
        for entity, _ in marks:
            world.despawn(entity)
        moves = arrived.state["moves"]
        for cell in moves[::2]:
            for angle in (45, -45):
                stroke = Line(-44, 0, 44, 0, "#ff8a70", width=13, layer=1)
                world.spawn(Mark(), Transform(*CENTRES[cell], angle), stroke)
        for cell in moves[1::2]:
            ring = Circle(42, "#6fd3e8", outline=13, layer=1)
            world.spawn(Mark(), Transform(*CENTRES[cell]), ring)


def write_caption(captions: Query[Caption, Text], network: Network) -> None:
    _, caption = captions.single()
    state = network.state
    if network.notice or not state:
        caption.text = network.notice or "Start engine serve, then run this with --join URL"
    elif state["result"] != "*":
        caption.text = state["result"] + ("" if network.side == "watch" else ". Click for another")
    else:
        whose = "Your move" if state["turn"] == network.side else "Waiting"
        caption.text = f"{whose}: {state['turn'].upper()} to play"


def plugin(app: App) -> None:
    app.use(net, render)
    app.insert(Window(520, 560, title="Tic-tac-toe", background=(24, 30, 46)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, click, place_marks, write_caption)
