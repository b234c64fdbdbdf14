"""Processes that play the game. Each is new, with a hash seed of its own, and may die alone."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, Self, TypeVar

from engine.errors import EngineError
from engine.kernels.kernel import compiling_at_once

T = TypeVar("T")

_UNWANTED = ("ENGINE_USER_FOLDER", "PYTHONOPTIMIZE")  # the player's files; no `assert`
_LAST_WORDS = 3000  # bytes


class Worker:
    """Calls functions in another process. What the game prints there is dropped."""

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
        """The function's result. With `tell`, it gets one more argument, which calls that here."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(pickle.dumps((function, arguments, tell is not None)))
            requests.flush()
            while (reply := pickle.load(replies))[0] == "tell" and tell:
                tell(reply[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            raise EngineError(self._obituary()) from None
        if reply[0] == "refusal":
            raise EngineError(reply[1])
        result: T = reply[1]
        return result

    def kill(self) -> None:
        """End it, from any thread."""
        self._process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        with suppress(OSError), self._errors, self._process:
            pass

    def _obituary(self) -> str:
        status = self._process.wait()
        self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - _LAST_WORDS, 0))
        words = self._errors.read().decode(errors="replace").rstrip()
        how = "hung" if "Timeout (" in words else f"ended its process, with status {status}"
        return f"the game {how}\n{words}".rstrip()


class Crew:
    """Workers that can all be stopped at once."""

    def __init__(self) -> None:
        self._workers: list[Worker] = []
        self._lock, self._dismissed = Lock(), False

    def hire(self, hash_seed: int) -> Worker:
        with self._lock:
            if self._dismissed:
                raise EngineError("the check is over")
            self._workers.append(Worker(hash_seed))
            return self._workers[-1]

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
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
