"""Drawing the two players and the status."""

from dataclasses import dataclass

from pygame import Rect

from engine import AutoResource
from plugins.net import Network
from plugins.render import Fonts, Pen

from ..art.discs import Discs, area_of
from ..board.view import Board
from ..look import Look
from ..match import Match
from ..play.program import Opponent
from ..play.table import Annotations, Notice, Table
from . import wording
from .style import ALARM, FAINT, FAR_CARD, GOLD, NEAR_CARD, PLAIN, SIDE_COLORS, STATUS
from .text import TextScroll, draw_card, draw_line, draw_paragraph

HURRY_SECONDS = 20
FOOT = Rect(STATUS.x + 16, STATUS.bottom - 48, STATUS.width - 32, 40)


@dataclass
class StatusExtras(AutoResource):
    """What the study tools add to the status card."""

    __state__ = None  # it follows from their state, and older replays lack it

    text: str = ""
    uses_foot: bool = False
    """Whether they draw in `FOOT`, where a room's address would be."""


def draw_players(
    match: Match,
    table: Table,
    network: Network,
    opponent: Opponent,
    look: Look,
    discs: Discs,
    pen: Pen,
    fonts: Fonts,
) -> None:
    """Draw a card for each side, level with its end of the board. The mover's has a gold edge."""
    for side, card in ((table.near, NEAR_CARD), (table.near.other, FAR_CARD)):
        is_mover = match.turn is side and not match.finished
        draw_card(pen, card, edge=GOLD if is_mover else None)
        general = area_of("K" if side == "red" else "k", look.pieces)
        pen.image(discs.sheet, card.x + 7, card.y + 3, area=general, size=(54, 54), hud=True)
        name = f"{side.title()} · {wording.score(side, match)}" if match.finished else side.title()
        who = wording.player(side, match, table, network, opponent)
        line = Rect(card.x + 66, card.y, 170 if match.clock else 280, card.height)
        draw_line(pen, fonts, name, line.move(0, -9 * bool(who)), 19, SIDE_COLORS[side])
        draw_line(pen, fonts, who, line.move(0, 13), 13, FAINT)
        if match.clock:
            seconds = getattr(match.clock, side)
            color = ALARM if seconds < HURRY_SECONDS else PLAIN if is_mover else FAINT
            face, at = wording.clock_face(seconds), (card.right - 16, card.centery)
            pen.text(face, *at, size=30, color=color, anchor=(1, 0.5), hud=True)


def draw_status(
    match: Match,
    board: Board,
    table: Table,
    network: Network,
    opponent: Opponent,
    notice: Notice,
    annotations: Annotations,
    extras: StatusExtras,
    scroll: TextScroll,
    pen: Pen,
    fonts: Fonts,
) -> None:
    """Draw the turn or the result, the details or the move's comment, and the room's address."""
    head = wording.headline(match, board, table, network)
    detail = wording.detail(match, board, table, network, opponent, notice)
    text, body = detail.text, STATUS.inflate(-32, -20)
    comment = annotations.tree.comment(board.game.moves)
    if (comment or extras.text) and not (detail.is_urgent or notice.text or match.offer):
        text = "\n".join(filter(None, (extras.text, comment)))
    draw_card(pen, STATUS, edge=ALARM if head.is_urgent or detail.is_urgent else None)
    if board.ply is None or text == detail.text:  # a comment on an earlier move gets all the room
        size, color = 22 if len(head.text) < 27 else 19, ALARM if head.is_urgent else GOLD
        draw_line(pen, fonts, head.text, Rect(body.topleft, (body.width, 30)), size, color)
        body = Rect(body.x, body.y + 34, body.width, body.height - 34)
    if network.address or extras.uses_foot:
        body.height = FOOT.top - body.top
    draw_paragraph(pen, fonts, scroll, "status", text, body, ALARM if detail.is_urgent else PLAIN)
    if network.address and not extras.uses_foot:
        line = Rect(FOOT.topleft, (FOOT.width, 20))
        draw_line(pen, fonts, wording.invitation(network), line, 12, FAINT)
        size = max(min(15, 15 * 40 // len(network.address)), 9)
        draw_line(pen, fonts, network.address, line.move(0, 18), size, GOLD)
