"""Loading before the first frame what a game would otherwise stop for during play.

A run in a window remembers which kernels it needed and which modules it imported late, in the
player's folder. The next run loads those first. With `WarmUp`, the first run does too.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from engine.collector import collector_paused
from engine.ecs.resources import Transient
from engine.errors import EngineError
from engine.files import write_atomically
from engine.kernels.kernel import KERNELS, rehearsing
from engine.resources.assets import BUNDLED
from engine.resources.outside import Outside
from engine.runtime.app import App

FILE_NAME = "preload.json"
VERSION = 1

_MAX_SIGNATURES = 6
"""For each kernel. Older ones are probably those of code that has changed since."""
_MAX_OPTION_SETS = 50
_LIBRARIES = {"engine", "plugins", "PIL", "charset_normalizer", "msgspec", "numpy", "pygame"}
"""What a preload file may name for import: these do nothing on import but define things."""


def _play_one_second(app: App) -> None:
    app.step(60)


@dataclass(frozen=True)
class WarmUp(Transient):
    """A resource that has the game's kernels compiled before the first frame of its first run.

    Insert it if the scene grows large during play. `rehearse` gets a throwaway copy of the game,
    which reaches no file or socket. It should step that until each kernel has run, at any size.
    """

    rehearse: Callable[[App], object] = _play_one_second


@dataclass
class Needs:
    """What earlier runs of a game needed: the contents of a preload file."""

    kernels: dict[str, list[str]] = field(default_factory=dict)
    """The signatures of each kernel that was called, large or not: the next run may go further."""
    large: dict[str, bool] = field(default_factory=dict)
    """For each set of options, whether a run with it has had a large scene."""
    modules: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, *files: Path) -> Needs:
        """Read the first usable file. It only saves time, so a damaged one counts as none."""
        for file in files:
            with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
                data = json.loads(file.read_bytes())
                if data["version"] == VERSION:
                    kernels = {name: [*map(str, each)] for name, each in data["kernels"].items()}
                    return cls(kernels, dict(data["large"]), [*map(str, data["modules"])])
        return cls()

    def __bytes__(self) -> bytes:
        return json.dumps({"version": VERSION, **vars(self)}, indent=1).encode()

    def add_called_kernels(self) -> None:
        """Take in how kernels have been called in this process."""
        for name, each in list(KERNELS.items()):
            if each.signatures:
                self.kernels[name] = each.signatures[-_MAX_SIGNATURES:]


def any_kernel_was_large() -> bool:
    """Whether this process has had a scene that is worth compiling for."""
    return any(each.was_large for each in list(KERNELS.values()))


class Preloader(Transient):
    """Loads what one game needs, and remembers what it turns out to need. The window runs it."""

    def __init__(self, options: Mapping[str, Any], make_copy: Callable[[], App]) -> None:
        self._options = " ".join(f"{name}={value}" for name, value in sorted(options.items()))
        self._make_copy = make_copy
        self._file: Path | None = None
        self._needs, self._saved = Needs(), b""
        self._early_modules: set[str] | None = None

    def load(self, app: App) -> None:
        """Import and compile now what would otherwise interrupt play."""
        if folder := app.world.resource(Outside).user_folder:
            self._file = folder / FILE_NAME
        # `engine build` leaves what the author's runs needed beside the bundled assets.
        self._needs = Needs.read(*filter(None, (self._file, BUNDLED / FILE_NAME)))
        self._saved = bytes(self._needs)
        with collector_paused():
            _import_known(self._needs.modules)
        if os.environ.get("ENGINE_KERNELS") == "plain":
            return
        large = self._needs.large
        if self.rehearse(app) or large.get(self._options, any(large.values())):
            self._load_kernels()

    def rehearse(self, app: App) -> bool:
        """Have the kernels learn their signatures, if the app has a `WarmUp`. Returns whether."""
        if (warm_up := app.world.data.resources.by_kind.get(WarmUp)) is None:
            return False
        token = rehearsing.set(True)
        try:
            with self._make_copy() as copy:
                warm_up.rehearse(copy)
                copy.screenshot()
        except Exception as error:
            error.add_note("in the rehearsal of WarmUp")
            raise
        finally:
            rehearsing.reset(token)
        return True

    def _load_kernels(self) -> None:
        _import_known(name.partition(":")[0] for name in self._needs.kernels)
        jobs = [
            (each, signature)
            for name, each in KERNELS.items()
            for signature in dict.fromkeys([*self._needs.kernels.get(name, ()), *each.signatures])
        ]
        for number, (each, signature) in enumerate(jobs):
            try:
                each.load(signature, number / len(jobs))
            except Exception:  # the code has changed; a real fault is reported at the real call
                with suppress(KeyError, ValueError):
                    self._needs.kernels[each.name].remove(signature)

    def begin_play(self) -> None:
        """From now on, an import interrupts the player."""
        self._early_modules = set(sys.modules)

    def save(self) -> None:
        """Remember what has been needed so far, if that has changed."""
        needs = self._needs
        is_large = any_kernel_was_large() or needs.large.get(self._options, False)
        if is_large or needs.large:
            needs.add_called_kernels()
            needs.large = dict([*needs.large.items()][-_MAX_OPTION_SETS:])
            needs.large[self._options] = is_large
        if self._early_modules is not None:
            late = [name for name in list(sys.modules) if name not in self._early_modules]
            wanted = [name for name in late if name.partition(".")[0] in _LIBRARIES]
            still_there = [name for name in needs.modules if name in sys.modules]
            needs.modules = list(dict.fromkeys([*still_there, *wanted]))
        if self._file is not None and (data := bytes(needs)) != self._saved:
            self._saved = data
            with suppress(EngineError):  # it only saves time
                write_atomically(self._file, data)


def _import_known(modules: Iterable[str]) -> None:
    for name in modules:
        if name.partition(".")[0] in _LIBRARIES and "__main__" not in name:
            with suppress(Exception):  # it has been renamed or removed since
                import_module(name)
