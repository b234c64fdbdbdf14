"""Compiling a kernel, with the functions that it calls, through numba's disk cache."""

from __future__ import annotations

import atexit
import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import RLock, get_ident
from types import CodeType, FunctionType
from typing import Any

from engine.errors import EngineError
from engine.files import write_atomically
from engine.kernels.signatures import NotCompiledError
from engine.terminal import warn

_compiling = RLock()
atexit.register(_compiling.acquire)  # the interpreter must not shut down under LLVM

_warn_once = cache(warn)
_NO_CACHE = (
    "compiled code cannot be saved, so each run compiles it again; "
    "set NUMBA_CACHE_DIR to a folder that can be written"
)


@cache
def numba_is_available() -> bool:
    """Import numba, or say once that kernels stay plain Python."""
    with _compiling:
        try:
            import numba  # noqa: F401
        except (ImportError, OSError) as error:  # OSError: LLVM's library did not load
            warn(f"large scenes run slowly, because numba is not available ({error})")
            return False
    return True


def compile_for(
    function: Callable[..., Any], arguments: Sequence[Any], *, announce: bool = False
) -> Any:
    """Return numba's dispatcher, ready for arguments of these types.

    Called with other types, it raises `NotCompiledError` rather than stop the game to compile.
    """
    import numba

    types = tuple(map(numba.typeof, arguments))
    with _compiling:
        dispatcher, files = _dispatcher(function)
        if announce and files is not None:
            _warn_once("compiling for a large scene (slowest the first time)")
        try:
            if files is not None:
                files.discard_if_damaged()
            type(dispatcher).compile(dispatcher, types)
            if files is not None:
                files.save_checksum()
        except (OSError, EngineError):  # a full disk, or files that belong to someone else
            _warn_once(_NO_CACHE)
            dispatcher._cache.disable()
            type(dispatcher).compile(dispatcher, types)
    return dispatcher


def load_cached(function: Callable[..., Any], arguments: Sequence[Any]) -> Any | None:
    """Return what `compile_for` would if numba has it on disk, and else None."""
    from numba.core import event

    thread = get_ident()

    class Refusal(event.Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            if get_ident() == thread:
                raise NotCompiledError

        def on_end(self, event: object) -> None:
            pass

    with suppress(NotCompiledError), event.install_listener("numba:compile", Refusal()):
        return compile_for(function, arguments)
    return None


def has_disk_cache(function: Callable[..., Any]) -> bool:
    """Whether this process can use what another compiles."""
    with _compiling:
        return _dispatcher(function)[1] is not None


class _CacheFiles:
    """One kernel's files in numba's cache, with a checksum.

    numba checks nothing itself: a truncated file raises, and damaged machine code crashes.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._pattern = folder, f"*.{name}-*.nb[ic]"
        self._checksum_file = folder / f"{name}.sha256"

    def discard_if_damaged(self) -> None:
        if not self._is_intact():
            for file in self._folder.glob(self._pattern):
                file.unlink(missing_ok=True)

    def save_checksum(self) -> None:
        if not self._is_intact():
            with suppress(FileNotFoundError):  # another process has just discarded them
                write_atomically(self._checksum_file, self._checksum())

    def _is_intact(self) -> bool:
        with suppress(OSError):
            return self._checksum_file.read_bytes() == self._checksum()
        return False

    def _checksum(self) -> bytes:
        files = sorted(self._folder.glob(self._pattern))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest().encode()


@cache
def _dispatcher(function: FunctionType) -> tuple[Any, _CacheFiles | None]:
    import numba

    functions = _with_callees(function, {})
    for callee in functions[1:]:
        _register(callee)
    code = function.__code__.replace(co_filename=str(_file_of(function)))
    copy = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    dispatcher, files = numba.njit(copy), None
    if digest := _source_digest(functions):
        # numba notices edits to the kernel's own file only. It names its cache after the function,
        # so a digest in the name makes edits to the callees' files count too.
        copy.__qualname__ = f"{function.__name__}_{digest}"
        try:
            dispatcher = numba.njit(cache=True)(copy)
            files = _CacheFiles(Path(dispatcher.stats.cache_path), copy.__qualname__)
        except RuntimeError:  # none of the folders that numba tries can be written
            _warn_once(_NO_CACHE)
    dispatcher.compile = _refuse  # what a call with new types asks for
    return dispatcher, files


def _refuse(types: object) -> None:
    raise NotCompiledError


def _file_of(function: FunctionType) -> Path:
    """PyInstaller makes the paths in code relative to its folder."""
    return Path(getattr(sys, "_MEIPASS", ""), function.__code__.co_filename)


def _source_digest(functions: list[FunctionType]) -> str | None:
    """A hash of their files and of the constants that they read. None if one has no file."""
    files = dict.fromkeys(map(_file_of, functions))
    if not all(file.is_file() for file in files):
        return None
    read = (each.__globals__.get(name) for each in functions for name in _names_in(each.__code__))
    constants = repr([value for value in read if isinstance(value, int | float)]).encode()
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + constants).hexdigest()[:12]


@cache
def _register(function: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True)(function)


def _with_callees(function: FunctionType, found: dict[FunctionType, None]) -> list[FunctionType]:
    """The function, and then all the Python functions that it calls by a global name."""
    found[function] = None
    for name in _names_in(function.__code__):
        callee = function.__globals__.get(name)
        if isinstance(callee, FunctionType) and callee not in found:
            _with_callees(callee, found)
    return list(found)


def _names_in(code: CodeType) -> Iterator[str]:
    """The names that code uses, also in its comprehensions and inner functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
