"""Carrying out the dialogs."""

from engine import EngineError, Entity, Events, Outside, Query, World
from plugins.ui import Changed, Clicked, FileChosen, Menu, Submitted

from ..board.background import BoardImages
from ..board.view import Board
from ..look import SURFACES, Look
from ..options import Options
from ..play.archive import Archived
from ..play.files import open_record, save_match
from ..play.local import play_here
from ..play.online import Room, play_online
from ..play.table import Mode, Notice
from ..profile import Profile
from ..records import Record
from ..rules import Game
from . import dialogs
from .dialogs import (
    CHOICES,
    NO_CLOCK,
    OWN_IMAGE,
    Dialog,
    Entries,
    OnConsent,
    close,
    show,
    show_problem,
)


def apply_choices(
    changes: Events[Changed], entries: Entries, look: Look, profile: Profile | None
) -> None:
    """Store each choice and typed value as soon as it changes."""
    for change in changes:
        value = CHOICES[change.name][change.value] if change.name in CHOICES else change.value
        if change.name == "background":
            look.background = look.background if value == OWN_IMAGE else value.lower()
        elif change.name == "name" and profile:
            profile.name = value
        elif change.name == "level" and profile:
            profile.level = int(value.split()[0])
        elif hasattr(look, change.name):
            setattr(look, change.name, value)
        elif hasattr(entries, change.name):
            setattr(entries, change.name, value)


def recall_last_game(archived: Events[Archived], entries: Entries) -> None:
    """Fill in the latest autosaved game as the record to open."""
    for copy in archived:
        entries.record = copy.path


def answer_dialogs(
    clicks: Events[Clicked],
    submissions: Events[Submitted],
    changes: Events[Changed],
    files: Events[FileChosen],
    open_ones: Query[Entity, Dialog, Menu],
    profile: Profile | None,
    world: World,
) -> None:
    """Carry out a dialog that is confirmed. If that fails, it stays open and says why."""
    pressed = {click.name for click in clicks}
    submitted = [each.name for each in submissions if world.has(each.menu, Dialog)]
    chosen = [file.path for file in files]
    is_confirmed = bool(submitted or chosen or pressed & {"ok", "here"})
    changed = {change.name: change.value for change in changes}
    wants_image = changed.get("background") == OWN_IMAGE
    for entity, dialog, menu in open_ones:
        if "background" in changed:
            menu["problem"].visible = False
        if chosen:
            menu["record"].value = world.resource(Entries).record = chosen[0]
        try:
            if "cancel" in pressed and world.resource(Mode) is Mode.IDLE:
                show(
                    world,
                    "main",
                    dialogs.main_menu(world.resource(Entries), profile, is_playing=False),
                )
            elif "cancel" in pressed:
                close(world)
            elif dialog.name == "look" and (is_confirmed or wants_image):
                _use_image(world, menu)
            elif is_confirmed:
                _carry_out(world, entity, dialog.name, menu)
                close(world)
        except EngineError as error:
            show_problem(menu, error)
            menu.focus = submitted[0] if submitted else menu.focus


def _carry_out(world: World, entity: Entity, name: str, menu: Menu) -> None:
    entries, outside = world.resource(Entries), world.resource(Outside)
    side, clock = entries.side or "red", None if entries.clock == NO_CLOCK else entries.clock
    match name:
        case "main":
            play_here(world, Record(Game()), side, clock)
        case "host":
            port, bind = _number(menu, "port"), world.resource(Options).bind
            play_online(world, Room(side, clock, port=port, bind=bind))
        case "join":
            play_online(world, Room(entries.side, clock, url=_text(menu, "address")))
        case "computer":
            game = world.resource(Board).game if menu["from"].index else Game()
            play_here(world, Record(game), side, clock, menu["level"].index + 1)
        case "program":
            play_here(world, Record(Game()), side, clock, _text(menu, "command"))
        case "open":
            record = open_record(outside, _path(menu, "record"), _number(menu, "number"))
            play_here(world, record, side, None)
        case "save":
            if path := save_match(world, _path(menu, "file")):
                world.resource(Notice).show(f"saved as {path}")
        case "question":
            world.send(world.get(entity, OnConsent).event)


def _use_image(world: World, menu: Menu) -> None:
    path, outside = _path(menu, "image"), world.resource(Outside)
    world.resource(Look).background = world.resource(BoardImages).prepare(path, outside)
    menu["background"].index, menu["problem"].visible = len(SURFACES), False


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
