"""Deciding what a build must hold, from the game's code and from a short run of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from engine.build.sources import Sources, find_sources
from engine.errors import EngineError
from engine.kernels.kernel import rehearsing
from engine.loading.clashes import built_in_name
from engine.loading.game import Game, user_folder
from engine.loading.preload import FILE_NAME, Needs, Preloader, any_kernel_was_large
from engine.resources.outside import Outside
from engine.runtime.app import App

CHECK_TICKS = 60


@dataclass
class Choices:
    """The flags of `engine build`. Where one is None, the game decides."""

    name: str
    icon: Path | None = None
    console: bool = False
    kernels: bool | None = None
    netplay: bool | None = None
    include: tuple[Path, ...] = ()


@dataclass
class Plan:
    """All that goes into one build."""

    game: Game
    choices: Choices
    sources: Sources
    numba: bool
    netplay: bool
    preload: Needs
    """What the player's first run loads before its first frame."""
    was_played_large: bool
    """Whether the author's own runs have had a large scene."""


def make_plan(game: Game, options: Mapping[str, Any], choices: Choices) -> Plan:
    """Run the game briefly with these options, and read its code."""
    asks = _trial_run(game, options)
    sources = find_sources(game, choices.include)
    kernels = (asks or any_kernel_was_large()) if choices.kernels is None else choices.kernels
    if kernels and find_spec("numba") is None:
        if choices.kernels:
            raise EngineError("--kernels needs numba, which is not installed")
        kernels = False
    played, preload = Needs.read(user_folder(game.name) / FILE_NAME), Needs()
    if kernels:
        preload = Needs(played.kernels, {"": True})
        preload.add_called_kernels()
    numba = kernels or ("numba" in sources.libraries and choices.kernels is None)
    netplay = _reads_players(game) if choices.netplay is None else choices.netplay
    return Plan(game, choices, sources, numba, netplay, preload, any(played.large.values()))


def _trial_run(game: Game, options: Mapping[str, Any]) -> bool:
    """Have the kernels note their calls. Returns whether the game has a `WarmUp`."""
    token = rehearsing.set(True)
    try:
        with App() as app:
            app.world.resource(Outside).sealed = True
            game.install(app, options).step(CHECK_TICKS)
            app.screenshot()
            return app.world.resource(Preloader).rehearse(app)
    finally:
        rehearsing.reset(token)


def _reads_players(game: Game) -> bool:
    """Ask the netplay plugin, by name, since the engine imports no plugin."""
    module = import_module(built_in_name("plugins.netplay.compatibility"))
    return bool(module.reads_players(game.path))
