"""Which position the board shows: the latest, an earlier one, or one a move ahead of the server."""

from dataclasses import dataclass, field

from engine import AutoResource, Events
from plugins.net import Network, Status

from ..match import Match
from ..pieces import codes_by_point
from ..play.online import unconfirmed_move
from ..play.table import AS_RECORDED, Mode, Table
from ..rules import Game, Side


@dataclass
class Board(AutoResource):
    """What is on the board, and which piece the player has chosen."""

    ply: int | None = None
    """How many of the match's moves are shown. None is all, as they come."""
    mover: Side | None = None
    """The side whose pieces can be picked up now."""
    selected: int | None = None
    _source: tuple[Game, int | None, str | None] | None = field(default=None, repr=False)
    _game: Game = field(default_factory=Game, repr=False)
    _codes: dict[int, int] = field(default_factory=dict, repr=False)

    @property
    def game(self) -> Game:
        """The game up to the position that is shown."""
        return self._game

    @property
    def codes(self) -> dict[int, int]:
        """The code of the piece on each occupied point."""
        return self._codes

    def step_to(self, ply: int, match: Match) -> None:
        """Show the position after this many moves, or the nearest that there is."""
        self.ply = max(ply, 0) if max(ply, 0) < len(match.moves) else None


@dataclass(frozen=True)
class Advanced:
    """Event: the board shows one move more than it did."""

    is_capture: bool
    is_check: bool


def follow_match(
    board: Board,
    match: Match,
    table: Table,
    mode: Mode,
    network: Network,
    advances: Events[Advanced],
) -> None:
    """Work out the position to show, and who may move in it."""
    if board.ply is not None and board._source and board._source[0] != match.game:
        # A player must see a new move at once. A spectator may go on studying the same game.
        is_studying = not table.sides and board.game.moves == match.game.moves[: board.ply]
        board.step_to(board.ply if is_studying else len(match.moves), match)
    source = match.game, board.ply, unconfirmed_move(network, match)
    if source != board._source:
        before, game = board.game, _game_to_show(*source)
        if board._source and game.positions[:-1] == before.positions:
            is_capture = before.position.side_at(game.moves[-1].target) is not None
            advances.send(Advanced(is_capture, game.position.in_check))
        board._source, board._game, board._codes = source, game, codes_by_point(game)
    turn = board.game.position.turn
    board.mover = turn if turn in table.sides and _is_open(board, match, mode, network) else None
    if board.selected is not None and board.game.position.side_at(board.selected) != board.mover:
        board.selected = None
    if board.mover is None:
        board.selected = None


def _game_to_show(game: Game, ply: int | None, unconfirmed: str | None) -> Game:
    if ply is not None:
        return game.take_back(len(game.moves) - ply)
    return Game(game.start, [*game.moves, unconfirmed]) if unconfirmed else game


def _is_open(board: Board, match: Match, mode: Mode, network: Network) -> bool:
    if mode is Mode.LOCAL:
        goes_on = board.ply is not None or match.reason in (None, AS_RECORDED)
        return goes_on and not board.game.reason
    is_seated = bool(network.state) and network.status in (Status.ONLINE, Status.RECONNECTING)
    return is_seated and board.ply is None and not match.finished
