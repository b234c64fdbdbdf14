"""Loading the kept resources, and noticing when they change."""

import json
from dataclasses import dataclass
from functools import partial

from engine import AutoResource, EngineError, Outside, Time, Transient, World
from plugins.audio import Volume
from plugins.saves.file import SaveFile
from plugins.saves.schema import Data, Schema, with_unknown

SECONDS_BETWEEN_WRITES = 1


@dataclass(frozen=True)
class SaveProblem:
    """A kept resource did not load whole, or a slot could not be saved or loaded."""

    message: str
    """For the player: which file, what is wrong, and what became of it."""


@dataclass
class _Kept:
    schema: Schema
    file: SaveFile
    stored: Data
    """What the file held at the start."""
    known: Data
    """As much of that as the dataclass took in."""
    written: Data

    def write(self, data: Data) -> None:
        if self.file.write(with_unknown(data, self.stored, self.known)):
            self.written = data


class Saves(AutoResource, Transient):
    """All that `keep` was asked to keep, by file name."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self.unreported: list[SaveProblem] = []

    @property
    def kinds(self) -> list[type]:
        """The classes of the kept resources."""
        return [kept.schema.kind for kept in self._kept.values()]

    def load(self, schema: Schema, world: World) -> None:
        """Insert the resource as it was saved, or with its defaults."""
        name, outside = schema.name.lower(), world.resource(Outside)
        if name in self._kept or any(k.schema.kind is schema.kind for k in self._kept.values()):
            raise EngineError(
                f"{schema.kind.__name__} or its file {schema.name}.json is kept already; "
                "call keep once for each dataclass, with a name= if two are called alike"
            )
        file = SaveFile(schema, outside)
        found = outside.fetch(f"save {name}", file.read) or {}
        if "problem" in found:
            self.unreported.append(SaveProblem(found["problem"]))
        stored = json.loads(found.get("data", "{}"))
        world.insert(instance := schema.to_instance(stored))
        known, _ = schema.to_data(instance, {})
        self._kept[name] = _Kept(schema, file, stored, known, written=known)

    def write_changes(self, world: World) -> None:
        """Write each resource that differs from what was last written."""
        outside, problems = world.resource(Outside), []
        for kept in self._kept.values():
            if outside.guest and kept.schema.kind is not Volume:  # the others are the host's
                continue
            # In tests too, where nothing is written.
            data, problem = kept.schema.to_data(world.resource(kept.schema.kind), kept.written)
            problems += [problem] if problem else []
            if data != kept.written:
                outside.act(partial(kept.write, data))
        if problems:
            raise problems[0]


def save_changes(saves: Saves, time: Time, world: World) -> None:
    """Report any save that did not load, and once a second write those that have changed."""
    while saves.unreported:
        world.send(saves.unreported.pop(0))
    if time.tick % max(round(SECONDS_BETWEEN_WRITES / time.dt), 1) == 0:
        saves.write_changes(world)
