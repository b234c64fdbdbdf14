"""Deciding what a build must hold, from the game's code and from a short run of it."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from engine.build.sources import Sources, find_sources
from engine.errors import EngineError
from engine.kernels.kernel import rehearsing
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
    netplay = _reads_players(sources) if choices.netplay is None else choices.netplay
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


def _reads_players(sources: Sources) -> bool:
    """Whether the game's code names `Players`, or gives a built-in component a `player=`."""
    for file in sources.files:
        try:
            nodes = ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else iter(())
        except (SyntaxError, ValueError):
            continue
        for node in nodes:
            if _last_name(node) == "Players":
                return True
            if isinstance(node, ast.Attribute) and ast.unparse(node) == "app.players":
                return True
            is_keys = isinstance(node, ast.Call) and _last_name(node.func) in _TAKE_A_PLAYER
            if is_keys and any(each.arg == "player" for each in getattr(node, "keywords", ())):
                return True
    return False


_TAKE_A_PLAYER = ("KeyMovement", "CharacterKeys")


def _last_name(node: ast.AST) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)
