"""Which lines of a game's own code run.

From Python 3.12, `sys.monitoring` reports a line once and then costs nothing. Before that there is
only `sys.settrace`, which is slow, so it is used on a sample of the calls.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import CO_OPTIMIZED
from itertools import groupby
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from engine.runtime.runner import Observer
from engine.runtime.schedule import TICK, Scheduled
from engine.runtime.sources import is_built_in

Line = tuple[str, int]
"""A file and a line number."""

_MONITORING: Any = getattr(sys, "monitoring", None)
_TRACED_LINES_A_TICK = 25
"""On average, for each system. One that runs more is traced in fewer ticks."""


class Coverage(Observer):
    """Collects the lines that run in `files`. Add it to the app's observers, inside `measuring`."""

    def __init__(self, files: list[Path]) -> None:
        self.ran: set[Line] = set()
        self.sampled = False
        """Whether any of the game's own systems has run untraced."""
        self.thorough = True
        """Whether to trace everything, the game's functions that plugins call included."""
        self._files = {str(file) for file in files}
        self._recent: set[Line] = set()
        self._events = 0
        self._skips = Counter[Scheduled]()
        self._own: dict[Scheduled, bool] = {}

    @contextmanager
    def measuring(self) -> Iterator[None]:
        if _MONITORING is None:
            yield
            return
        tool = next(number for number in range(6) if _MONITORING.get_tool(number) is None)
        _MONITORING.use_tool_id(tool, "engine check")
        _MONITORING.register_callback(tool, _MONITORING.events.LINE, self._on_line)
        _MONITORING.set_events(tool, _MONITORING.events.LINE)
        _MONITORING.restart_events()
        try:
            yield
        finally:
            _MONITORING.set_events(tool, 0)
            _MONITORING.free_tool_id(tool)

    def take_recent(self) -> set[Line]:
        """The lines seen since the last call. One seen earlier may be left out until `rearm`."""
        recent, self._recent = self._recent, set()
        self.ran |= recent
        return recent

    def rearm(self) -> None:
        """Report each line again, as the run has gone back to before some of them."""
        if _MONITORING is not None:
            _MONITORING.restart_events()

    def traced(self, run: Callable[[], object]) -> None:
        """Call `run`, and see every line of it."""
        if _MONITORING is not None:
            run()
            return
        outer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            run()
        finally:
            sys.settrace(outer)

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        if entry not in self._own:
            self._own[entry] = not is_built_in(entry.system)
        if self.thorough or entry.moment not in TICK:
            self.traced(run)
        elif not self._own[entry] or _MONITORING is not None:
            run()
        elif self._skips[entry]:
            self._skips[entry] -= 1
            self.sampled = True
            run()
        else:
            self._events = 0
            self.traced(run)
            self._skips[entry] = self._events // (4 * _TRACED_LINES_A_TICK) * 4

    def _on_line(self, code: CodeType, number: int) -> object:
        if code.co_filename in self._files:
            self._recent.add((code.co_filename, number))
        return _MONITORING.DISABLE

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_traced_line if frame.f_code.co_filename in self._files else None

    def _on_traced_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self._events += 1
        self._recent.add((frame.f_code.co_filename, frame.f_lineno))
        return self._on_traced_line


def source_files(game: Path) -> list[Path]:
    """The Python files of a game's folder but its tests, or its one file."""
    files = sorted(game.rglob("*.py")) if game.is_dir() else [game]
    tests = ("test_", "conftest.py")
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    return [file for file in files if str(file) in imported or not file.name.startswith(tests)]


def lines_never_run(file: Path, ran: set[int]) -> list[tuple[int, int]]:
    """The first and last line of each stretch of a file's functions that is not in `ran`."""
    lines = sorted(set(_function_lines(compile(file.read_bytes(), file, "exec"))))
    stretches = (list(group) for done, group in groupby(lines, ran.__contains__) if not done)
    return [(stretch[0], stretch[-1]) for stretch in stretches]


def _function_lines(code: CodeType) -> Iterator[int]:
    """Not those of a module or class, nor of their comprehensions, which run on import."""
    is_function = bool(code.co_flags & CO_OPTIMIZED)
    if is_function:
        yield from (n for _, _, n in code.co_lines() if n is not None and n != code.co_firstlineno)
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and (is_function or not inner.co_name.startswith("<")):
            yield from _function_lines(inner)
