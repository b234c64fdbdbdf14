"""An outside UCI or UCCI program as a player. No call here waits for the program."""

import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from engine import EngineError

from .rules import OPENING, Game

DEBIAN_GAMES = "/usr/games"  # where Debian installs such programs, and often not on the PATH
UCCI_WAIT = 1.0  # seconds before a silent program is greeted in UCI
LINE_LIMIT = 65_536


class Answer(NamedTuple):
    """The program's move in ICCS for request number `asked`, or else why it has stopped."""

    asked: int
    move: str = ""
    fault: str = ""


class _ProgramError(Exception):
    """The program cannot go on."""


class Program:
    """A running program. `ask` it for a move, and `poll` until the answer is there."""

    def __init__(self, command: str, *, think: float = 1.0, patience: float = 20.0) -> None:
        """Start `command`, which has `think` seconds a move and may be `patience` seconds late."""
        words = command_words(command)
        try:
            self._process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                errors="replace",
            )
        except OSError as error:
            raise EngineError(f"cannot start the opponent {command!r}: {error.strerror}") from None
        self._think, self._patience = think, patience
        self._ucci = False
        self._first_rank = 0
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._questions: SimpleQueue[tuple[int, Game] | None] = SimpleQueue()
        self._answers: SimpleQueue[Answer] = SimpleQueue()
        for job in (self._read_output, self._run_protocol):
            Thread(target=job, daemon=True).start()

    def ask(self, number: int, game: Game) -> None:
        """Ask for a move. The answer quotes `number`, so that a late one can be told apart."""
        self._questions.put((number, game))

    def poll(self) -> list[Answer]:
        """Return the answers that have come since the last call."""
        return [self._answers.get() for _ in range(self._answers.qsize())]

    def close(self) -> None:
        """End the program."""
        self._process.kill()
        self._process.wait()

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while line := output.readline(LINE_LIMIT):
                if not line.startswith("info"):
                    self._lines.put(line)
        self._lines.put(None)
        self._questions.put(None)

    def _run_protocol(self) -> None:
        try:
            self._greet()
            while question := self._questions.get():
                number, game = question
                if self._questions.empty():
                    self._answers.put(Answer(number, self._best_move(game)))
            raise self._exited()
        except _ProgramError as fault:
            self.close()
            self._answers.put(Answer(0, fault=f"The opponent {fault}."))
        finally:
            assert self._process.stdin
            with suppress(OSError):
                self._process.stdin.close()

    def _greet(self) -> None:
        # UCCI goes first: some of its programs quit at any other first word.
        self._send("ucci")
        self._ucci = self._await("ucciok", UCCI_WAIT) is not None
        if not self._ucci:
            self._greet_in_uci()
        self._send("isready")
        if self._await("readyok", self._patience) is None:
            raise _ProgramError("never became ready")

    def _greet_in_uci(self) -> None:
        self._send("uci")
        for words in self._lines_within(self._patience):
            if words[:3] == ["option", "name", "UCI_Variant"]:
                self._first_rank = 1  # as in programs that also play Western chess
            elif words[0] == "ucciok":  # it was only slow to start
                self._ucci, self._first_rank = True, 0
                self._send("ucci")
                return
            elif words[0] == "uciok":
                if self._first_rank:
                    self._send("setoption name UCI_Variant value xiangqi")
                return
        raise _ProgramError("speaks neither UCI nor UCCI")

    def _best_move(self, game: Game) -> str:
        start = "startpos" if game.start == OPENING else f"fen {game.start.fen}"
        moves = _shift_ranks(" ".join(map(str, game.moves)), self._first_rank)
        self._send(f"position {start} moves {moves}" if moves else f"position {start}")
        # UCCI has no fixed time for a move, but in both protocols `stop` calls for the best so far.
        self._send("go depth 40" if self._ucci else f"go movetime {self._think * 1000:.0f}")
        reply = self._await("bestmove nobestmove", self._think)
        if reply is None:
            self._send("stop")
            reply = self._await("bestmove nobestmove", self._patience)
        if reply is None:
            raise _ProgramError("stopped answering")
        move = _shift_ranks("".join(reply[1:2])[:12], -self._first_rank)
        if move not in map(str, game.position.legal_moves()):
            raise _ProgramError(f"gave no legal move: {' '.join(reply)[:40]!r}")
        return move

    def _send(self, line: str) -> None:
        try:
            print(line, file=self._process.stdin, flush=True)
        except OSError:
            raise self._exited() from None

    def _await(self, keywords: str, seconds: float) -> list[str] | None:
        return next(
            (words for words in self._lines_within(seconds) if words[0] in keywords.split()), None
        )

    def _lines_within(self, seconds: float) -> Iterator[list[str]]:
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while (left := deadline - time.monotonic()) > 0:
                line = self._lines.get(timeout=left)
                if line is None:
                    raise self._exited()
                if words := line.split():
                    yield words

    def _exited(self) -> _ProgramError:
        with suppress(subprocess.TimeoutExpired):
            return _ProgramError(f"crashed or quit (exit status {self._process.wait(1)})")
        return _ProgramError("closed its connection")


def command_words(command: str) -> list[str]:
    """Split a command as a shell would, and find its program. No shell runs it."""
    search = os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES])
    if whole := shutil.which(command, path=search):
        return [whole]
    try:
        name, *arguments = split_command(command, windows=os.name == "nt")
    except ValueError:
        raise EngineError(f"the opponent {command!r} is not a command; check its quotes") from None
    if program := shutil.which(name, path=search):
        return [program, *arguments]
    raise EngineError(f"cannot find the opponent {name!r}; give a UCI or UCCI program's path")


def split_command(command: str, *, windows: bool) -> list[str]:
    """Split at spaces outside quotes. On Windows a backslash or an apostrophe is part of a path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", "\"'" if command.lstrip().startswith("'") else '"'
    return list(lexer)


def _shift_ranks(moves: str, by: int) -> str:
    return re.sub("[0-9]+", lambda rank: str(int(rank[0]) + by), moves)
