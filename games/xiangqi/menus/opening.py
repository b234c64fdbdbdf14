"""Opening the dialogs."""

from pathlib import PurePath

from engine import Events, Outside, World
from plugins.saves import SaveProblem
from plugins.ui import Clicked, Menu, browse_files

from ..board.mouse import Branch
from ..look import Look
from ..match import Match
from ..options import Options
from ..panel.style import SHEET
from ..play.files import suggest_name
from ..play.table import Notice, Play, Request, Table
from ..profile import Profile
from . import dialogs
from .dialogs import Entries, OnConsent, show

FORMS = {
    "host": dialogs.host_form,
    "join": dialogs.join_form,
    "computer": dialogs.computer_form,
    "program": dialogs.program_form,
    "open": dialogs.open_form,
}
SUFFIXES = [".pgn", ".xqf", ".wxf", ".ubb", ".txt", ".htm", ".html", ".fen"]


def open_first_menu(
    options: Options, entries: Entries, profile: Profile | None, world: World
) -> None:
    """Open the main menu, unless the flags have begun a match."""
    entries.side, entries.clock = options.side or entries.side, options.clock or entries.clock
    entries.address = options.join or entries.address
    entries.port = entries.port if options.host is None else str(options.host)
    if options.host is not None or options.join is not None:
        entries.side = options.side  # so that the menu leads back to this seat
    elif not options.plays_here:
        show(world, "main", dialogs.main_menu(entries, profile, is_playing=False))


def open_dialogs(
    clicks: Events[Clicked],
    branches: Events[Branch],
    problems: Events[SaveProblem],
    entries: Entries,
    profile: Profile | None,
    match: Match,
    table: Table,
    world: World,
) -> None:
    """Open the dialog that a button or a move calls for."""
    for name in (click.name for click in clicks):
        if name in FORMS:
            show(world, name, FORMS[name](entries, profile))
        elif name == "browse":
            folder = str(PurePath(entries.record).parent)
            browse_files(
                world,
                "Open a record",
                folder,
                suffixes=SUFFIXES,
                x=SHEET.centerx,
                width=SHEET.width,
            )
        elif name == "menu":
            show(world, "main", dialogs.main_menu(entries, profile, is_playing=True))
        elif name == "look":
            show(world, name, dialogs.look_form(world.resource(Look), entries))
        elif name == "save":
            show(world, name, dialogs.save_form(suggest_name(world.resource(Outside))))
        elif name == "resign":
            side = table.acting_side(match)
            words = f"{side.title()} gives up, and {side.other.title()} wins the game."
            _ask(world, dialogs.question("Resign?", words, "Resign"), Request(side, "resign"))
    for branch in branches:
        later = len(match.moves) - len(branch.play.after)
        lost = "the move that follows" if later == 1 else f"the {later} moves that follow"
        if match.game.moves[: len(branch.play.after)] != branch.play.after:
            lost = "the main line with this variation"
        words = f"This move replaces {lost}. No saved file is changed."
        _ask(world, dialogs.question("Play on from here?", words, "Play on"), branch.play)
    for problem in problems:
        world.resource(Notice).show(problem.message)


def _ask(world: World, menu: Menu, event: Play | Request) -> None:
    world.add(show(world, "question", menu), OnConsent(event))
