"""Compiling while the game plays on.

The compiler is Python, so on a thread it would fight the game for the interpreter. The thread
therefore only loads from numba's cache, and has another process compile what is not yet there.
"""

from __future__ import annotations

import atexit
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, NamedTuple

import numpy as np

from engine.kernels.compiler import compile_for, load_cached

_loading = Lock()


class _Order(NamedTuple):
    function: Callable[..., Any]
    arguments: list[Any]
    deliver: Callable[[Any], None]


def order(
    function: Callable[..., Any], arguments: Sequence[Any], deliver: Callable[[Any], None]
) -> None:
    """Return at once, and call `deliver` with the compiled function from another thread."""
    _orders().put(_Order(function, list(arguments), deliver))


@cache
def _orders() -> SimpleQueue[_Order]:
    orders: SimpleQueue[_Order] = SimpleQueue()
    Thread(target=_work, args=(orders,), name="engine-compiler", daemon=True).start()
    atexit.register(_loading.acquire)  # the interpreter must not shut down under LLVM
    return orders


def _work(orders: SimpleQueue[_Order]) -> None:
    while True:
        uncached: list[_Order] = []
        while not (uncached and orders.empty()):
            if not _load(each := orders.get(), load_cached):
                uncached.append(each)
        _fill_cache_elsewhere(uncached)
        for each in uncached:
            _load(each, compile_for)


def _fill_cache_elsewhere(waiting: list[_Order]) -> None:
    """If that process fails, `_load` compiles here instead, and reports any error."""
    jobs = [(o.function.__module__, o.function.__name__, _sample(o.arguments)) for o in waiting]
    program = (
        "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
        f"import {__name__} as this; this.fill_cache(pickle.load(sys.stdin.buffer))"
    )
    request = pickle.dumps(sys.path) + pickle.dumps(jobs)
    subprocess.run([sys.executable, "-c", program], input=request, capture_output=True)


def _load(waiting: _Order, get: Callable[[Any, list[Any]], Any]) -> bool:
    """Returns whether the order is dealt with."""
    interval = sys.getswitchinterval()
    with _loading:
        # Importing numba gives up the interpreter at each of thousands of file reads, and would
        # wait the usual 5 ms to get it back each time.
        sys.setswitchinterval(0.0005)
        try:
            if (ready := get(waiting.function, waiting.arguments)) is None:
                return False
            waiting.deliver(ready)
        except Exception as error:
            name = waiting.function.__name__
            print(f"engine: kernel {name!r} stays uncompiled: {error}", file=sys.stderr)
        finally:
            sys.setswitchinterval(interval)
    return True


class _Strided(NamedTuple):
    """Stands for a column of a table. Pickle would make it contiguous, which is another type."""

    dtype: np.dtype[Any]


def _sample(value: Any) -> Any:
    """A small value that numba gives the same type."""
    if isinstance(value, np.ndarray):
        return value[:2].copy() if value.flags.c_contiguous else _Strided(value.dtype)
    return _each(_sample, value)


def _restore(value: Any) -> Any:
    return np.zeros(4, value.dtype)[::2] if isinstance(value, _Strided) else _each(_restore, value)


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    if not isinstance(value, tuple | list):
        return value
    return getattr(value, "_make", type(value))(map(convert, value))


def fill_cache(jobs: list[tuple[str, str, list[Any]]]) -> None:
    """What the other process does."""
    for module, name, arguments in jobs:
        compile_for(getattr(import_module(module), name).plain, _restore(arguments))
