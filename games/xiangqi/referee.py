"""A match of xiangqi: moves, clocks, resignation and offers.

Time is passed in, so the same referee judges on the server and at a single board.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

from engine import EngineError
from plugins.net import Referee, Refusal

from .clock import Clock
from .rules import DRAW, Game, Position, Side, win_for

SAVE_VERSION = 1
OFFERS = ("draw", "takeback", "rematch")
SWAP = "rematch with sides swapped"  # in messages, a "rematch" with "swap"


class Offer(NamedTuple):
    """A proposal of a draw, a take-back or a rematch, and who made it."""

    kind: str
    side: str

    @property
    def view(self) -> dict[str, Any]:
        """The `offer` of the `state` message."""
        if self.kind == SWAP:
            return {"what": "rematch", "side": self.side, "swap": True}
        return {"what": self.kind, "side": self.side}


@dataclass(frozen=True)
class XiangqiReferee(Referee):
    """Judges one match. Clocks start once each side has moved."""

    sides = ("red", "black")

    game: Game = field(default_factory=Game)
    reason: str = ""  # the game's own, or "resignation", "agreement" or "time"
    clock: Clock | None = None
    offer: Offer | None = None
    offered: tuple[Offer, ...] = ()  # in this position, so that none is made twice
    untimed_plies: int = 2
    swapped: bool = field(default=False, compare=False)  # by the rematch that has just begun

    @classmethod
    def start(cls, settings: Mapping[str, Any]) -> Self:
        """Return a match at the opening. The one setting is `clock`."""
        if unknown := sorted(set(settings) - {"clock"}):
            raise Refusal("bad_settings", f"there is no setting {unknown[0]!r}, only 'clock'")
        return cls.of(Game(), settings.get("clock"))

    @classmethod
    def of(cls, game: Game, clock: str | None = None) -> Self:
        """Return a match that goes on from `game`."""
        moves = tuple(map(str, game.moves))
        timer = None if clock is None else Clock.set(clock)
        return cls(moves, game.result, game, game.reason, timer, untimed_plies=len(moves) + 2)

    @property
    def turn(self) -> str:
        """The side to move: "red" or "black"."""
        return "red" if self.game.position.red_to_move else "black"

    @property
    def deadline(self) -> float | None:
        """When the mover's time runs out."""
        if self.clock is None or self.clock.since is None:
            return None
        return self.clock.since + self.clock.left(self.turn)

    def at(self, now: float) -> Self:
        """Return the match as lost by the mover, if the time has run out."""
        if (deadline := self.deadline) is None or now < deadline:
            return self
        return self._end(win_for(Side(self.turn).other), "time", now)

    def play(self, move: str, now: float) -> Self:
        """Play a move in ICCS for the side to move."""
        self._expect_play(now)
        try:
            game = self.game.play(move)
        except EngineError as error:
            raise Refusal("illegal_move", str(error)) from None
        # A draw offer outlasts its maker's own move: one offers, and then moves.
        offer = self.offer if self.offer == ("draw", self.turn) and not game.reason else None
        clock = self.clock and self.clock.stop(self.turn, now, moved=True)
        return self._continue(game, (*self.moves, str(game.moves[-1])), clock, offer, now)

    def act(self, side: str, message: Mapping[str, Any], now: float) -> Self:
        """Answer `resign`, or an `offer`, `accept` or `decline` of `what`."""
        verb, kind, other = message["type"], message.get("what"), Side(side).other
        if verb == "resign":
            self._expect_play(now)
            return self._end(win_for(other), "resignation", now)
        if verb not in ("offer", "accept", "decline"):
            return super().act(side, message, now)
        if kind not in OFFERS:
            raise Refusal("malformed", f'{verb} needs "what": one of {", ".join(OFFERS)}')
        if kind != "rematch":
            self._expect_play(now)
        standing = self.offer.view["what"] if self.offer and self.offer.side == other else None
        # Both must ask for a swap, because a client of release 0.1.0 cannot change its seat.
        wanted = SWAP if kind == "rematch" and message.get("swap") is True else kind
        if standing == kind and verb == "decline":
            return replace(self, offer=None)
        if standing == kind:  # to offer the same in return is to accept
            return self._agree(wanted if self.offer == (wanted, other) else kind, other, now)
        if verb != "offer":
            raise Refusal("no_offer", f"{other} has no offer of a {kind} standing")
        return self._propose(Offer(wanted, str(side)))

    def swaps_seats(self, before: Self) -> bool:
        """Tell whether this is the start of a rematch with the sides swapped."""
        return self.swapped and before.finished and not self.finished

    def view(self, now: float) -> dict[str, Any]:
        """Return the fields of the `state` message."""
        return {
            **super().view(now),
            "fen": self.game.position.fen,
            "reason": self.reason or None,
            "offer": self.offer and self.offer.view,
            "clock": self.clock and self.clock.view(self.turn, now),
        }

    def save(self) -> dict[str, Any]:
        """Return the match as JSON data, with its positions left to be worked out again."""
        fields = {key: value for key, value in vars(self).items() if key not in ("game", "swapped")}
        return {"version": SAVE_VERSION, "start": _start_fen(self.game.start), **fields}

    @classmethod
    def load(cls, saved: Any) -> Self:
        """Rebuild a match from what `save` returned."""
        if saved["version"] != SAVE_VERSION:
            raise Refusal("version", "a newer version of xiangqi stored this game; upgrade")
        return cls(
            moves=tuple(saved["moves"]),
            result=saved["result"],
            game=Game(Position.from_fen(saved["start"]), saved["moves"]),
            reason=saved["reason"],
            clock=saved["clock"] and Clock(*saved["clock"]),
            offer=saved["offer"] and Offer(*saved["offer"]),
            offered=tuple(Offer(*offer) for offer in saved["offered"]),
            untimed_plies=saved["untimed_plies"],
        )

    def _expect_play(self, now: float) -> None:
        if (latest := self.at(now)).finished:
            raise Refusal("game_over", f"the game is over: {latest.result}, by {latest.reason}")

    def _propose(self, offer: Offer) -> Self:
        if offer == self.offer:
            return self
        if offer.kind in ("rematch", SWAP) and not self.finished:
            raise Refusal("bad_offer", "finish this game before offering a rematch")
        if offer.kind == "takeback" and self._plies_back(offer.side) > len(self.moves):
            raise Refusal("bad_offer", f"{offer.side} has no move to take back")
        if self.offer is not None and self.offer.side != offer.side:
            raise Refusal("bad_offer", f"answer the offer of a {self.offer.kind} first")
        if offer in self.offered:
            raise Refusal("bad_offer", f"you have already offered a {offer.kind} in this position")
        return replace(self, offer=offer, offered=(*self.offered, offer))

    def _agree(self, kind: str, asker: str, now: float) -> Self:
        if kind == "draw":
            return self._end(DRAW, "agreement", now)
        if kind in ("rematch", SWAP):
            rematch = self.of(Game(self.game.start), self.clock.control if self.clock else None)
            return replace(rematch, swapped=kind == SWAP)
        plies = self._plies_back(asker)
        clock = self.clock and self.clock.stop(self.turn, now)
        return self._continue(self.game.take_back(plies), self.moves[:-plies], clock, None, now)

    def _plies_back(self, side: str) -> int:
        return 2 if side == self.turn else 1

    def _continue(
        self,
        game: Game,
        moves: tuple[str, ...],
        clock: Clock | None,
        offer: Offer | None,
        now: float,
    ) -> Self:
        if clock is not None and not game.reason and len(moves) >= self.untimed_plies:
            clock = clock._replace(since=now)
        untimed = self.untimed_plies
        return type(self)(moves, game.result, game, game.reason, clock, offer, (), untimed)

    def _end(self, result: str, reason: str, now: float) -> Self:
        clock = self.clock and self.clock.stop(self.turn, now)
        return replace(self, result=result, reason=reason, clock=clock, offer=None, offered=())


@lru_cache(maxsize=16)  # a server saves after each move, and all of its games start alike
def _start_fen(start: Position) -> str:
    return start.fen
