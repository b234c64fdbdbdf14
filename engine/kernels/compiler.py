"""Compiling a kernel, with the functions that it calls, through numba's cache."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import get_ident
from types import FunctionType
from typing import Any


@cache
def announce() -> None:
    """Say once why the game does not start at once."""
    print("engine: compiling for a large scene (slowest the first time)", file=sys.stderr)


def compile_for(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The compiled function, ready for arguments of these types."""
    import numba

    compiled = _dispatcher(function)
    compiled.compile(tuple(map(numba.typeof, arguments)))
    return compiled


def load_cached(function: Callable[..., Any], arguments: Sequence[Any]) -> Any | None:
    """What `compile_for` would give if numba has it on disk, and else None."""
    from numba.core import event

    thread = get_ident()

    class Refusal(event.Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            if get_ident() == thread:
                raise _NotCachedError

        def on_end(self, event: object) -> None:
            pass

    with suppress(_NotCachedError), event.install_listener("numba:compile", Refusal()):
        return compile_for(function, arguments)
    return None


class _NotCachedError(Exception):
    pass


@cache
def _dispatcher(function: FunctionType) -> Any:
    import numba

    family = _family(function, {})
    for callee in family[1:]:
        _register(callee)
    files = [Path(each.__code__.co_filename) for each in family]
    on_disk = all(file.is_file() for file in files)
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    if on_disk:
        # numba notices edits to the kernel's own file only. It names its cache after the function,
        # so a digest in the name makes edits to the callees' files count too.
        digest = hashlib.sha256(b"".join(file.read_bytes() for file in dict.fromkeys(files)))
        twin.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:12]}"
    return numba.njit(cache=on_disk)(twin)


@cache
def _register(function: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True)(function)


def _family(function: FunctionType, found: dict[FunctionType, None]) -> list[FunctionType]:
    """The function, and then all the Python functions that it calls by a global name."""
    found[function] = None
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if isinstance(callee, FunctionType) and callee not in found:
            _family(callee, found)
    return list(found)
