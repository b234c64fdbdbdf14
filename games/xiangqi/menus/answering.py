"""Opening the dialogs, and doing what they are told."""

from dataclasses import dataclass

from engine import EngineError, Entity, Events, Outside, Query, World
from plugins.saves import SaveProblem
from plugins.ui import Changed, Clicked, Menu, Submitted

from ..board.background import Backdrop
from ..board.pointing import Branch
from ..look import SURFACES, Look
from ..match import Match
from ..options import Options
from ..play.files import open_record, save_match, suggest_name
from ..play.local import play_here
from ..play.online import Room, play_online
from ..play.table import Mode, Notice, Play, Request, Table, sentence
from ..records import Record
from ..rules import Game
from . import dialogs
from .dialogs import CHOICES, NO_CLOCK, OWN_IMAGE, Dialog, Entries, close, show

FORMS = {
    "host": dialogs.host_form,
    "join": dialogs.join_form,
    "program": dialogs.program_form,
    "open": dialogs.open_form,
}


@dataclass
class OnConsent:
    """The event that a question's dialog sends if the player agrees."""

    event: Play | Request


def greet(options: Options, entries: Entries, world: World) -> None:
    """Open the main menu, unless the flags have begun a match."""
    entries.side, entries.clock = options.side or entries.side, options.clock or entries.clock
    if not options.plays_here and options.host is None and options.join is None:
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
        later = len(match.moves) - branch.play.ply
        lost = "the move that follows" if later == 1 else f"the {later} moves that follow"
        words = f"This move replaces {lost}. No saved file is changed."
        _ask(world, dialogs.question("Play on from here?", words, "Play on"), branch.play)
    for problem in problems:
        world.resource(Notice).show(problem.message)


def apply_choices(changes: Events[Changed], entries: Entries, look: Look) -> None:
    """Keep each choice and entry as it is made."""
    for change in changes:
        value = CHOICES[change.name][change.value] if change.name in CHOICES else change.value
        if change.name == "background":
            look.background = look.background if value == OWN_IMAGE else value.lower()
        elif hasattr(look, change.name):
            setattr(look, change.name, value)
        elif hasattr(entries, change.name):
            setattr(entries, change.name, value)


def answer_dialogs(
    clicks: Events[Clicked],
    submissions: Events[Submitted],
    changes: Events[Changed],
    open_ones: Query[Entity, Dialog, Menu],
    world: World,
) -> None:
    """Carry out a dialog that is confirmed. If that fails, it stays up and says why."""
    pressed = {click.name for click in clicks}
    is_confirmed = bool(list(submissions)) or bool(pressed & {"ok", "here"})
    wants_image = any((each.name, each.value) == ("background", OWN_IMAGE) for each in changes)
    for entity, dialog, menu in open_ones:
        try:
            if "cancel" in pressed and world.resource(Mode) is Mode.IDLE:
                show(world, "main", dialogs.main_menu(world.resource(Entries), is_playing=False))
            elif "cancel" in pressed:
                close(world)
            elif dialog.name == "look" and (is_confirmed or wants_image):
                _use_image(world, menu)
            elif is_confirmed:
                _carry_out(world, entity, dialog.name, menu)
                close(world)
        except EngineError as error:
            menu["problem"].text, menu["problem"].visible = sentence(error), True
            menu.focus = None


def _carry_out(world: World, entity: Entity, name: str, menu: Menu) -> None:
    entries, outside = world.resource(Entries), world.resource(Outside)
    side, clock = entries.side, None if entries.clock == NO_CLOCK else entries.clock
    match name:
        case "main":
            play_here(world, Record(Game()), side, clock)
        case "host":
            port, bind = _number(menu, "port"), world.resource(Options).bind
            play_online(world, Room(side, clock, port=port, bind=bind))
        case "join":
            play_online(world, Room(side, clock, url=_text(menu, "address")))
        case "program":
            play_here(world, Record(Game()), side, clock, _text(menu, "command"))
        case "open":
            record = open_record(outside, _path(menu, "record"), _number(menu, "number"))
            play_here(world, record, side, None)
        case "save":
            tags = world.resource(Table).tags
            if path := save_match(outside, world.resource(Match), tags, _path(menu, "file")):
                world.resource(Notice).show(f"saved as {path}")
        case "question":
            world.send(world.get(entity, OnConsent).event)


def _use_image(world: World, menu: Menu) -> None:
    path = _path(menu, "image")
    world.resource(Backdrop).prepare(path, world.resource(Outside))
    world.resource(Look).background = path
    menu["background"].index, menu["problem"].visible = len(SURFACES), False


def _ask(world: World, menu: Menu, event: Play | Request) -> None:
    world.add(show(world, "question", menu), OnConsent(event))


def _text(menu: Menu, name: str) -> str:
    if text := str(menu[name].value).strip():
        return text
    raise EngineError(f"fill in {menu[name].text!r} first")


def _path(menu: Menu, name: str) -> str:
    return _text(menu, name).strip("\"'")  # file managers copy a path with quotes


def _number(menu: Menu, name: str) -> int:
    if not (text := _text(menu, name)).isdecimal():
        raise EngineError(f"{menu[name].text} cannot be {text!r}; give a whole number")
    return int(text)
