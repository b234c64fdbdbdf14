"""Warnings about mistakes that raise no error, such as a component without its plugin."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType

from engine.ecs.query import Without
from engine.runtime.app import App
from engine.runtime.runner import Observer
from engine.terminal import warn

_EVERY = 30
"""Ticks between two searches."""


class Warnings(Observer):
    """Prints each warning about the current app once, on standard error."""

    def __init__(self, app: Callable[[], App]) -> None:
        self._app = app
        self._ticks = 0
        self._said: set[str] = set()

    def after_tick(self) -> None:
        if self._ticks % _EVERY == 0:
            for warning in warnings_about(self._app()):
                if warning not in self._said:
                    self._said.add(warning)
                    warn(f"warning: {warning}")
        self._ticks += 1


def warnings_about(app: App) -> Iterator[str]:
    """What the game has made that nothing will act on."""
    archetypes, events = tuple(app.world.data.store.archetypes_seen), app.world.data.queues
    components = dict.fromkeys(kind for archetype in archetypes for kind in archetype)
    for kind in dict.fromkeys((*components, *events, *app.world.data.resources.by_kind)):
        package = _plugin_exporting(kind)
        if package is not None and package.plugin not in app.plugins:
            name = package.__name__.rpartition(".")[2]
            yield f"{kind.__name__} does nothing without its plugin; call app.use({name})"
        elif package is not None and kind in components and kind in events:
            yield f"{kind.__name__} is both spawned and sent; send events, and spawn components"
    for archetype in archetypes:
        for kind in archetype:
            for need in getattr(kind, "__needs__", ()):
                # An entity may pass through such an archetype on its way to being whole.
                if need not in archetype and len(app.world.query(kind, Without[need])):  # type: ignore[valid-type]
                    yield (
                        f"an entity's {kind.__name__} does nothing without a {need.__name__}; "
                        f"spawn it with {need.__name__}() too"
                    )


@cache
def _plugin_exporting(kind: type) -> ModuleType | None:
    name = kind.__module__
    while name:
        module = sys.modules.get(name)
        if hasattr(module, "plugin") and kind.__name__ in getattr(module, "__all__", ()):
            return module
        name = name.rpartition(".")[0]
    return None
