"""Formatting an error for the user: their own frames, the cause, the system and the tick."""

import re
import sys
import sysconfig
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException

from engine.errors import EngineError
from engine.hints import hint_for
from engine.resources.assets import BUNDLED
from engine.terminal import printable

_ENGINE = Path(__file__).parent
_LIBRARIES = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")}
_FROZEN = getattr(sys, "frozen", False)


def describe(error: BaseException) -> str:
    """A traceback from the user's first frame on; for an `EngineError`, their frames alone."""
    return printable(_describe(error))


def _describe(error: BaseException) -> str:
    trace = TracebackException.from_exception(error)
    if isinstance(error, EngineError):
        frames = StackSummary.from_list([each for each in trace.stack if _is_users(each)]).format()
        if not frames and any(map(_is_bundled, trace.stack)):
            return f"engine: {error}"  # a player has no use for system names
        notes = [f"\n  {note}" for note in getattr(error, "__notes__", ())]
        return "".join([*frames, f"engine: {error}", *notes])
    outside = [each for each in trace.stack if not _is_engine_internal(each)]
    if outside or isinstance(error, SyntaxError):
        trace.stack = StackSummary.from_list(outside)
    text = "".join(trace.format()).rstrip()
    if _FROZEN or not (hint := hint_for(error)):
        return text
    message = f"{type(error).__name__}: {error}"
    return re.sub(f"{re.escape(message)}.*", lambda _: message + hint, text)  # in place of Python's


def _file_of(frame: FrameSummary) -> Path:
    """In a built game, the engine's and the libraries' frames have relative paths."""
    return _ENGINE.parent / frame.filename if _FROZEN else Path(frame.filename)


def _is_engine_internal(frame: FrameSummary) -> bool:
    file = _file_of(frame)
    in_engine = _ENGINE in file.parents and _ENGINE / "_bundled" not in file.parents
    return (
        in_engine or "importlib" in frame.filename or file.name in ("contextlib.py", "pkgutil.py")
    )


def is_ours(file: Path) -> bool:
    """Whether a file is part of Python, of an installed library, or of the engine."""
    return not {_ENGINE, _ENGINE.parent / "plugins", *_LIBRARIES}.isdisjoint(file.parents)


def _is_users(frame: FrameSummary) -> bool:
    if _FROZEN and not Path(frame.filename).is_absolute():
        return False
    return not (is_ours(Path(frame.filename)) or _is_bundled(frame) or frame.filename[0] == "<")


def _is_bundled(frame: FrameSummary) -> bool:
    return BUNDLED / "games" in Path(frame.filename).parents
