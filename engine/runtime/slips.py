"""Noticing mistakes that raise no error, because all that they do is leave something idle."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType

from engine.ecs.query import Without
from engine.runtime.app import App
from engine.runtime.runner import Observer

_EVERY = 30
"""Ticks between two looks."""


class Slips(Observer):
    """Says each slip of the current app once, on standard error."""

    def __init__(self, app: Callable[[], App]) -> None:
        self._app = app
        self._ticks = 0
        self._said: set[str] = set()

    def after_tick(self) -> None:
        if self._ticks % _EVERY == 0:
            for slip in slips_of(self._app()):
                if slip not in self._said:
                    self._said.add(slip)
                    print(f"engine: warning: {slip}", file=sys.stderr)
        self._ticks += 1


def slips_of(app: App) -> Iterator[str]:
    """What the game has made that nothing will act on."""
    shapes, events = tuple(app.world._store.shapes_seen), app.world._channels
    components = dict.fromkeys(kind for shape in shapes for kind in shape)
    for kind in dict.fromkeys((*components, *events, *app.world._resources.by_kind)):
        package = _plugin_exporting(kind)
        if package is not None and package.plugin not in app._plugins:
            name = package.__name__.rpartition(".")[2]
            yield f"{kind.__name__} does nothing without its plugin; call app.use({name})"
        elif package is not None and kind in components and kind in events:
            yield f"{kind.__name__} is both spawned and sent; send events, and spawn components"
    for shape in shapes:
        for kind in shape:
            for need in getattr(kind, "__needs__", ()):
                # An entity may pass through such a shape on its way to being whole.
                if need not in shape and len(app.world.query(kind, Without[need])):  # type: ignore[valid-type]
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
