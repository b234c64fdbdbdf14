"""What `engine check --reach` looks for."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from engine.errors import EngineError, suggest
from engine.runtime.app import App
from engine.runtime.sources import is_built_in
from engine.snapshots.classes import all_classes


class Goal(NamedTuple):
    """A state such as `Phase.WON`, or the class name of an event."""

    name: str

    def is_reached(self, app: App) -> bool:
        kind, _, member = self.name.partition(".")
        if member:
            states = app.runner.entered.values()
            return any(state.name == member and type(state).__name__ == kind for state in states)
        queues = app.world.data.queues.items()
        return any(q.end > q.tick_start and each.__name__ == kind for each, q in queues)

    def check(self, app: App) -> None:
        """Refuse a name that the game does not have, rather than search for it in vain."""
        packages = {module.partition(".")[0] for module in app.snapshots.identity.modules}
        classes = [
            kind
            for kind in all_classes()
            if is_built_in(kind) or str(kind.__module__).partition(".")[0] in packages
        ]
        classes += [*app.world.data.queues, *app.world.data.resources.by_kind]
        enums = [kind for kind in classes if issubclass(kind, Enum)]
        states = [f"{kind.__name__}.{member}" for kind in enums for member in kind.__members__]
        names = [*states, *(kind.__name__ for kind in classes if kind not in enums)]
        if self.name not in names:
            same_member = [state for state in states if state.endswith(f".{self.name}")]
            fix = suggest(same_member[0] if same_member else self.name, names)
            raise EngineError(
                f"the game has no state or event {self.name!r}"
                + (fix or "; give a state as Phase.WON, or the class name of an event")
            )
