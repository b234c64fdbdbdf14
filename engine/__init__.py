"""A 2D game engine. A game is components, systems over them, and a plugin that registers both.

What `__all__` lists is the public interface. Everything else is internal.
"""

import os

from engine.collector import collector_paused

with collector_paused():
    from engine.columns.batch import Batch
    from engine.columns.layout import columnar
    from engine.ecs.events import Events
    from engine.ecs.query import Entity, Query, Without
    from engine.ecs.resources import AutoResource, State, Transient
    from engine.ecs.world import World
    from engine.errors import EngineError, suggest
    from engine.files import write_atomically
    from engine.kernels.kernel import kernel
    from engine.loading.game import find_game, load
    from engine.loading.options import option
    from engine.resources.assets import Assets
    from engine.resources.input import Input
    from engine.resources.outside import Outside
    from engine.resources.rng import Rng
    from engine.resources.time import Time
    from engine.resources.window import Canvas, Quit, Window
    from engine.runtime.app import App
    from engine.runtime.schedule import Enter, Exit, Stage

# pygame greets on standard output when it is imported, which none of the above has done.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

__all__ = [
    "App",
    "Assets",
    "AutoResource",
    "Batch",
    "Canvas",
    "EngineError",
    "Enter",
    "Entity",
    "Events",
    "Exit",
    "Input",
    "Outside",
    "Query",
    "Quit",
    "Rng",
    "Stage",
    "State",
    "Time",
    "Transient",
    "Window",
    "Without",
    "World",
    "columnar",
    "find_game",
    "kernel",
    "load",
    "option",
    "suggest",
    "write_atomically",
]
