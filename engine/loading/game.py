"""A game that has been found, and the app made from it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.collector import collector_paused
from engine.errors import EngineError
from engine.loading.finder import import_game
from engine.loading.options import make_options
from engine.resources.outside import Outside
from engine.runtime.app import App, function_of


@dataclass(frozen=True)
class Game:
    """A module with a `plugin`, and perhaps `Options`."""

    module: ModuleType

    @property
    def path(self) -> Path:
        """Its folder, or its one file."""
        source = Path(self.module.__file__ or self.module.__name__)
        return source.parent if source.name == "__init__.py" else source

    @property
    def name(self) -> str:
        """The name of that folder or file, such as `maze`."""
        return self.path.name.removesuffix(".py")

    @property
    def options(self) -> type | None:
        """Its `Options` class, if it has one."""
        kind: type | None = getattr(self.module, "Options", None)
        if kind is not None and not is_dataclass(kind):
            raise EngineError(f"the Options of {self.name} is not a dataclass; add @dataclass")
        return kind

    def install(self, app: App, options: Mapping[str, Any], *, player: bool = False) -> App:
        """Set the game up in a new app. Only for a `player` does it have their saved files."""
        outside = app.world.resource(Outside)
        if chosen := os.environ.get("ENGINE_USER_FOLDER"):
            outside.user_folder = Path(chosen, self.name)
        elif player:
            outside._find_folder = self._players_folder  # a game that keeps nothing starts sooner
        if (instance := make_options(self.options, options)) is not None:
            app.insert(instance)
        app.use(self.module)
        return app

    def _players_folder(self) -> Path:
        from platformdirs import user_data_path

        return user_data_path("engine2d", appauthor=False) / self.name


def find_game(game: str | Path | ModuleType) -> Game:
    """Find and import a game as `engine run` does."""
    with collector_paused():
        module = game if isinstance(game, ModuleType) else import_game(str(game))
    function_of(module)
    return Game(module)


def load(
    game: str | Path | ModuleType, /, *, seed: int = 0, tick_rate: float = 60, **options: Any
) -> App:
    """The app of a game, as `engine run` would find it. Keywords are the game's `Options`."""
    return find_game(game).install(App(seed, tick_rate), options)
