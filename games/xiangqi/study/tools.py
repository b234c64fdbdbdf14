"""The row of tools under the move list."""

from dataclasses import dataclass

from engine import Events, Query, World
from plugins.net import Network, Status
from plugins.timers import During
from plugins.ui import Button, Clicked, Menu, Row

from ..board.view import Board
from ..match import Match
from ..panel.scoresheet import Scoresheet
from ..panel.style import CHAT_TOP, EXTRA_TOP, GAP, TOOLS_TOP, toolbar
from ..play.online import Room, play_online
from ..play.table import Annotations, Attention, Mode, Request, Table
from .analysis import Hint, Review


@dataclass
class ToolRow:
    """Marks the menu of the tools."""


def spawn_tools(world: World) -> None:
    """Make every tool's button. `update_tools` shows those that apply."""
    row = Row(
        Button("Hint", name="hint", keys="h"),
        Button("Swap sides", name="swap"),
        Button("Watch", name="watch"),
        Button("Review", name="review", keys="r"),
        Button("Copy", name="copy", keys="ctrl+c"),
        Button("Paste", name="paste", keys="ctrl+v"),
        Button("Copy address", name="copy address"),
    )
    world.spawn(toolbar(TOOLS_TOP, row), ToolRow(), During(Attention.BOARD))


def update_tools(
    rows: Query[Menu, ToolRow],
    match: Match,
    board: Board,
    table: Table,
    mode: Mode,
    network: Network,
    annotations: Annotations,
    sheet: Scoresheet,
) -> None:
    """Show the tools that apply, and make room for them. Nobody gets help in a game online."""
    tools = {"copy": True}  # whether each is enabled
    if mode is Mode.ONLINE and network.status is Status.FAILED:
        tools = {"watch": True} if network.error == "seat_taken" else tools
    elif match.finished and len(table.sides) == 1 and (mode is Mode.ONLINE or not board.mover):
        tools["swap"] = match.offer is None and not network.waiting
    elif mode is Mode.LOCAL:
        tools["hint"] = board.mover is not None
    if mode is Mode.LOCAL or match.finished:
        tools["review"] = bool(board.line(match).moves)
    tools |= {"paste": True} if mode is Mode.LOCAL else {"copy address": bool(network.address)}
    for menu, _ in rows:
        for button in menu:
            button.visible = button.name in tools
            menu[button.name].enabled = tools.get(button.name, False)
    if mode is Mode.ONLINE and network.can_chat:
        sheet.end_at(CHAT_TOP - GAP)
    else:
        sheet.end_at((EXTRA_TOP if annotations.has_variations else TOOLS_TOP) - GAP)


def press_tools(
    clicks: Events[Clicked],
    hint: Hint,
    review: Review,
    board: Board,
    table: Table,
    network: Network,
    world: World,
) -> None:
    """Ask for a hint or a review, offer a rematch with the sides swapped, or watch a full room."""
    for click in clicks:
        if click.name == "hint":
            hint.fen, hint.move = board.game.position.fen, None
        elif click.name == "review":
            review.is_on = not review.is_on
        elif click.name == "swap" and table.sides:
            world.send(Request(table.sides[0], "offer", "rematch", swap=True))
        elif click.name == "watch":
            play_online(world, Room("watch", None, url=network.address))
