"""Zipping a build, and adding up its size by part."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_PARTS = {
    "project": "the game",
    "engine": "engine",
    "plugins": "engine",
    "numpy": "NumPy",
    "pygame": "pygame and SDL",
    "pygame_ce": "pygame and SDL",
    "PIL": "Pillow",
    "pillow": "Pillow",
    "numba": "numba and LLVM",
    "llvmlite": "numba and LLVM",
}


class Size(NamedTuple):
    """One part of a build, in bytes."""

    part: str
    unpacked: int
    zipped: int


def write_zip(folder: Path, file: Path) -> list[Size]:
    """Zip the folder with its name, file modes and links. Returns its parts, largest first."""
    unpacked: Counter[str] = Counter()
    zipped: Counter[str] = Counter()
    with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_symlink():
                link = ZipInfo(name)
                link.create_system, link.external_attr = 3, path.lstat().st_mode << 16  # 3: Unix
                archive.writestr(link, os.fspath(path.readlink()))
            elif path.is_file():
                archive.write(path, name)
        for entry in archive.infolist():
            part = _part_of(PurePosixPath(entry.filename).parts[1:])
            unpacked[part] += entry.file_size
            zipped[part] += entry.compress_size
    return [Size(part, unpacked[part], size) for part, size in zipped.most_common()]


def _part_of(path: tuple[str, ...]) -> str:
    if path[0] != "_internal":
        return "licences" if path[0] == "licenses" else "the program, with the libraries' bytecode"
    name = path[1].removesuffix(".libs")
    if name.startswith("SDL2"):  # on Windows
        return _PARTS["pygame"]
    is_package = len(path) > 2 and name.isidentifier()
    return _PARTS.get(name, name if is_package else "Python and system libraries")
