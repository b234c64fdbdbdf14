"""A match on this machine, judged by the same referee as on a server."""

from dataclasses import dataclass, field, replace

from engine import AutoResource, Events, Time, World
from plugins.net import Network, Refusal

from ..match import Match
from ..records import Record
from ..referee import XiangqiReferee
from ..rules import Side
from .archive import Archive
from .program import engage
from .table import AS_RECORDED, Mode, Notice, Play, Request, Table


@dataclass
class Judge(AutoResource):
    """Holds the referee of a local match. `Match` shows all that it knows."""

    _referee: XiangqiReferee = field(default_factory=XiangqiReferee)

    @property
    def referee(self) -> XiangqiReferee:
        """The match as it stands."""
        return self._referee

    def rule(self, referee: XiangqiReferee, match: Match, now: float) -> None:
        """Go on with this referee."""
        if referee is not self._referee:
            self._referee = referee
            match.follow(referee.view(now), referee.game)


def play_here(
    world: World, record: Record, side: str, clock: str | None, opponent: str | None = None
) -> None:
    """Go on from a record, with two players or against the program `opponent`."""
    referee = XiangqiReferee.of(record.game, clock)
    if not referee.finished and record.result != referee.result and opponent is None:
        referee = replace(referee, result=record.result, reason=AS_RECORDED)
    engage(world, opponent, tuple(each for each in Side if each != side))
    world.resource(Network).leave()
    table = world.resource(Table)
    table.seat(side, both=opponent is None)
    table.tags = dict(record.tags)
    world.resource(Judge).rule(referee, world.resource(Match), world.resource(Time).elapsed)
    world.insert(Archive(referee.game, referee.result))
    world.insert(Notice())
    world.insert(Mode.LOCAL)


def judge_requests(
    plays: Events[Play],
    requests: Events[Request],
    judge: Judge,
    match: Match,
    table: Table,
    notice: Notice,
    time: Time,
) -> None:
    """Let the time pass, and then carry out this tick's moves and requests, or say why not."""
    now = time.elapsed
    referee = judge.referee.at(now)
    try:
        for play in plays:
            if referee.game.moves[: len(play.after)] == play.after:
                referee = _reopened(referee, len(play.after)).play(str(play.move), now)
        for request in requests:
            referee = _answered(referee, request, table, notice, now)
    except Refusal as refusal:
        notice.show(refusal)
    judge.rule(referee, match, now)


def _reopened(referee: XiangqiReferee, ply: int) -> XiangqiReferee:
    """Return the match to be played on from `ply`. Going back into a game sets its clocks anew."""
    later = len(referee.moves) - ply
    if not later and referee.reason != AS_RECORDED:
        return referee
    control = referee.clock.control if referee.clock else None
    return XiangqiReferee.of(referee.game.take_back(later), control)


def _answered(
    referee: XiangqiReferee, request: Request, table: Table, notice: Notice, now: float
) -> XiangqiReferee:
    """At one board only a draw waits for an answer, and a program never agrees to one."""
    referee, other = referee.act(request.side, request.message, now), request.side.other
    if request.verb != "offer" or (request.what == "draw" and other in table.sides):
        return referee
    if request.what == "draw":
        notice.show("the program declines the draw")
    if request.what == "rematch":
        table.tags = {}
    verb = "decline" if request.what == "draw" else "accept"
    return referee.act(other, Request(other, verb, request.what).message, now)
