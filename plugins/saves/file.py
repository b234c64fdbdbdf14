"""A save on the disk. Call all this inside `Outside.fetch` or `Outside.act`."""

import json
import sys
from pathlib import Path

from engine import EngineError, Outside, printable, unused_path, write_atomically
from plugins.saves.schema import DamagedError, Data, Schema

MAX_BYTES = 16 * 2**20


class SaveFile:
    """Never writes over a file unless it has understood it."""

    def __init__(self, schema: Schema, outside: Outside) -> None:
        self._schema, self._outside = schema, outside
        self._path: Path | None = None
        """Set once it is safe to write there."""
        self._old: tuple[str, bytes] | None = None
        """The label and content of an older version's file, to be copied before the first write."""
        self._failing = False

    def read(self) -> dict[str, str]:
        """The "data" as JSON text and any "problem", or neither if there is no file."""
        if self._outside.user_folder is None:
            return {}
        path = self._outside.user_folder / f"{self._schema.name}.json"
        try:
            return self._read(path)
        except (EngineError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            return _problem(f"cannot use {path}: {reason}. It is left alone, and nothing is saved.")

    def write(self, data: Data) -> bool:
        """Returns False, having said why the first time, if it is worth trying again."""
        if self._path is None:
            return True
        content = self._schema.encode(data)
        try:
            if len(content) > MAX_BYTES:
                raise EngineError(f"{self._path} would be over {MAX_BYTES >> 20} MB")
            if self._old is not None:
                write_atomically(_unused(self._path, self._old[0]), self._old[1])
                self._old = None
            write_atomically(self._path, content)
        except (EngineError, OSError) as error:
            if not self._failing:
                _problem(f"the game is not being saved: {error}")
            self._failing = True
        else:
            self._failing = False
        return not self._failing

    def _read(self, path: Path) -> dict[str, str]:
        if not path.exists():
            self._path = path
            return {}
        if path.stat().st_size > MAX_BYTES:
            raise EngineError(f"it is over the limit of {MAX_BYTES >> 20} MB")
        content = path.read_bytes()
        try:
            version, data = self._schema.decode(content)
        except DamagedError as error:
            aside = path.rename(_unused(path, "damaged"))
            self._path = path
            return _problem(f"{path} is damaged ({error}). It is set aside as {aside.name}.")
        self._path = path
        if version < self._schema.version:
            self._old = (f"version-{version}", content)
        data, problems = self._schema.salvage(data)
        if not problems:
            return {"data": json.dumps(data)}
        aside = _unused(path, "damaged")
        write_atomically(aside, content)
        write_atomically(path, self._schema.encode(data))
        message = (
            f"{path} is damaged ({'; '.join(problems.values())}). The rest of it is loaded, and "
            f"it is set aside as {aside.name}."
        )
        return {"data": json.dumps(data)} | _problem(message)


def _unused(path: Path, label: str) -> Path:
    return unused_path(path.with_suffix(f".{label}.json"))


def _problem(message: str) -> dict[str, str]:
    print(printable(message), file=sys.stderr)
    return {"problem": message}
