"""The one door between a game and the world beyond it: files, sockets, other programs."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from engine.ecs.resources import AutoResource, Transient
from engine.errors import EngineError

T = TypeVar("T")


class Tape(Protocol):
    """Stands between a game and its sources, to record their answers or to play them back."""

    def fetch(self, name: str, source: Callable[[], Any]) -> Any: ...

    def act(self, action: Callable[[], object]) -> None: ...


class Outside(AutoResource, Transient):
    """Use this for all that is neither input, time nor randomness, and the run can be replayed."""

    def __init__(self, user_folder: Path | None = None) -> None:
        self.user_folder = user_folder
        """Where this player's files for the game go. None in tests and headless runs.

        Like the next two, it differs from run to run, so read it only inside `fetch` and `act`.
        """
        self.has_player = False
        """Whether a person plays this run in a window."""
        self.seed_given = True
        """False if the game was started without `--seed`."""
        self.guest = False
        """Whether the world is another machine's, as for a player who has joined an online game."""
        self.sealed = False
        """Whether nothing is to be fetched or done, as in a replay and under `engine check`."""
        self.rerunning = False
        """Whether ticks are being run again after a rollback, and so must make no sound."""
        self.tape: Tape | None = None

    def fetch(self, name: str, source: Callable[[], T]) -> T | None:
        """Return `source()`, which gives None, bytes or JSON data, or raises an `EngineError`.

        A replay gives what was recorded instead of calling it, and `engine check` gives None.
        Data always comes back as JSON would hold it: tuples as lists, and keys as strings.
        """
        answer: T | None = self._ask(name, lambda: None if self.sealed else _data(name, source()))
        return answer

    def act(self, action: Callable[[], object]) -> None:
        """Call `action`, except in a replay or under `engine check`.

        If the game needs to know how it went, use `fetch`.
        """
        if self.sealed:
            return
        if self.tape is None:
            action()
        else:
            self.tape.act(action)

    def read(self, path: Path | str, limit: int = 16 * 2**20) -> bytes:
        """The contents of a file of at most `limit` bytes. A replay carries them with it."""
        data: bytes = self._ask(f"file {Path(path).name}", lambda: _read(Path(path), limit))
        return data

    def _ask(self, name: str, source: Callable[[], Any]) -> Any:
        return source() if self.tape is None else self.tape.fetch(name, source)


def _data(name: str, answer: object) -> Any:
    if answer is None or isinstance(answer, bytes):
        return answer
    try:
        return json.loads(json.dumps(answer))
    except (TypeError, ValueError) as error:
        raise EngineError(
            f"the source of {name!r} gave what a replay cannot hold ({error}); "
            "return None, bytes or JSON data"
        ) from None


def _read(path: Path, limit: int) -> bytes:
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise EngineError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:  # a character that no path can hold
        raise EngineError(f"cannot read {str(path)!r}: {error}") from None
    if len(data) > limit:
        raise EngineError(f"{path} is over the limit of {limit / 2**20:g} MB")
    return data
