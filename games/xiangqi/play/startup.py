"""Starting the match that the flags ask for."""

import re

from engine import EngineError, Outside, World

from ..match import Match
from ..notation import read_move
from ..options import Options
from ..records import Record
from ..referee import XiangqiReferee
from ..rules import OPENING, Game, Position
from .files import open_record
from .local import play_here
from .online import Room, play_online


def start_from_flags(options: Options, match: Match, outside: Outside, world: World) -> None:
    """Join, host or play here. With no flag for that, the opening waits behind the menu."""
    side, clock = options.side or "red", options.clock
    opponent = options.computer or options.opponent
    match.follow(XiangqiReferee.of(Game(), clock).view(0))
    if options.join is not None:
        play_online(world, Room(options.side, clock, url=options.join))
    elif options.host is not None:
        play_online(world, Room(side, clock, port=options.host, bind=options.bind))
    elif options.open is not None:
        record = open_record(outside, options.open, options.game)
        play_here(world, record, side, clock, opponent)
    elif options.plays_here:
        play_here(world, Record(_game_of(options)), side, clock, opponent)


def _game_of(options: Options) -> Game:
    start = position = OPENING if options.fen is None else Position.from_fen(options.fen)
    moves = []
    for number, text in enumerate(re.findall(r"[^\s,]+", options.moves or ""), start=1):
        try:
            moves.append(read_move(position, text))
        except EngineError as error:
            raise EngineError(f"--moves, move {number}: {error}") from None
        position = position.play(moves[-1])
    return Game(start, moves)
