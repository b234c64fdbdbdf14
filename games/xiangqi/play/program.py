"""An outside program in one seat or both. It is reached only through `Outside`."""

from dataclasses import dataclass, field
from typing import Self

from engine import AutoResource, EngineError, Events, Outside, Transient, World

from ..match import Match
from ..opponent import Answer, Program
from ..options import Options
from ..rules import Game, Move, Side
from .table import Play, Retry, sentence


@dataclass
class Opponent(AutoResource):
    """The sides that a program plays, if any, and how it is doing."""

    command: str = ""
    sides: tuple[Side, ...] = ()
    fault: str = ""
    """Why it has stopped playing."""
    asked: int = 0
    """The number of the latest question. An answer to an earlier one comes too late."""
    _about: Game | None = field(default=None, repr=False)


class Runner(AutoResource, Transient):
    """The program's process. A replay and `engine check` have none."""

    def __init__(self) -> None:
        self._program: Program | None = None

    @classmethod
    def create(cls, world: World) -> Self:
        """Make one that ends its program when the world closes."""
        runner = cls()
        world.on_close(runner.stop)
        return runner

    def start(self, command: str, think: float) -> None:
        """Run a program in place of any other, which goes on if this one cannot start."""
        program = Program(command, think=think)
        self.stop()
        self._program = program

    def stop(self) -> None:
        """End the program."""
        if self._program is not None:
            self._program.close()
        self._program = None

    def ask(self, number: int, game: Game) -> None:
        """Ask for a move."""
        if self._program is not None:
            self._program.ask(number, game)

    def answers(self) -> list[Answer] | None:
        """Return the new answers, or None, which a replay need not store."""
        return (self._program.poll() or None) if self._program else None


def engage(world: World, command: str | None, sides: tuple[Side, ...]) -> None:
    """Have `command` play these sides from now on, or with None no program at all."""
    runner, outside = world.resource(Runner), world.resource(Outside)
    if command is None:
        outside.act(runner.stop)
        world.insert(Opponent())
    else:
        outside.fetch("start", lambda: runner.start(command, world.resource(Options).think))
        world.insert(Opponent(command, sides))


def consult_program(
    opponent: Opponent,
    match: Match,
    runner: Runner,
    outside: Outside,
    plays: Events[Play],
    retries: Events[Retry],
    world: World,
) -> None:
    """Ask the program when its turn comes, and play its answer in the tick that brings it."""
    if list(retries):
        try:
            engage(world, opponent.command, opponent.sides)
        except EngineError as error:
            opponent.fault = sentence(error)
        return
    if not opponent.sides or opponent.fault:
        return
    due = match.game if match.turn in opponent.sides and not match.finished else None
    if due is not opponent._about:
        opponent._about, opponent.asked = due, opponent.asked + 1
        if due is not None:
            outside.act(lambda: runner.ask(opponent.asked, due))
    for asked, move, fault in outside.fetch("opponent", runner.answers) or ():
        if fault:
            opponent.fault = fault
        elif asked == opponent.asked:
            plays.send(Play(Move.from_iccs(move), match.game.moves))
