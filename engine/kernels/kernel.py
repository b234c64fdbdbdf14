"""`@kernel`: choosing between a function as written and its compiled form."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextvars import ContextVar
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

from engine.columns.column import Column

P = ParamSpec("P")
R = TypeVar("R")

compiling_at_once: ContextVar[bool] = ContextVar("compiling_at_once", default=False)
"""Whether a kernel that turns out large should wait for the compiler rather than play on."""

_on_order: set[object] = set()


class Kernel(Generic[P, R]):
    """A function over arrays, with the same results whether or not it is compiled."""

    def __init__(self, function: Callable[P, R], large: int) -> None:
        update_wrapper(self, function)
        self.plain = function
        """The function as written."""
        self._large = large
        self._ready: Callable[..., R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        arrays: Any = [each.whole if type(each) is Column else each for each in args]
        forced = os.environ.get("ENGINE_KERNELS")
        if forced == "plain":
            return self.plain(*arrays, **kwargs)
        # Once one kernel is on order the scene is growing, so those next in line go along with it.
        large = self._large / 10 if _on_order else self._large
        if self._ready is None and (forced == "compiled" or len(arrays[0]) >= large):
            self._compile(arrays, wait=forced == "compiled" or compiling_at_once.get())
        return (self._ready or self.plain)(*arrays, **kwargs)

    def _compile(self, arrays: list[Any], *, wait: bool) -> None:
        from engine.kernels import background, compiler

        if wait:
            compiler.announce()
            self._ready = compiler.compile_for(self.plain, arrays)
        elif self not in _on_order:
            _on_order.add(self)
            background.order(self.plain, arrays, self._receive)

    def _receive(self, compiled: Callable[..., R]) -> None:
        self._ready = compiled
        _on_order.discard(self)


def kernel(*, large: int) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Have numba compile a function once its first argument is at least `large` items long.

    Write loops over arrays and numbers; the plain functions that it calls are compiled with it.
    A batch's column arrives as the whole array, to be indexed by `batch.rows`. Choose `large`
    where the plain function takes about a millisecond. The environment variable
    `ENGINE_KERNELS=plain` or `compiled` overrides the choice.
    """
    return lambda function: Kernel(function, large)
