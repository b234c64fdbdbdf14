"""Saving the whole game to a named slot, and loading it again."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from engine import (
    App,
    AutoResource,
    EngineError,
    Events,
    Input,
    Outside,
    Transient,
    World,
    write_atomically,
)
from plugins.audio import Volume
from plugins.saves.keeping import SaveProblem, Saves

MAX_BYTES = 256 * 2**20
_PREFIX, _SUFFIX = "slot-", ".snapshot"


@dataclass(frozen=True)
class SaveGame:
    """Send this to save the whole game, as it is at the end of the tick."""

    slot: str = "quick"


@dataclass(frozen=True)
class LoadGame:
    """Send this to go back to a saved game at the end of the tick.

    `Volume`, the resources of `keep` and the keys that are held stay as they are.
    """

    slot: str = "quick"


@dataclass(frozen=True)
class GameSaved:
    """The slot has been written."""

    slot: str


@dataclass(frozen=True)
class GameLoaded:
    """The game has just been loaded from the slot."""

    slot: str


class SlotFiles(AutoResource, Transient):
    """The slots in the player's folder, or in memory where there is none. Use it in a `fetch`."""

    def __init__(self) -> None:
        self._memory: dict[str, bytes] = {}

    def write(self, folder: Path | None, slot: str, data: bytes) -> None:
        if folder is None:
            self._memory[slot] = data
        else:
            write_atomically(_path(folder, slot), data)

    def read(self, folder: Path | None, slot: str) -> bytes | None:
        if folder is None:
            return self._memory.get(slot)
        try:
            with _path(folder, slot).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise EngineError(f"cannot read {_path(folder, slot)}: {error.strerror}") from None

    def names(self, folder: Path | None) -> list[str]:
        if folder is None:
            return sorted(self._memory)
        files = folder.glob(f"{_PREFIX}*{_SUFFIX}")
        return sorted(unquote(file.stem.removeprefix(_PREFIX)) for file in files)


def saved_slots(world: World) -> list[str]:
    """The names of the slots that hold a saved game, sorted."""
    outside, files = world.resource(Outside), world.resource(SlotFiles)
    return outside.fetch("slots", lambda: files.names(outside.user_folder)) or []


class SlotKeeper:
    """The system that answers `SaveGame` and `LoadGame`, once the tick is over."""

    def __init__(self, app: App) -> None:
        self._app, self._world = app, app.world

    def save_and_load(self, saves: Events[SaveGame], loads: Events[LoadGame]) -> None:
        for save in saves:
            self._app.defer(partial(self._save, str(save.slot)))
        for load in loads:
            self._app.defer(partial(self._load, str(load.slot)))

    def _save(self, slot: str) -> None:
        outside = self._world.resource(Outside)

        def write() -> str:
            data = bytes(self._app.snapshot())  # a failure here is the game's, so it is raised
            try:
                self._world.resource(SlotFiles).write(outside.user_folder, slot, data)
            except EngineError as error:
                return str(error)
            return ""

        if problem := outside.fetch(f"save slot {slot}", write):
            self._world.send(SaveProblem(f"The game was not saved: {problem}"))
        elif problem is not None:
            self._world.send(GameSaved(slot))

    def _load(self, slot: str) -> None:
        world, outside = self._world, self._world.resource(Outside)
        read = partial(world.resource(SlotFiles).read, outside.user_folder, slot)
        try:
            if (data := outside.fetch(f"load slot {slot}", read)) is None:
                raise EngineError("nothing has been saved there")
            self._app.restore(data, keep=(Input, Volume, *world.resource(Saves).kinds))
        except EngineError as error:
            world.send(SaveProblem(f"Cannot load {slot!r}: {error}"))
        else:
            world.send(GameLoaded(slot))


def _path(folder: Path, slot: str) -> Path:
    """A slot may be named by a player, so its name is quoted."""
    return folder / f"{_PREFIX}{quote(slot, safe='', errors='replace')}{_SUFFIX}"
