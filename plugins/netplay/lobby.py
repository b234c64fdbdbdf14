"""Online play in a window: the address prompt, the waiting screen, and then driving the ticks."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

import pygame

from engine import EngineError, Input, Snapshot, printable
from engine.tools import Loop, Tool
from plugins.netplay.host import HostSession
from plugins.netplay.peer import Peer
from plugins.netplay.screens import Row, draw_notice, draw_screen

_MAX_ADDRESS = 200
_HINT = "gray60"
_DEPTH_FRAMES = 60


class Lobby(Tool):
    """Takes a `Loop` over, and makes its peer in the next frame.

    `connect` is given `address`. If that is None, the player is asked for one first. With
    `from_menu`, cancelling goes back to the game; otherwise it closes the window.
    """

    def __init__(
        self, loop: Loop, connect: Callable[[str], Peer], address: str | None, *, from_menu: bool
    ) -> None:
        self._loop, self._connect, self._from_menu = loop, connect, from_menu
        self._address, self._asking, self._may_ask = address or "", address is None, address is None
        self._peer: Peer | None = None
        self._before: Snapshot | None = None
        self._error = ""
        self._copied = self._cancelled = False
        self._depths: deque[int] = deque([0], maxlen=_DEPTH_FRAMES)
        loop.tools.insert(0, self)
        loop.driver, loop.frozen, loop.paused = self, True, False

    @property
    def input(self) -> Input:
        return self._peer.input if self._peer else self._loop.app.input

    @property
    def visible(self) -> bool:
        return not self._playing or bool(self._peer and self._peer.notice)

    def advance(self) -> None:
        if self._peer is not None and self._playing:
            session = self._peer.session
            self._peer.advance()
            self._depths.append(session.timeline.depth)
            self._loop.speed = session.time_sync.speed
            if session.finished:
                self._loop.running = False

    def update(self) -> None:
        if self._asking:
            self.input.local.text_read = True  # which keeps text input on
        elif not (self._playing or self._error or self._cancelled):
            try:
                self._wait()
            except EngineError as error:
                if not self._from_menu:
                    raise
                self._disconnect()
                text = printable(error)
                self._error, self._asking = f"{text[:1].upper()}{text[1:]}.", self._may_ask
        self._loop.frozen = not (self._playing or self._cancelled)

    def handle(self, event: pygame.Event) -> bool:
        if self._playing:
            return False
        key = event.key if event.type == pygame.KEYDOWN else None
        button = event.button if event.type == pygame.CONTROLLERBUTTONDOWN else None
        accept = key in (pygame.K_RETURN, pygame.K_KP_ENTER) or button == pygame.CONTROLLER_BUTTON_A
        if key == pygame.K_ESCAPE or button == pygame.CONTROLLER_BUTTON_B:
            self._cancel()
        elif self._asking and accept:
            self._asking, self._error = False, ""
        elif self._asking:
            self._edit_address(event)
        elif self._peer is not None and accept and self._can_start:
            self._peer.start()
        elif self._peer is not None and key is not None and _is_letter(event, "c"):
            pygame.scrap.put_text(self._peer.url)
            self._copied = True
        presses = pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN
        return event.type in (*presses, pygame.TEXTINPUT, pygame.MOUSEWHEEL)

    def draw(self, frame: pygame.Surface) -> None:
        world = self._loop.app.world
        if self._peer is not None and self._playing:
            draw_notice(frame, world, self._peer.notice)
        else:
            draw_screen(frame, world, self._rows())

    def status(self) -> list[str]:
        if self._peer is None:
            return []
        session, player = self._peer.session, self._peer.player
        ping = session.pings[player] if player else max(session.pings)
        return [
            f"Ping {ping} ms" if player is not None else "Watching",
            f"Rollback {max(self._depths)} ticks, delay {session.delay}",
            *([f"Repairs {len(session.repairs)}"] if session.repairs else []),
        ]

    @property
    def _playing(self) -> bool:
        return self._peer is not None and self._peer.session.started

    @property
    def _can_start(self) -> bool:
        session = self._peer and self._peer.session
        if not isinstance(session, HostSession) or session.expected is not None:
            return False
        return sum(seat is not None for seat in session.roster.seats) > 1

    def _wait(self) -> None:
        if self._peer is None:
            if self._from_menu:
                # The restore also ends any recording of the offline game, which cannot go on.
                self._before = self._loop.app.snapshot()
                self._loop.app.restore(self._before)
            self._peer = self._connect(self._address)
            self._peer.session.paced = True
        self._peer.advance()

    def _disconnect(self) -> None:
        if self._peer is not None:
            self._peer.close()
            self._peer = None
        if self._before is not None:
            self._loop.app.restore(self._before)
            feed = self._loop.app.input.feed
            for name in sorted(feed.merged.held):  # their releases went to the peer
                self._loop.app.input.release(name)

    def _cancel(self) -> None:
        self._disconnect()
        loop, self._cancelled = self._loop, True
        if self._from_menu:
            loop.tools = [tool for tool in loop.tools if tool is not self]
            loop.driver, loop.frozen = None, False
        else:
            loop.running = False

    def _edit_address(self, event: pygame.Event) -> None:
        typed = event.text if event.type == pygame.TEXTINPUT else ""
        if event.type == pygame.KEYDOWN:
            if event.key == pygame.K_BACKSPACE:
                self._address = self._address[:-1]
            elif event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and _is_letter(event, "v"):
                self._address, typed = "", pygame.scrap.get_text().strip()
        self._address = (self._address + "".join(filter(str.isprintable, typed)))[:_MAX_ADDRESS]

    def _rows(self) -> list[Row]:
        leave = f"Esc: {'back' if self._from_menu else 'quit'}"
        problem = Row(self._error, 16, "salmon")
        if self._asking:
            return [
                *(
                    Row("Join a game", 30, "white"),
                    Row(""),
                    Row("The address on the host's screen:"),
                ),
                *(Row(f"{self._address}_", 22, "gold"), Row(""), problem, Row("")),
                Row(f"Enter: join     Ctrl+V: paste     {leave}", 14, _HINT),
            ]
        if self._peer is None:
            title = "Cannot play online" if self._error else "Connecting..."
            return [Row(title, 30, "white"), Row(""), problem, Row(""), Row(leave, 14, _HINT)]
        roster = self._peer.session.roster
        hints = ["Enter: start"] * self._can_start + [
            "Copied" if self._copied else "C: copy",
            leave,
        ]
        watching = f"{roster.spectators} watching" if roster.spectators > 0 else ""
        return [
            Row("Waiting for players" if roster.seats else "Connecting...", 30, "white"),
            *(Row(""), Row(self._peer.url, 22, "gold"), Row("")),
            *(self._seat_row(player, at) for player, at in enumerate(roster.seats)),
            *(Row(watching, 14), Row(self._peer.notice, 14, "salmon")),
            Row("     ".join(hints), 14, _HINT),
        ]

    def _seat_row(self, player: int, member: int | None) -> Row:
        if member is None:
            return Row(f"Player {player + 1}: free", color="gray45")
        you = self._peer is not None and player == self._peer.player
        who = "you" if you else "here" if player else "the host"
        return Row(f"Player {player + 1}: {who}", color="palegreen")


def _is_letter(event: pygame.Event, letter: str) -> bool:
    """By the layout's letter, or by its US place where the layout has no Latin letters."""
    if event.key < 128:
        return bool(event.key == ord(letter))
    return bool(event.scancode == pygame.KSCAN_A + ord(letter) - ord("a"))
