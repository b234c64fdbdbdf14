"""A match on this machine, judged by the same referee as on a server."""

from dataclasses import dataclass, field, replace

from engine import AutoResource, Events, Time, World
from plugins.net import Network, Refusal

from ..match import Match
from ..records import Record
from ..referee import XiangqiReferee
from ..rules import Game, Side
from .archive import Archive
from .program import Opponent, set_opponent
from .table import AS_RECORDED, Annotations, Mode, Notice, Play, Request, Table


@dataclass
class Judge(AutoResource):
    """Holds the referee of a local match. `Match` shows all that it knows."""

    _referee: XiangqiReferee = field(default_factory=XiangqiReferee)

    @property
    def referee(self) -> XiangqiReferee:
        """The match as it stands."""
        return self._referee

    def update(self, referee: XiangqiReferee, match: Match, now: float) -> None:
        """Replace the referee, and bring the `Match` up to date."""
        if referee is not self._referee:
            self._referee = referee
            match.follow(referee.view(now), referee.game)


def play_here(
    world: World, record: Record, side: str, clock: str | None, opponent: str | int | None = None
) -> None:
    """Go on from a record. `opponent` is a program's command, the computer's level, or None."""
    referee = XiangqiReferee.of(record.game, clock)
    if not referee.finished and record.result != referee.result and opponent is None:
        referee = replace(referee, result=record.result, reason=AS_RECORDED)
    set_opponent(world, opponent, tuple(each for each in Side if each != side))
    world.resource(Network).leave()
    table = world.resource(Table)
    table.seat(side, both=opponent is None)
    table.tags = dict(record.tags)
    world.resource(Judge).update(referee, world.resource(Match), world.resource(Time).elapsed)
    tree = record.tree
    has_variations = len(tree.branches) > len(record.game.moves) + 1
    is_annotated = has_variations or tree.comments or tree.marks
    world.insert(Annotations(tree, has_variations) if is_annotated else Annotations())
    world.insert(Archive(referee.game, referee.result))
    world.insert(Notice())
    world.insert(Mode.LOCAL)


def judge_requests(
    plays: Events[Play],
    requests: Events[Request],
    judge: Judge,
    match: Match,
    opponent: Opponent,
    annotations: Annotations,
    time: Time,
    world: World,
) -> None:
    """Advance the clock, and then apply this tick's moves and requests, or say why not."""
    now = time.elapsed
    referee = judge.referee
    if opponent.is_loading and (clock := referee.clock) and clock.since is not None:
        referee = replace(referee, clock=clock._replace(since=clock.since + time.dt))
    referee = referee.at(now)
    try:
        for play in plays:
            if referee.game.moves[: len(play.after)] == play.after:
                referee = _reopened(referee, len(play.after)).play(str(play.move), now)
            elif len(annotations.tree.path(play.after)) > len(play.after):
                variation = Game(referee.game.start, play.after)
                referee = _restarted(referee, variation).play(str(play.move), now)
        for request in requests:
            referee = _answered(referee, request, world, now)
    except Refusal as refusal:
        world.resource(Notice).show(refusal)
    judge.update(referee, match, now)


def _reopened(referee: XiangqiReferee, ply: int) -> XiangqiReferee:
    """Return the match to be played on from `ply`. Going back into a game resets its clocks."""
    later = len(referee.moves) - ply
    if not later and referee.reason != AS_RECORDED:
        return referee
    return _restarted(referee, referee.game.take_back(later))


def _restarted(referee: XiangqiReferee, game: Game) -> XiangqiReferee:
    return XiangqiReferee.of(game, referee.clock.control if referee.clock else None)


def _answered(
    referee: XiangqiReferee, request: Request, world: World, now: float
) -> XiangqiReferee:
    """At one board only a draw waits for an answer, and a program never agrees to one."""
    table, opponent = world.resource(Table), world.resource(Opponent)
    referee, other = referee.act(request.side, request.message, now), request.side.other
    if request.verb != "offer" or (request.what == "draw" and other in table.sides):
        return referee
    if request.what == "draw":
        who = "computer" if opponent.level else "program"
        world.resource(Notice).show(f"the {who} declines the draw")
    if request.what == "rematch":
        table.tags = {}
        world.insert(Annotations())
    if request.swap:
        table.seat(other)
        opponent.sides = (request.side,)
    verb = "decline" if request.what == "draw" else "accept"
    return referee.act(other, Request(other, verb, request.what).message, now)
