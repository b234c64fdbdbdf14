"""The built-in computer or an outside program in one seat or both, reached through `Outside`."""

from dataclasses import dataclass, field
from typing import Any, Self

from engine import AutoResource, EngineError, Events, Outside, Time, Transient, World

from ..computer.process import LOADING, SearchProcess
from ..match import Match
from ..opponent import Answer, Program
from ..options import Options
from ..profile import state_without_defaults
from ..rules import Game, Move, Side
from .table import Play, Retry, Table, sentence

SHORTEST_TURN = 0.35  # seconds, so that the player's piece has landed before the computer's moves
MOVES_AHEAD = 25  # the computer spreads the time on its clock over this many


@dataclass
class Opponent(AutoResource):
    """The sides that the computer or a program plays, if any, and its condition."""

    command: str = ""
    sides: tuple[Side, ...] = ()
    fault: str = ""
    """Why it has stopped playing."""
    asked: int = 0
    """The number of the latest question. An answer to an earlier one comes too late."""
    level: int | None = None
    """The built-in computer's, or None for a program."""
    is_loading: bool = False
    """Whether the computer is to move but is not ready. Its clock stands still meanwhile."""
    _position: Game | None = field(default=None, repr=False)
    _asked_at: float = field(default=0, repr=False)

    def __state__(self) -> dict[str, Any]:
        return state_without_defaults(self, "level", "is_loading")

    def poll(self, match: Match, world: World) -> Move | None:
        """Return its move, once it is its turn and it has one."""
        game = match.game if match.turn in self.sides and not match.finished else None
        now, self.is_loading = world.resource(Time).elapsed, False
        if game != self._position:
            self.asked, self._asked_at = self.asked + 1, now
        self._position = game
        if self.level is None:
            return self._poll_program(game, world)
        seconds = _time_for_move(match, world.resource(Options).think)
        if game is None or now - self._asked_at < min(SHORTEST_TURN, seconds / 2):
            return None
        search, level = world.resource(SearchProcess), self.level
        reply = world.resource(Outside).fetch(
            "computer", lambda: search.ask("move", game, level, seconds)
        )
        self.is_loading = reply == LOADING
        return Move.from_iccs(reply[0]) if reply and reply != LOADING else None

    def _poll_program(self, game: Game | None, world: World) -> Move | None:
        program, found = world.resource(ProgramProcess), None
        answers = world.resource(Outside).fetch("opponent", lambda: program.ask(self.asked, game))
        for asked, move, fault in answers or ():
            self.fault = fault or self.fault
            if not fault and asked == self.asked:
                found = Move.from_iccs(move)
        return found


class ProgramProcess(AutoResource, Transient):
    """An outside program's process. A replay and `engine check` have none."""

    def __init__(self) -> None:
        self._program: Program | None = None
        self._pending: tuple[int, Game] | None = None

    @classmethod
    def create(cls, world: World) -> Self:
        """Make one that ends its program when the world closes."""
        process = cls()
        world.on_close(process.stop)
        return process

    def start(self, command: str, think: float) -> None:
        """Run a program in place of any other, which goes on if this one cannot start."""
        program = Program(command, think=think)
        self.stop()
        self._program = program

    def stop(self) -> None:
        """End the program."""
        if self._program is not None:
            self._program.close()
        self._program = self._pending = None

    def ask(self, number: int, game: Game | None) -> list[Answer] | None:
        """Ask for a move unless that is under way, and return the new answers or None."""
        if self._program is None:  # as after a snapshot from another run was restored
            return [Answer(0, fault="The opponent is not running.")]
        if game is not None and (number, game) != self._pending:
            self._pending = number, game
            self._program.ask(number, game)
        answers = self._program.poll()
        if any(answer.asked == number for answer in answers):
            self._pending = None
        return answers or None


def set_opponent(world: World, who: str | int | None, sides: tuple[Side, ...]) -> None:
    """Give these sides to a program's command, or to the computer at a level, or to nobody."""
    program, outside = world.resource(ProgramProcess), world.resource(Outside)
    if isinstance(who, str):
        outside.fetch("start", lambda: program.start(who, world.resource(Options).think))
        world.insert(Opponent(who, sides))
        return
    if who is not None:
        outside.fetch("start", world.resource(SearchProcess).start)
    outside.act(program.stop)
    world.insert(Opponent() if who is None else Opponent(sides=sides, level=who))


def play_opponent(
    opponent: Opponent,
    match: Match,
    table: Table,
    plays: Events[Play],
    retries: Events[Retry],
    world: World,
) -> None:
    """Ask the opponent when its turn comes, and play its answer in the tick that brings it."""
    if opponent.level:
        table.tags |= {side.title(): f"Computer, level {opponent.level}" for side in opponent.sides}
    try:
        if list(retries):
            set_opponent(world, opponent.level or opponent.command, opponent.sides)
        elif opponent.sides and not opponent.fault and (move := opponent.poll(match, world)):
            plays.send(Play(move, match.game.moves))
    except EngineError as error:
        opponent.fault = sentence(error)


def _time_for_move(match: Match, think: float) -> float:
    left: float = getattr(match.clock, match.turn) if match.clock else think * MOVES_AHEAD
    return min(think, left / MOVES_AHEAD)
