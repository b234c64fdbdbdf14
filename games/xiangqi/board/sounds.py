"""A sound for each move, offer and result."""

from dataclasses import dataclass

from engine import AutoResource, Events
from plugins.audio import PlaySound, Volume

from ..look import Look
from ..match import Match, Proposal
from ..play.table import AS_RECORDED, Table
from ..rules import win_for
from .view import Advanced


@dataclass
class Heard(AutoResource):
    """The result and the offer whose sounds have been played."""

    finished: bool = False
    offer: Proposal | None = None


def play_sounds(
    advances: Events[Advanced],
    match: Match,
    table: Table,
    look: Look,
    heard: Heard,
    volume: Volume,
    sounds: Events[PlaySound],
) -> None:
    """Play a sound for a move, a check, the other side's offer and the result."""
    volume.muted = not look.sound
    for advance in advances:
        sounds.send(PlaySound("capture.wav" if advance.is_capture else "move.wav"))
        if advance.is_check and not match.finished:
            sounds.send(PlaySound("alert.wav", volume=0.5))
    if match.offer and match.offer != heard.offer and match.offer.side not in table.sides:
        sounds.send(PlaySound("alert.wav", volume=0.5))
    if match.finished and not heard.finished and match.reason != AS_RECORDED:
        has_lost = len(table.sides) == 1 and match.result == win_for(table.sides[0].other)
        sounds.send(PlaySound("lose.wav" if has_lost else "win.wav", volume=0.6))
    heard.finished, heard.offer = match.finished, match.offer
