"""The rules of a room, apart from sockets and storage: who sits where, and who may do what."""

import hashlib
import secrets
from dataclasses import dataclass, field
from typing import Any

from plugins.net.protocol import WATCH
from plugins.net.referee import Referee, Refusal
from plugins.net.server.messages import Envelope, Join, Move, read_as


@dataclass(slots=True)
class Room:
    """A match and its seats."""

    name: str
    referee: Referee
    seats: dict[str, str] = field(default_factory=dict)  # side -> hash of its token
    revision: int = 0
    oldest_fresh: int = 0  # the revision at which the moves or the result last changed
    swaps: int = 0  # of seats, since the room was loaded; not stored

    def side_of(self, join: Join) -> str:
        """Return the side that a join is for. A client may ask to follow its token to another."""
        if join.follow_seat is True and join.side != WATCH:
            hashed = _hash(join.token or join.claim or "")
            if not secrets.compare_digest(hashed, self.seats.get(join.side, "")):
                for side, stored in self.seats.items():
                    if secrets.compare_digest(hashed, stored):
                        return side
        return join.side

    def next_side(self, side: str) -> str:
        """Return where a swap of seats takes the player of `side`."""
        sides = self.referee.sides
        return side if side == WATCH else sides[(sides.index(side) + 1) % len(sides)]

    def seat(self, join: Join) -> str | None:
        """Give a free seat away or a taken one back, and return its token; None to a spectator."""
        if join.side == WATCH:
            return None
        if join.side not in self.referee.sides:
            choices = ", ".join((*self.referee.sides, WATCH))
            raise Refusal("unknown_side", f"there is no side {join.side!r}; choose from {choices}")
        if join.side not in self.seats:
            fresh = join.claim or secrets.token_urlsafe(32)
            self.seats[join.side] = _hash(fresh)
            return fresh
        token = join.token or join.claim or ""
        if not secrets.compare_digest(_hash(token), self.seats[join.side]):
            raise Refusal("seat_taken", f"the {join.side} seat is taken; choose another, or watch")
        return token

    def judge(self, side: str, envelope: Envelope, message: dict[str, Any], now: float) -> bool:
        """Apply a member's message, and return whether it changed the match."""
        if side == WATCH:
            raise Refusal("spectator", "spectators only watch; join with a side to play")
        quoted = envelope.revision
        if quoted is not None and not self.oldest_fresh <= quoted <= self.revision:
            raise Refusal("stale", f"the game has moved on from revision {quoted}")
        if envelope.type == "move":
            return self._become(self._after(side, read_as(Move, message), now))
        return self._become(self.referee.act(side, message, now))

    def pass_time(self, now: float) -> bool:
        """Let a clock run out, and return whether that changed the match."""
        return self._become(self.referee.at(now))

    def state(self, now: float) -> dict[str, Any]:
        """Return the `state` message."""
        return {"type": "state", **self.referee.view(now), "revision": self.revision}

    def _after(self, side: str, move: Move, now: float) -> Referee:
        referee, played = self.referee, len(self.referee.moves)
        if move.ply < played and referee.moves[move.ply] == move.move:
            return referee
        if referee.finished:
            raise Refusal("game_over", f"the game is over: {referee.result}")
        if side != referee.turn:
            raise Refusal("out_of_turn", f"it is {referee.turn}'s turn")
        if move.ply != played:
            raise Refusal("wrong_ply", f"the next move is ply {played}, not {move.ply}")
        return referee.play(move.move, now)

    def _become(self, referee: Referee) -> bool:
        if referee is self.referee:
            return False
        swapped = referee.swaps_seats(self.referee)
        self.revision += 1
        if swapped:
            self.seats = {self.next_side(side): token for side, token in self.seats.items()}
            self.swaps += 1
        # An offer alone spoils no message in flight, or offers could be used to block moves.
        if swapped or (referee.moves, referee.result) != (self.referee.moves, self.referee.result):
            self.oldest_fresh = self.revision
        self.referee = referee
        return True


def _hash(token: str) -> str:
    # A token is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
