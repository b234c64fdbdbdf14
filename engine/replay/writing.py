"""Putting a replay on the disk, where it destroys nothing."""

from contextlib import suppress
from pathlib import Path

from engine.errors import EngineError
from engine.replay.format import SIGNATURE, Packer
from engine.terminal import shell_command, warn


class GrowingFile:
    """Hands each block to the system at once, so that it outlives a kill."""

    def __init__(self, path: Path) -> None:
        self._path, self._packer = path, Packer()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb")
        except OSError as error:
            raise EngineError(f"cannot write {path}: {error.strerror}") from None

    def append(self, text: bytes) -> None:
        """Add a block. A full disk ends the recording, but not the game."""
        if self._file.closed:
            return
        try:
            self._file.write(self._packer.pack(text))
            self._file.flush()
        except OSError as error:
            self.give_up(str(error.strerror))

    def give_up(self, reason: str) -> None:
        """Leave the file as it is, and tell the player."""
        warn(f"the recording in {self._path} stops here: {reason}")
        self.close()

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


def refuse_other_file(path: Path) -> None:
    """Raise if a replay written at `path` would destroy something else."""
    if path.is_dir():
        raise EngineError(f"{path} is a folder; name a file, such as {path / 'run.replay'}")
    with suppress(OSError):
        if path.suffix != ".replay" and path.is_file():
            with path.open("rb") as file:
                start = file.read(len(SIGNATURE))
            if not SIGNATURE.startswith(start):
                raise EngineError(f"{path} exists and is no replay; choose another name")


def command_for(path: Path) -> str:
    """What to type to watch a replay."""
    return shell_command("engine", "replay", str(path))
