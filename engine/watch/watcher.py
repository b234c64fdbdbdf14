"""Noticing saved files, and showing in the window what came of them."""

from __future__ import annotations

import sys
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from time import monotonic
from typing import Any, Self

import pygame
import watchfiles

from engine.loading.game import Game
from engine.report import describe
from engine.resources.assets import Assets
from engine.terminal import warn
from engine.watch.reloader import Reloader
from engine.window.loop import Loop, Tool

_NOTICE_SECONDS = 3


class Watcher(Tool):
    """Reloads on save. An error pauses the game and stays on screen until the next save."""

    def __init__(self, loop: Loop, game: Game, options: dict[str, Any], seed: int) -> None:
        self._loop = loop
        self._reloader = Reloader(loop.app, game, options, seed)
        self._saved: SimpleQueue[Path] = SimpleQueue()
        self._stop = Event()
        self._threads: list[Thread] = []
        self._watched: set[Path] = set()
        self._files_known = 0
        self._error = self._notice = ""
        self._notice_ends = 0.0
        pygame.font.init()
        self._font = pygame.Font(None, 22)

    def __enter__(self) -> Self:
        self._watch_new_folders()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def update(self) -> None:
        saved = {self._saved.get() for _ in range(self._saved.qsize())}
        assets = self._loop.app.world.resource(Assets)
        if self._files_known != len(assets.watched):
            self._watch_new_folders()
        new_art = any(not set(assets.folders).isdisjoint(path.parents) for path in saved)
        new_art = new_art or not saved.isdisjoint(assets.watched)
        sources = self._reloader.sources.files
        new_code = any(path in sources or (self._error and path.suffix == ".py") for path in saved)
        if not (new_art or new_code):
            return
        assets.version += new_art
        try:
            notice = self._reloader.reload() if new_code or self._error else "Assets reloaded"
        except Exception as error:
            self.recover(error)
            return
        self._loop.app = self._reloader.app
        self._error, self._loop.frozen = "", False
        self._notice, self._notice_ends = notice, monotonic() + _NOTICE_SECONDS
        warn(notice)
        self._watch_new_folders()

    def recover(self, error: Exception) -> bool:
        self._error = describe(error)
        self._loop.frozen = True
        print(self._error, file=sys.stderr)
        return True

    @property
    def visible(self) -> bool:
        return bool(self._error) or monotonic() < self._notice_ends

    def draw_panels(self, frame: pygame.Surface) -> None:
        if self._error:
            text = self._error.replace(f"{Path.cwd()}/", "") + "\n\nSave a fix to go on."
            self._banner(frame, text, (120, 20, 30))
        elif monotonic() < self._notice_ends:
            self._banner(frame, self._notice, (20, 90, 50))

    def _banner(self, frame: pygame.Surface, text: str, colour: tuple[int, int, int]) -> None:
        # Python's ^^^ marks line up only in a fixed-width font.
        lines = [line for line in text.split("\n") if not line or line.strip(" ^~")]
        image = self._font.render("\n".join(lines), True, "white", None, frame.width - 20)
        box = image.get_rect(bottomleft=(10, frame.height - 10))
        frame.fill(
            colour, pygame.Rect(0, box.top - 10, frame.width, frame.height).clip(frame.get_rect())
        )
        frame.blit(image, box)

    def _watch_new_folders(self) -> None:
        """Each source's folder alone, since a project may hold a huge tree; and assets in depth."""
        assets = self._loop.app.world.resource(Assets)
        self._files_known = len(assets.watched)
        art = set(assets.folders) - self._watched
        files = (*self._reloader.sources.files, *assets.watched)
        code = {file.parent for file in files} - self._watched - art
        self._watched |= code | art
        for folders, deep in ((code, False), (art, True)):
            if folders:
                self._threads.append(Thread(target=self._listen, args=(folders, deep), daemon=True))
                self._threads[-1].start()

    def _listen(self, folders: set[Path], deep: bool) -> None:
        for changes in watchfiles.watch(*folders, recursive=deep, stop_event=self._stop):
            for _, path in changes:
                self._saved.put(Path(path))
