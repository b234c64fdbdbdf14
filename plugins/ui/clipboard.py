"""The system clipboard, reached through `Outside` so that a replay has what was pasted."""

import pygame

from engine import Outside

MAX_CHARACTERS = 2**20


def read_clipboard(outside: Outside) -> str:
    """The clipboard's text without outer white space, or "" when there is no window."""
    return outside.fetch("clipboard", _get_text) or ""


def write_clipboard(outside: Outside, text: str) -> None:
    """Put text on the clipboard. With no window, and in a replay, nothing happens."""
    outside.act(lambda: _put_text(text))


def _get_text() -> str:
    return pygame.scrap.get_text().strip()[:MAX_CHARACTERS] if pygame.display.get_init() else ""


def _put_text(text: str) -> None:
    if pygame.display.get_init():
        pygame.scrap.put_text(text.replace("\0", "").encode(errors="replace").decode())
