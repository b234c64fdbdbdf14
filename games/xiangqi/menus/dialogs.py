"""The widgets of each dialog. A `profile` of None leaves out what only a player has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from engine import AutoResource, EngineError, Entity, Quit, World
from plugins.net import DEFAULT_PORT, MAX_NAME
from plugins.ui import Button, Choice, Label, Menu, Row, TextField, Title

from ..computer.levels import LEVELS
from ..look import SURFACES, Look
from ..panel.style import ALARM, FAINT, SHEET
from ..play.table import Attention, Play, Request, sentence
from ..profile import Profile

NO_CLOCK = "None"
CLOCKS = (NO_CLOCK, "3+2", "5+3", "10+5", "15+10", "30+20", "60+30")
OWN_IMAGE = "Your image"
PATH_LIMIT = 1000

CHOICES: dict[str, dict[str, Any]] = {  # by the field that each one sets
    "side": {"Either": None, "Red": "red", "Black": "black", "Watch": "watch"},
    "pieces": {"Chinese": "chinese", "Latin": "latin"},
    "notation": {"Chinese": "chinese", "WXF": "wxf"},
    "sound": {"On": True, "Off": False},
}


@dataclass
class Entries(AutoResource):
    """What the player last chose and typed. It is saved, so a restart can rejoin the same seat."""

    side: Literal["red", "black", "watch"] | None = None
    clock: str = NO_CLOCK
    port: str = str(DEFAULT_PORT)
    address: str = ""
    command: str = "fairy-stockfish"
    record: str = ""
    image: str = ""


@dataclass
class Dialog:
    """Marks the menu that is open, and says which it is."""

    name: str


@dataclass
class OnConsent:
    """The event that a question's dialog sends if the player agrees."""

    event: Play | Request


def show(world: World, name: str, menu: Menu) -> Entity:
    """Open a dialog in place of any other. It leaves the board and the clocks in view."""
    close(world)
    world.insert(Attention.DIALOG)
    menu.x, menu.width = SHEET.centerx, SHEET.width
    return world.spawn(Dialog(name), menu)


def close(world: World) -> None:
    """Close the dialog."""
    world.insert(Attention.BOARD)
    for entity, _ in world.query(Entity, Dialog):
        world.despawn(entity)


def show_problem(menu: Menu, error: EngineError) -> None:
    """Say in a dialog why it could not be carried out."""
    menu["problem"].text, menu["problem"].visible = sentence(error), True


def problem_label(size: int = 15, lines: int = 4) -> Label:
    """Return the label that `show_problem` fills."""
    return Label("", name="problem", size=size, color=ALARM, lines=lines, visible=False)


def cancel_button(text: str = "Cancel", *, visible: bool = True) -> Button:
    """Return the button that closes a dialog."""
    return Button(text, name="cancel", keys=("escape", "pad_b"), visible=visible)


def main_menu(entries: Entries, profile: Profile | None, *, is_playing: bool) -> Menu:
    """Return the ways to begin a match."""
    clocks = list(dict.fromkeys([*CLOCKS, entries.clock]))
    program, record = Button("Play a program", name="program"), Button("Open a record", name="open")
    online = Row(Button("Host a game", name="host"), Button("Join a game", name="join"))
    ways: list[Button | Row] = [Button("Play here", name="here"), online, program, record]
    if profile:
        computer, editor = (
            Button("Play the computer", name="computer"),
            Button("Edit position", name="editor"),
        )
        ways = [
            computer,
            Row(Button("Two players", name="here"), program),
            online,
            Row(record, editor),
        ]
    return Menu(
        Title("象棋  Xiangqi", size=42),
        cancel_button("Back to the game", visible=is_playing),
        _side(entries),
        Choice("Clock", clocks, clocks.index(entries.clock), name="clock"),
        *ways,
        problem_label(),
        Row(Button("Look", name="look"), Button("Quit", Quit(), name="quit")),
        focus="cancel" if is_playing else "here",
    )


def host_form(entries: Entries, profile: Profile | None) -> Menu:
    """Return the form that starts a server."""
    port = TextField("Port", entries.port, name="port", limit=5)
    words = "The address to give a friend will be beside the board. An unfinished game goes on."
    return _form("Host a game", words, "Host", port, *_name(profile), _side(entries))


