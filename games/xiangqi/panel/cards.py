"""Drawing the two players and the status."""

import pygame
from pygame import Rect

from plugins.net import Network

from ..art.discs import Discs
from ..board.view import Board
from ..look import Look
from ..match import Match
from ..play.program import Opponent
from ..play.table import Notice, Table
from . import wording
from .style import ALARM, FAINT, FAR_CARD, GOLD, NEAR_CARD, PLAIN, SIDE_COLORS, STATUS, Scribe

HURRY_SECONDS = 20


def draw_players(
    match: Match,
    table: Table,
    network: Network,
    opponent: Opponent,
    look: Look,
    discs: Discs,
    scribe: Scribe,
) -> None:
    """Draw a card for each side, level with its end of the board. The mover's has a gold edge."""
    for side, card in ((table.near, NEAR_CARD), (table.near.other, FAR_CARD)):
        is_mover = match.turn is side and not match.finished
        scribe.card(card, edge=GOLD if is_mover else None)
        general = pygame.transform.smoothscale(discs.general(side, look.pieces), (54, 54))
        scribe.put(general, center=(card.x + 34, card.centery))
        name = f"{side.title()} · {wording.score(side, match)}" if match.finished else side.title()
        who = wording.player(side, match, table, network, opponent)
        left, room = card.x + 66, 170 if match.clock else 280
        scribe.write(name, 19, SIDE_COLORS[side], midleft=(left, card.centery - 9 * bool(who)))
        scribe.write(who, 13, FAINT, room, midleft=(left, card.centery + 13))
        if match.clock:
            seconds = getattr(match.clock, side)
            color = ALARM if seconds < HURRY_SECONDS else PLAIN if is_mover else FAINT
            face = wording.clock_face(seconds)
            scribe.write(face, 30, color, midright=(card.right - 16, card.centery))


def draw_status(
    match: Match,
    board: Board,
    table: Table,
    network: Network,
    opponent: Opponent,
    notice: Notice,
    scribe: Scribe,
) -> None:
    """Draw the turn or the result, the news under it, and at the foot the room's address."""
    head = wording.headline(match, board, table, network)
    news = wording.detail(match, board, table, network, opponent, notice)
    inner = STATUS.inflate(-32, -20)
    scribe.card(STATUS, edge=ALARM if head.is_urgent or news.is_urgent else None)
    size, color = 22 if len(head.text) < 27 else 19, ALARM if head.is_urgent else GOLD
    scribe.write(head.text, size, color, inner.width, midleft=(inner.x, inner.y + 15))
    foot = 40 if network.address else 0
    body = Rect(inner.x, inner.y + 34, inner.width, inner.height - 34 - foot)
    scribe.paragraph(news.text, ALARM if news.is_urgent else PLAIN, body)
    if network.address:
        scribe.write(wording.invitation(network), 12, FAINT, topleft=(inner.x, body.bottom + 2))
        scribe.paragraph(network.address, GOLD, Rect(inner.x, body.bottom + 17, inner.width, 28))
