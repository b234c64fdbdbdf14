"""`@kernel`: choosing between a function as written and its compiled form."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from contextvars import ContextVar
from functools import update_wrapper
from time import monotonic
from typing import Any, Generic, ParamSpec, TypeVar

from engine.columns.column import Column
from engine.kernels.signatures import NotCompiledError, describe, sample_arguments
from engine.kernels.waiting import progress_screen, wait_for

P = ParamSpec("P")
R = TypeVar("R")

compiling_at_once: ContextVar[bool] = ContextVar("compiling_at_once", default=False)
"""Whether a kernel that turns out large should wait for the compiler rather than play on."""

rehearsing: ContextVar[bool] = ContextVar("rehearsing", default=False)
"""Whether kernels only note how they are called, and compile nothing."""

KERNELS: dict[str, Kernel[..., Any]] = {}
"""Every kernel that has been defined, by `module:name`."""

_in_background: set[tuple[object, str | None]] = set()

_NEW_LEVEL_FACTOR = 10
"""A scene that goes from small to this many times `large` in one tick is a new level."""


class _NewLevel:
    """In a window, the kernels of a new level wait behind the progress screen, as at the start."""

    _until = 0.0

    @classmethod
    def begin(cls) -> None:
        cls._until = monotonic() + 0.5

    @classmethod
    def is_recent(cls) -> bool:
        return monotonic() < cls._until


class Kernel(Generic[P, R]):
    """A function over arrays, with the same results whether or not it is compiled."""

    def __init__(self, function: Callable[P, R], large: int) -> None:
        update_wrapper(self, function)
        self.plain = function
        """The function as written."""
        self.name = f"{function.__module__}:{function.__qualname__}"
        self.signatures: list[str] = []
        """The signatures that it is known to be called with, oldest first."""
        self.was_large = False
        self._large = large
        self._parameters = function.__code__.co_argcount
        self._ready: Callable[..., R] | None = None
        self._size_to_note = 0
        """Types can change with size: a slice of one row is contiguous, and of two is not."""
        self._submitted: set[str | None] = set()
        KERNELS[self.name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        values: Any = args
        keywords: Any = kwargs
        if kwargs or len(args) != self._parameters:  # numba compiles for a full list of arguments
            bound = inspect.signature(self.plain).bind(*args, **kwargs)
            bound.apply_defaults()
            values, keywords = bound.args, bound.kwargs
        arrays: Any = [each.whole if type(each) is Column else each for each in values]
        forced = os.environ.get("ENGINE_KERNELS")
        if forced == "plain" or keywords:  # numba does not support keyword-only parameters
            return self.plain(*arrays, **keywords)
        size = len(arrays[0])
        if size >= self._large and not self.was_large:
            self.was_large = True
            if size >= _NEW_LEVEL_FACTOR * self._large and self._ready is None:
                _NewLevel.begin()
        if self._ready is not None:
            try:
                return self._ready(*arrays)
            except NotCompiledError:
                pass
        if self._prepare(arrays, size, forced=forced == "compiled") and self._ready is not None:
            return self._ready(*arrays)
        return self.plain(*arrays, **keywords)

    def load(self, signature: str, done: float | None = None) -> None:
        """Compile for a signature now, or load that from the disk. `done` is for the screen."""
        self._compile_now(sample_arguments(signature), done)
        self._note(signature)

    def _prepare(self, arrays: list[Any], size: int, *, forced: bool) -> bool:
        """Deal with a call that has no compiled code yet. Returns whether it now has."""
        # Once one kernel is being compiled the scene is growing, so those next in line go with it.
        large = self._large / 10 if _in_background else self._large
        wanted = forced or size >= large
        new_types = self._ready is not None
        if size < self._size_to_note and not (wanted or new_types or rehearsing.get()):
            return False
        self._size_to_note = 2 * size + 1
        self._note(signature := describe(arrays))
        if rehearsing.get():
            return False
        no_window = progress_screen.get() is None
        if forced or (wanted and compiling_at_once.get()) or (new_types and no_window):
            return self._compile_now(arrays)
        if wanted and not no_window and _NewLevel.is_recent():
            compiled = self._compile_now(arrays)
            if compiled:
                _NewLevel.begin()
            return compiled
        if wanted and signature not in self._submitted:
            self._compile_in_background(arrays, signature)
        return False

    def _note(self, signature: str | None) -> None:
        if signature is not None and signature not in self.signatures:
            self.signatures.append(signature)

    def _compile_now(self, arrays: list[Any], done: float | None = None) -> bool:
        from engine.kernels.compiler import compile_for, numba_is_available

        announce = progress_screen.get() is None
        if not wait_for(numba_is_available, done):
            return False
        compiled = wait_for(lambda: compile_for(self.plain, arrays, announce=announce), done)
        self._ready = compiled or self._ready
        return compiled is not None

    def _compile_in_background(self, arrays: list[Any], signature: str | None) -> None:
        from engine.kernels import background

        def receive(compiled: Callable[..., R] | None) -> None:
            self._ready = compiled or self._ready
            _in_background.discard((self, signature))

        self._submitted.add(signature)
        _in_background.add((self, signature))
        background.submit(self.name, self.plain, arrays, receive)


def kernel(*, large: int) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Have numba compile a function once its first argument is at least `large` items long.

    Write loops over arrays and numbers; the plain functions that it calls are compiled with it.
    A batch's column arrives as the whole array, to be indexed by `batch.rows`. Choose `large`
    where the plain function takes about a millisecond. The environment variable
    `ENGINE_KERNELS=plain` or `compiled` overrides the choice.
    """
    return lambda function: Kernel(function, large)
