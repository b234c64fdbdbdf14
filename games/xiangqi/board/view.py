"""Which position the board shows: the latest, an earlier one, or one in a variation."""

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
    """How many moves are shown. None is all of the match's, as they come."""
    mover: Side | None = None
    """The side whose pieces can be picked up now."""
    selected: int | None = None
    _variation: Game | None = field(default=None, repr=False)
    _match: Game | None = field(default=None, repr=False)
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

    @property
    def in_variation(self) -> bool:
        """Whether a variation is shown in place of the match's moves."""
        return self._variation is not None

    def line(self, match: Match) -> Game:
        """Return the moves that the player is stepping through."""
        return self._variation or match.game

    def step_to(self, ply: int, match: Match) -> None:
        """Show the position after this many moves, or the nearest that there is."""
        last = len(self.line(match).moves)
        self.ply = min(max(ply, 0), last)
        if self.ply == last and not self.in_variation:
            self.ply = None

    def show_line(self, line: Game, ply: int, match: Match) -> None:
        """Step through another line from now on, which may be the match's own."""
        self._variation = None if line == match.game else line
        self.step_to(ply, match)

    def update(self, match: Match, is_spectator: bool, unconfirmed: str | None) -> bool:
        """Work out the position, with any move not yet confirmed. Tell if it is one move on."""
        if self.ply is not None and self._match not in (None, match.game):
            # A player must see a new move at once. A spectator may go on studying the same game.
            is_studying = is_spectator and self.game.moves == match.game.moves[: self.ply]
            self.show_line(match.game, self.ply if is_studying else len(match.moves), match)
        self._match, source = match.game, (self.line(match), self.ply, unconfirmed)
        if source == self._source:
            return False
        game = _game_to_show(*source)
        has_advanced = self._source is not None and game.positions[:-1] == self.game.positions
        self._source, self._game, self._codes = source, game, codes_by_point(game)
        return has_advanced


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
    if board.update(match, not table.sides, unconfirmed_move(network, match)):
        before, after = board.game.positions[-2:]
        is_capture = before.side_at(board.game.moves[-1].target) is not None
        advances.send(Advanced(is_capture, after.in_check))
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
