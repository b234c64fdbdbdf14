"""pytest collects each `*.replay` file as a test, which passes if the run still matches."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from engine.errors import EngineError
from engine.terminal import printable


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """The hook through which pytest offers each file."""
    if file_path.suffix != ".replay":
        return None
    return ReplayFile.from_parent(parent, path=file_path)


class ReplayFile(pytest.File):
    """A replay, which holds one test."""

    def collect(self) -> Iterator[pytest.Item]:
        yield ReplayTest.from_parent(self, name="replay")


class ReplayTest(pytest.Item):
    """Does what `engine replay --headless` does."""

    def runtest(self) -> None:
        from engine.replay.player import Player
        from engine.replay.reading import read_replay

        with Player(read_replay(self.path)) as player:
            player.play()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(error := excinfo.value, EngineError):
            return printable("\n".join([str(error), *getattr(error, "__notes__", ())]))
        excinfo.traceback = excinfo.traceback.cut(path=__file__)
        return super().repr_failure(excinfo, "short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
