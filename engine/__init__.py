"""A 2D game engine. A game is components, systems over them, and a plugin that registers both.

What `__all__` lists is the public interface. Everything else is internal.
"""

import os

from engine.collector import collector_paused

with collector_paused():
    from engine.columns.batch import Batch
    from engine.columns.columnar import columnar
    from engine.ecs.events import Events
    from engine.ecs.query import Entity, Query, Without
    from engine.ecs.resources import AutoResource, Cache, State, Transient
    from engine.ecs.time import Time
    from engine.ecs.world import World
    from engine.errors import EngineError, suggest
    from engine.files import unused_path, write_atomically
    from engine.kernels.kernel import kernel
    from engine.launch import run
    from engine.loading.game import find_game, load
    from engine.loading.preload import WarmUp
    from engine.lru import LruCache
    from engine.resources.assets import Assets
    from engine.resources.input import Input, KeyMap
    from engine.resources.outside import Outside
    from engine.resources.players import Players
    from engine.resources.rng import Rng
    from engine.resources.window import Canvas, Display, Quit, Window
    from engine.runtime.app import App
    from engine.runtime.options import option
    from engine.runtime.schedule import Enter, Exit, Stage
    from engine.runtime.snapshot import Snapshot
    from engine.terminal import printable

# pygame greets on standard output when it is imported, which none of the above has done.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

__all__ = [
    "App",
    "Assets",
    "AutoResource",
    "Batch",
    "Cache",
    "Canvas",
    "Display",
    "EngineError",
    "Enter",
    "Entity",
    "Events",
    "Exit",
    "Input",
    "KeyMap",
    "LruCache",
    "Outside",
    "Players",
    "Query",
    "Quit",
    "Rng",
    "Snapshot",
    "Stage",
    "State",
    "Time",
    "Transient",
    "WarmUp",
    "Window",
    "Without",
    "World",
    "columnar",
    "find_game",
    "kernel",
    "load",
    "option",
    "printable",
    "run",
    "suggest",
    "unused_path",
    "write_atomically",
]
