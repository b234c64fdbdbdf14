"""Waiting for the compiler, with a progress screen where there is a window."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

progress_screen: ContextVar[Callable[[float | None], bool] | None] = ContextVar(
    "progress_screen", default=None
)
"""Shows one frame for the share done, if that is known. It returns False once the player quits."""

_FRAME_SECONDS = 1 / 20
_abandoned: list[Thread] = []


def wait_for(work: Callable[[], T], done: float | None = None) -> T | None:
    """Return `work()`, and keep the window alive meanwhile. None if the player quits first."""
    if (show := progress_screen.get()) is None:
        return work()
    if any(thread.is_alive() for thread in _abandoned):  # the player has quit: start no more
        return None
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    thread = Thread(target=run, name="engine-compiler", daemon=True)
    thread.start()
    thread.join(_FRAME_SECONDS)
    while thread.is_alive():
        if not show(done):
            _abandoned.append(thread)
            return None
        thread.join(_FRAME_SECONDS)
    if errors:
        raise errors[0]
    return results[0]
