"""`engine.run`: playing a game from Python."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.errors import EngineError
from engine.loading.finder import is_importing_a_game
from engine.loading.game import Game, find_game, register
from engine.resources.outside import Outside
from engine.runtime.app import App, function_of
from engine.runtime.options import as_typed
from engine.terminal import tolerate_any_character


def run(
    game: Callable[[App], object] | ModuleType | str | Path,
    /,
    *,
    seed: int | None = None,
    tick_rate: float = 60,
    **options: Any,
) -> None:
    """Play a game in a window, and return when that is closed or the game sends `Quit`.

    `game` is a plugin function, a module, or a name as for `engine run`. Other keywords are the
    game's `Options`. An error in the game is raised, with a note of where its replay is.

        if __name__ == "__main__":
            engine.run(plugin)
    """
    if is_importing_a_game.get():
        raise EngineError(
            "engine.run is called while the game is being imported; "
            'put the call under `if __name__ == "__main__":`'
        )
    from engine.replay.recorder import Recorder
    from engine.replay.setup import Setup
    from engine.runtime.warnings import Warnings
    from engine.window.loop import Loop
    from engine.window.screen import connect

    tolerate_any_character()
    found = _find(game)
    connect()
    with App(seed or 0, tick_rate) as app:
        app.world.resource(Outside).seed_given = seed is not None
        recorder, typed = None, as_typed(options)
        # A replay names its game by file, and so can only find a module's `plugin` again.
        if found.function is None and found.path.exists() and typed is not None:
            register(name := str(found.path.resolve()), found)
            recorder = Recorder(app, Setup(name, typed, seed or 0, tick_rate))
        try:
            found.install(app, options, player=True)
            app.observers.append(Warnings(lambda: app))
            Loop(app).run()
        except Exception as error:
            if recorder is not None:
                recorder.leave_crash_replay(error)
            raise


def _find(game: Callable[[App], object] | ModuleType | str | Path) -> Game:
    if isinstance(game, str | Path | ModuleType):
        return find_game(game)
    function = function_of(game)
    module = sys.modules.get(function.__module__) or sys.modules["__main__"]
    return Game(module, None if getattr(module, "plugin", None) is function else function)