def join_form(entries: Entries, profile: Profile | None) -> Menu:
    """Return the form that joins a room."""
    address = TextField("Address", entries.address, name="address", hint="ws://HOST:PORT/ROOM")
    words = "Either side means the one that you had before, or else the one that is free."
    return _form(
        "Join a game",
        words,
        "Join",
        address,
        *_name(profile),
        _choice("Side", "side", entries.side),
    )


def computer_form(entries: Entries, profile: Profile | None) -> Menu:
    """Return the form that starts a game against the computer."""
    chosen = profile.level if profile else 1
    levels = [f"{number}  {level.name}" for number, level in LEVELS.items()]
    level = Choice("Level", levels, chosen - 1, name="level")
    start = Choice("From", ["The opening", "This position"], name="from")
    words = "Level 1 makes a beginner's mistakes. Level 5 looks as far ahead as it can."
    form = _form("Play the computer", words, "Play", level, _side(entries), start)
    form.focus = "ok"
    return form


def program_form(entries: Entries, _: Profile | None) -> Menu:
    """Return the form that starts an opponent."""
    command = TextField("Command", entries.command, name="command", limit=PATH_LIMIT)
    words = "Any xiangqi program on this machine that speaks UCI or UCCI."
    return _form("Play a program", words, "Play", command, _side(entries))


def open_form(entries: Entries, profile: Profile | None) -> Menu:
    """Return the form that opens a record."""
    record = TextField("File", entries.record, name="record", limit=PATH_LIMIT)
    number = TextField("Which game in it", "1", name="number", limit=6)
    words = "PGN or text with Chinese, WXF or ICCS moves. Each game that you play is kept too."
    if profile:
        words = "PGN, XQF, DhtmlXQ or WXF. Each game that you play is kept too."
        browse = Button("Browse...", name="browse")
        form = _form("Open a record", words, "Open", record, browse, number)
        form.focus = "record" if entries.record else "browse"
        return form
    return _form("Open a record", words, "Open", record, number)


def save_form(name: str) -> Menu:
    """Return the form that saves the match."""
    file = TextField("File", name, name="file", limit=PATH_LIMIT)
    words = "As PGN, in the folder that the game was started from unless you name another."
    return _form("Save the game", words, "Save", file)


def question(title: str, words: str, verb: str) -> Menu:
    """Return a dialog that asks before something is lost."""
    return Menu(
        Title(title, size=28),
        Label(words, size=16, lines=2),
        _buttons(verb),
        focus="cancel",
    )


def look_form(look: Look, entries: Entries) -> Menu:
    """Return the settings."""
    surfaces = [*map(str.title, SURFACES), OWN_IMAGE]
    index = SURFACES.index(look.background) if look.background in SURFACES else len(SURFACES)
    return Menu(
        Title("Look", size=28),
        Choice("Board", surfaces, index, name="background"),
        TextField(
            OWN_IMAGE, entries.image, name="image", hint="A file, then Enter", limit=PATH_LIMIT
        ),
        _choice("Pieces", "pieces", look.pieces),
        _choice("Moves", "notation", look.notation),
        _choice("Sound", "sound", look.sound),
        problem_label(size=14),
        cancel_button("Done"),
        y=SHEET.y + 40,
        anchor=(0.5, 0),  # so that the choices stay under the mouse when a problem shows
    )


def _form(title: str, words: str, verb: str, *controls: TextField | Choice | Button) -> Menu:
    return Menu(
        Title(title, size=28),
        Label(words, size=15, color=FAINT, lines=2),
        *controls,
        problem_label(),
        _buttons(verb),
    )


def _buttons(verb: str) -> Row:
    return Row(cancel_button(), Button(verb, name="ok"))


def _name(profile: Profile | None) -> list[TextField]:
    return [TextField("Your name", profile.name, name="name", limit=MAX_NAME)] if profile else []


def _side(entries: Entries) -> Choice:
    sides = [caption for caption, side in CHOICES["side"].items() if side]
    return Choice("Side", sides, sides.index((entries.side or "red").title()), name="side")


def _choice(caption: str, name: str, value: object) -> Choice:
    options: Mapping[str, Any] = CHOICES[name]
    return Choice(caption, list(options), list(options.values()).index(value), name=name)
