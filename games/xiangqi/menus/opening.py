"""Opening the dialogs."""

from engine import Events, Outside, World
from plugins.saves import SaveProblem
from plugins.ui import Clicked, Menu

from ..board.pointing import Branch
from ..look import Look
from ..match import Match
from ..options import Options
from ..play.files import suggest_name
from ..play.table import Notice, Play, Request, Table
from . import dialogs
from .dialogs import Entries, OnConsent, show

FORMS = {
    "host": dialogs.host_form,
    "join": dialogs.join_form,
    "program": dialogs.program_form,
    "open": dialogs.open_form,
}


def greet(options: Options, entries: Entries, world: World) -> None:
    """Open the main menu, unless the flags have begun a match."""
    entries.side, entries.clock = options.side or entries.side, options.clock or entries.clock
    entries.address = options.join or entries.address
    entries.port = entries.port if options.host is None else str(options.host)
    if options.host is not None or options.join is not None:
        entries.side = options.side  # so that the menu leads back to this seat
    elif not options.plays_here:
        show(world, "main", dialogs.main_menu(entries, is_playing=False))


def open_dialogs(
    clicks: Events[Clicked],
    branches: Events[Branch],
    problems: Events[SaveProblem],
    entries: Entries,
    match: Match,
    table: Table,
    world: World,
) -> None:
    """Open the dialog that a button or a move calls for."""
    for name in (click.name for click in clicks):
        if name in FORMS:
            show(world, name, FORMS[name](entries))
        elif name == "menu":
            show(world, "main", dialogs.main_menu(entries, is_playing=True))
        elif name == "look":
            show(world, name, dialogs.look_form(world.resource(Look), entries))
        elif name == "save":
            show(world, name, dialogs.save_form(suggest_name(world.resource(Outside))))
        elif name == "resign":
            side = table.speaker(match)
            words = f"{side.title()} gives up, and {side.other.title()} wins the game."
            _ask(world, dialogs.question("Resign?", words, "Resign"), Request(side, "resign"))
    for branch in branches:
        later = len(match.moves) - len(branch.play.after)
        lost = "the move that follows" if later == 1 else f"the {later} moves that follow"
        words = f"This move replaces {lost}. No saved file is changed."
        _ask(world, dialogs.question("Play on from here?", words, "Play on"), branch.play)
    for problem in problems:
        world.resource(Notice).show(problem.message)


def _ask(world: World, menu: Menu, event: Play | Request) -> None:
    world.add(show(world, "question", menu), OnConsent(event))
