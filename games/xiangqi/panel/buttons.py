"""The buttons beside the board."""

from dataclasses import dataclass

from engine import Events, Query, World
from plugins.net import Network, Status
from plugins.timers import During
from plugins.ui import Button, Clicked, Menu, Row

from ..board.view import Board
from ..match import Match
from ..play.program import Opponent
from ..play.table import Attention, Mode, Request, Retry, Table
from ..rules import Side
from .style import BUTTONS_TOP, STEPS_TOP, toolbar


@dataclass
class Toolbar:
    """Marks one of the panel's toolbars, and names it."""

    name: str


def spawn_buttons(world: World) -> None:
    """Make a row for stepping, one for the match, and one that opens the menus."""
    steps = Row(
        Button("|◀", name="first"),
        Button("◀", name="back"),
        Button("▶", name="forward"),
        Button("▶|", name="last"),
        Button("Flip", name="flip", keys="f"),
    )
    offers = Row(
        Button("Take back", name="takeback"),
        Button("Offer draw", name="draw"),
        Button("Resign", name="resign"),
        Button("Rematch", name="rematch"),
        Button("Accept", name="accept"),
        Button("Decline", name="decline"),
        Button("Try again", Retry(), name="retry"),
    )
    menus = Row(
        Button("Save", name="save", keys="s"),
        Button("Look", name="look", keys="l"),
        Button("Menu", name="menu", keys=("escape", "pad_start")),
    )
    for name, top, rows in (("steps", STEPS_TOP, [steps]), ("match", BUTTONS_TOP, [offers, menus])):
        world.spawn(toolbar(top, *rows), Toolbar(name), During(Attention.BOARD))


def update_buttons(
    bars: Query[Menu, Toolbar],
    match: Match,
    board: Board,
    table: Table,
    mode: Mode,
    network: Network,
    opponent: Opponent,
) -> None:
    """Show the buttons that apply now, and disable those that would do nothing."""
    is_cut_off = mode is Mode.ONLINE and network.status in (Status.FAILED, Status.OFFLINE)
    can_act = bool(table.sides) and (mode is Mode.LOCAL or bool(network.state))
    can_offer = can_act and match.offer is None and not network.waiting
    if is_cut_off or opponent.fault:
        row = {"retry": True}
    elif match.offer and _answerer(match) in table.sides:
        row = dict.fromkeys(("accept", "decline"), not network.waiting)
    elif match.finished:
        row = {"rematch": can_offer}
    else:
        has_moved = any(at.turn in table.sides for at in match.game.positions[-3:-1])
        row = {"takeback": can_offer and has_moved, "draw": can_offer, "resign": can_act}
    last = len(board.line(match).moves)
    for menu, bar in bars:
        if bar.name == "steps":
            menu["first"].enabled = menu["back"].enabled = last > 0 and board.ply != 0
            menu["forward"].enabled = menu["last"].enabled = board.ply not in (None, last)
        else:
            for button in menu.rows[0].widgets:
                button.visible = button.name in row
                menu[button.name].enabled = row.get(button.name, False)


def press_buttons(
    clicks: Events[Clicked], match: Match, table: Table, requests: Events[Request]
) -> None:
    """Turn the board round, make an offer, or answer one."""
    for click in clicks:
        if click.name == "flip":
            table.near = table.near.other
        elif click.name == "takeback":
            asker = match.turn.other if len(table.sides) == 2 else table.acting_side(match)
            requests.send(Request(asker, "offer", "takeback"))
        elif click.name in ("draw", "rematch"):
            requests.send(Request(table.acting_side(match), "offer", click.name))
        elif click.name in ("accept", "decline") and match.offer:
            requests.send(Request(_answerer(match), click.name, match.offer.what, match.offer.swap))


def _answerer(match: Match) -> Side:
    return Side.BLACK if match.offer and match.offer.side == Side.RED else Side.RED
