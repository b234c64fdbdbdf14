"""The search in another process, so that neither it nor its first compilation stalls the window."""

import multiprocessing
import signal
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from engine import AutoResource, EngineError, Transient, World

from ..rules import Game, Position
from .levels import LEVELS

LOADING: Literal["loading"] = "loading"
Reply: TypeAlias = tuple[str, int] | Literal["loading"] | None
"""A move in ICCS with its score for the mover, or `LOADING`, or None while the search runs."""


class _Job(NamedTuple):
    purpose: str
    game: Game
    level: int


class SearchProcess(AutoResource, Transient):
    """Runs one search at a time. Use it only inside `Outside.fetch` and `Outside.act`.

    A caller asks the same question in every tick until it has the answer. So the world holds no
    record of what was asked, and a restored snapshot simply asks again.
    """

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None
        self._pipe: Any = None
        self._is_loaded = self._is_cancelled = False
        self._running: _Job | None = None
        self._finished: dict[str, tuple[_Job, Reply]] = {}  # by purpose

    @classmethod
    def create(cls, world: World) -> Self:
        """Make one that ends its process when the world closes."""
        search = cls()
        world.on_close(search.stop)
        return search

    def start(self) -> None:
        """Begin to load the search, unless that has begun."""
        if self._process is not None:
            return
        context = multiprocessing.get_context("spawn")  # the one method that every platform has
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=serve, args=(theirs,), name="xiangqi search", daemon=True)
        try:
            process.start()
        except OSError as error:
            raise EngineError(f"cannot start the computer: {error.strerror}") from None
        finally:
            theirs.close()
        self._process = process

    def stop(self) -> None:
        """End the process."""
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process, self._running, self._is_loaded = None, None, False

    def ask(self, purpose: str, game: Game, level: int, seconds: float) -> Reply:
        """Return the answer if it is there. A new question cancels one for the same purpose."""
        self.start()
        try:
            return self._exchange(_Job(purpose, game, level), seconds)
        except (EOFError, OSError):
            self.stop()
            raise EngineError("the computer's process has stopped") from None

    def _exchange(self, job: _Job, seconds: float) -> Reply:
        if self._pipe.poll():
            reply, self._is_loaded = self._pipe.recv(), True
            if self._running and not self._is_cancelled:
                self._finished[self._running.purpose] = self._running, reply
            self._running = None
        if not self._is_loaded:
            return LOADING
        asked, reply = self._finished.pop(job.purpose, (None, None))
        if asked == job:
            return reply
        if self._running is None:  # a long message is sent only to a process that is reading
            self._running, self._is_cancelled = job, False
            self._pipe.send((job.game.start.fen, [*map(str, job.game.moves)], job.level, seconds))
        elif self._running.purpose == job.purpose and self._running != job:
            if not self._is_cancelled:
                self._pipe.send(None)
            self._is_cancelled = True
        return None


def serve(pipe: Any) -> None:
    """Answer each question that comes through the pipe. Any message interrupts a search."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game, which then ends this
    from .root import Searcher

    searcher_for = cache(lambda level: Searcher())  # a low level must not read a hint's results
    with suppress(EOFError, OSError):  # the game has gone
        pipe.send(LOADING)
        while True:
            if question := pipe.recv():
                fen, moves, level, seconds = question
                game = Game(Position.from_fen(fen), moves)
                found = searcher_for(level).think(game, LEVELS[level], seconds, Random(), pipe.poll)
                pipe.send((str(found.move), found.score))
