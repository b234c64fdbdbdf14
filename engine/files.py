"""Writing files safely: a crash cannot leave half of one, and a new one replaces no other."""

import os
import re
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import get_ident

from engine.errors import EngineError

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
"""The waits between attempts to replace a file."""

_REPLACE_CAN_BE_BLOCKED = sys.platform == "win32"


def unused_path(path: Path) -> Path:
    """Return `path` if nothing is there, or else the first free one of `name-2.ext`, `name-3.ext`.

    A broken symbolic link counts as taken.
    """
    candidates = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(each for each in candidates if not os.path.lexists(each))


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Replace the file at `path` with `data` in one step, creating its folder if necessary.

    After a crash or a power cut the file holds either the old data or the new.
    """
    target = path.resolve()
    temporary = target.with_name(f".engine-{os.getpid()}-{get_ident()}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_files(target)
        try:
            # A writer on another machine may take our temporary file for an abandoned one. On
            # Windows, virus scanners, indexers and cloud storage also hold files open for a moment.
            passing = [FileNotFoundError, *([PermissionError] if _REPLACE_CAN_BE_BLOCKED else [])]
            for wait in _RETRY_SECONDS:
                with suppress(*passing):
                    _write_and_replace(temporary, target, data, mode)
                    return
                time.sleep(wait)
            _write_and_replace(temporary, target, data, mode)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise EngineError(f"cannot write {path}: {error.strerror}") from None


def _write_and_replace(temporary: Path, target: Path, data: bytes, mode: int) -> None:
    with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        _flush_to_disk(file.fileno())
    temporary.replace(target)


def _flush_to_disk(descriptor: int) -> None:
    if sys.platform == "darwin":  # where `fsync` leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # network file systems do not support it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _remove_abandoned_files(target: Path) -> None:
    """Delete the temporary files that killed writers left in the target's folder."""
    # The second form is that of release 0.1.0.
    pattern = re.compile(rf"\.(?:engine-(\d+)-\d+|{re.escape(target.name)}\.(\d+))\.tmp")
    with suppress(OSError), os.scandir(target.parent) as entries:
        for entry in entries:
            if (match := pattern.fullmatch(entry.name)) and not _is_writing(match[1] or match[2]):
                with suppress(OSError):
                    Path(entry).unlink()


def _is_writing(process_id: str) -> bool:
    if sys.platform == "win32":  # which refuses to delete an open file, and has no signal 0
        return False
    try:
        os.kill(int(process_id), 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:  # another user's process
        pass
    return True
