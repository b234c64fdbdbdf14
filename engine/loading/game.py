"""A game that has been found, and the app made from it."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.collector import collector_paused
from engine.ecs.time import Time
from engine.errors import EngineError
from engine.loading.finder import import_game
from engine.loading.preload import Preloader
from engine.resources.outside import Outside
from engine.runtime.app import App, function_of
from engine.runtime.options import make_options

_registered: dict[str, Game] = {}


@dataclass(frozen=True)
class Game:
    """A module with a `plugin`, and perhaps `Options`."""

    module: ModuleType
    function: Callable[[App], object] | None = None
    """The plugin, if it is not the module's `plugin`."""
    source: str | None = None
    """For a built game, its path in its author's project."""
    built_as: str | None = None
    """For a built game, the name of its program."""

    @property
    def path(self) -> Path:
        """Its folder, or its one file."""
        source = Path(getattr(self.module, "__file__", None) or self.module.__name__)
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
        outside.has_player = player
        if player or os.environ.get("ENGINE_USER_FOLDER"):
            outside.user_folder = user_folder(self.built_as or self.name)
        tick_rate = 1 / app.world.resource(Time).dt
        app.insert(Preloader(options, lambda: self._sealed_copy(options, tick_rate)))
        return self._use(app, options)

    def _use(self, app: App, options: Mapping[str, Any]) -> App:
        if (instance := make_options(self.options, options)) is not None:
            app.insert(instance)
        app.use(self.function or self.module)
        return app

    def _sealed_copy(self, options: Mapping[str, Any], tick_rate: float) -> App:
        app = App(tick_rate=tick_rate)
        app.world.resource(Outside).sealed = True
        return self._use(app, options)


def user_folder(name: str) -> Path:
    """The folder for this player's files of the game called `name`."""
    if chosen := os.environ.get("ENGINE_USER_FOLDER"):
        return Path(chosen, name)
    from platformdirs import user_data_path

    return user_data_path("engine2d", appauthor=False) / name


def register(name: str, game: Game) -> None:
    """Have `find_game(name)` give a game that is already imported, from any working directory."""
    _registered[name] = game


def find_game(game: str | Path | ModuleType) -> Game:
    """Find and import a game as `engine run` does."""
    if isinstance(game, str) and game in _registered:
        return _registered[game]
    with collector_paused():
        module = game if isinstance(game, ModuleType) else import_game(str(game))
    function_of(module)
    return Game(module)


def load(
    game: str | Path | ModuleType, /, *, seed: int = 0, tick_rate: float = 60, **options: Any
) -> App:
    """The app of a game, as `engine run` would find it. Keywords are the game's `Options`."""
    return find_game(game).install(App(seed, tick_rate), options)
