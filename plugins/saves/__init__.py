"""Dataclasses that last from one run to the next, and saving the whole game to a slot."""

from typing import TypeVar

from engine import App, Stage
from plugins.saves.keeping import SaveProblem, Saves, save_changes
from plugins.saves.schema import Migration, Schema
from plugins.saves.slots import GameLoaded, GameSaved, LoadGame, SaveGame, SlotKeeper, saved_slots

__all__ = [
    "GameLoaded",
    "GameSaved",
    "LoadGame",
    "SaveGame",
    "SaveProblem",
    "keep",
    "plugin",
    "save_changes",
    "saved_slots",
]

T = TypeVar("T")


def plugin(app: App) -> None:
    """Answer `SaveGame` and `LoadGame`, and write the kept resources that have changed.

    `keep` uses this for you.
    """
    app.add(Stage.REACT, save_changes, SlotKeeper(app).save_and_load, place="last", always=True)
    app.world.on_close(lambda: app.world.resource(Saves).write_changes(app.world))


def keep(
    app: App, kind: type[T], *, name: str = "", version: int = 1, migrate: Migration | None = None
) -> T:
    """Load the dataclass `kind`, insert it as a resource, and save it whenever it has changed.

    The file is `name`.json, by default the class name in lower case. `migrate(data, n)` takes the
    dict that version `n` saved and returns that of version `n + 1`.
    """
    schema = Schema(kind, name, version, migrate)
    app.use(plugin)
    app.world.resource(Saves).load(schema, app.world)
    return app.world.resource(kind)
