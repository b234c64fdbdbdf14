"""Writing a file so that a crash cannot leave half of it."""

import os
from pathlib import Path

from engine.errors import EngineError


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Replace the file at `path` with `data` in one step, making its folder if need be."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise EngineError(f"cannot write {path}: {error.strerror}") from None
