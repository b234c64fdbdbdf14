"""Chat in a room, between the move list and the tools."""

from dataclasses import dataclass, field

from pygame import Rect

from engine import App, Enter, Events, Query, Stage, World
from plugins.net import MAX_CHAT, Network, Said
from plugins.render import Fonts, Pen
from plugins.timers import During
from plugins.ui import Menu, Submitted, TextField

from .panel.style import CHAT_TOP, EXTRA_TOP, FAINT, GAP, PLAIN, SHEET, TOOLS_TOP, toolbar
from .panel.text import TextScroll, draw_card, draw_paragraph
from .play.table import Attention, Mode, Table

KEPT_LINES = 16


@dataclass
class Chat:
    """The latest lines that were said in the room at `address`."""

    address: str = ""
    lines: list[str] = field(default_factory=list)


@dataclass
class ChatField:
    """Marks the menu in which the player types."""


def plugin(app: App) -> None:
    """Show the chat whenever the server has one."""
    app.insert(Chat())
    app.add(Enter(Attention.BOARD), spawn_field)
    app.add(Stage.UPDATE, exchange_lines)
    app.add(Stage.DRAW, draw_chat, when=Attention.BOARD)


def spawn_field(world: World) -> None:
    """Make the text field, which is hidden until there is somebody to talk to."""
    entry = TextField("", name="chat", hint="Say something", limit=MAX_CHAT, visible=False)
    world.spawn(toolbar(EXTRA_TOP, entry), ChatField(), During(Attention.BOARD))


def exchange_lines(
    chat: Chat,
    said: Events[Said],
    submissions: Events[Submitted],
    fields: Query[Menu, ChatField],
    network: Network,
    table: Table,
    mode: Mode,
) -> None:
    """Keep what is said, and send what the player has typed."""
    if chat.address != network.address:
        chat.address, chat.lines = network.address, []
    chat.lines += [f"{line.name or line.side.title()}: {line.text}" for line in said]
    del chat.lines[:-KEPT_LINES]
    typed = [each.value.strip() for each in submissions if each.name == "chat"]
    for menu, _ in fields:
        menu["chat"].visible = mode is Mode.ONLINE and network.can_chat and bool(table.sides)
        for text in filter(None, typed):
            network.say(text)
            menu["chat"].value = ""


def draw_chat(
    chat: Chat,
    network: Network,
    table: Table,
    mode: Mode,
    scroll: TextScroll,
    pen: Pen,
    fonts: Fonts,
) -> None:
    """Draw the lines, with the latest in view."""
    if mode is Mode.ONLINE and network.can_chat:
        bottom = (EXTRA_TOP if table.sides else TOOLS_TOP) - GAP
        box = Rect(SHEET.x, CHAT_TOP, SHEET.width, bottom - CHAT_TOP)
        text, color = ("\n".join(chat.lines), PLAIN) if chat.lines else ("No messages yet", FAINT)
        draw_card(pen, box)
        draw_paragraph(pen, fonts, scroll, "chat", text, box.inflate(-32, -8), color, at_end=True)
