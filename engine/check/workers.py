"""Processes that play the game. Each is new, with a hash seed of its own, and may die alone."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, Self, TypeVar

from engine.errors import EngineError
from engine.kernels.kernel import compiling_at_once

T = TypeVar("T")

_UNWANTED = ("ENGINE_USER_FOLDER", "PYTHONOPTIMIZE")  # the player's files; no `assert`
_STDERR_TAIL = 3000  # bytes


class WorkerLostError(Exception):
    """A worker went away through no fault of the game, so its job can be given to another."""


class Worker(ABC):
    """Calls functions in another process, on this machine or another. Use it in a `with`."""

    @abstractmethod
    def call(
        self, function: Callable[..., T], *arguments: Any, tell: Callable[[int], None] | None = None
    ) -> T:
        """The function's result. With `tell`, it gets one more argument, which calls that here."""

    @abstractmethod
    def kill(self) -> None:
        """End it, from any thread."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()


class LocalWorker(Worker):
    """A new process on this machine. What the game prints there is dropped."""

    def __init__(self, hash_seed: int) -> None:
        env = {name: value for name, value in os.environ.items() if name not in _UNWANTED}
        env.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        env.update(PYTHONHASHSEED=str(hash_seed % 2**32), PYTHONPATH=os.pathsep.join(sys.path))
        env.setdefault("OPENBLAS_NUM_THREADS", "1")  # the other cores have workers of their own
        self._errors = TemporaryFile()  # noqa: SIM115
        command = [sys.executable, "-P", "-X", "faulthandler", "-m", __name__]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, -1, None, pipe, pipe, self._errors, env=env)

    def call(
        self, function: Callable[..., T], *arguments: Any, tell: Callable[[int], None] | None = None
    ) -> T:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(pickle.dumps((function, arguments, tell is not None)))
            requests.flush()
            while (reply := pickle.load(replies))[0] == "tell" and tell:
                tell(reply[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            raise EngineError(self._describe_exit()) from None
        if reply[0] == "refusal":
            raise EngineError(reply[1])
        result: T = reply[1]
        return result

    def kill(self) -> None:
        self._process.kill()

    def __exit__(self, *exception: object) -> None:
        self.kill()
        with suppress(OSError), self._errors, self._process:
            pass

    def _describe_exit(self) -> str:
        status = self._process.wait()
        self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - _STDERR_TAIL, 0))
        output = self._errors.read().decode(errors="replace").rstrip()
        how = "hung" if "Timeout (" in output else f"ended its process, with status {status}"
        return f"the game {how}\n{output}".rstrip()


class WorkerPool:
    """Workers that can all be stopped at once."""

    def __init__(self, make: Callable[[int], Worker]) -> None:
        self._make = make
        self._workers: list[Worker] = []
        self._lock, self._closed = Lock(), False

    def start(self, hash_seed: int) -> Worker:
        with self._lock:
            if self._closed:
                raise EngineError("the check is over")
            self._workers.append(self._make(hash_seed))
            return self._workers[-1]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()


def _serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    compiling_at_once.set(True)  # compiling in the background would start a program

    def reply(kind: str, value: object) -> None:
        try:
            replies.write(pickle.dumps((kind, value)))
            replies.flush()
        except OSError:  # nobody is listening any more
            os._exit(1)

    while requests.peek(1):
        function, arguments, telling = pickle.load(requests)
        extra = [lambda amount: reply("tell", amount)] if telling else []
        try:
            reply("result", function(*arguments, *extra))
        except EngineError as error:
            reply("refusal", str(error))


if __name__ == "__main__":
    _serve()
