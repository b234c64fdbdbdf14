"""Copying the licences of what a build bundles into its `licenses` folder."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from engine.build.freezing import Contents
from engine.build.sources import Sources

_LICENSE_FILE = re.compile(r"(licen[sc]e|copying|notice|lgpl|ofl)[\w.-]*(?<!\.py)(?<!\.pyc)", re.I)


def write_licenses(folder: Path, contents: Contents, sources: Sources) -> None:
    """Make `folder`, with a subfolder for each part and a list of them all."""
    owners = packages_distributions()
    names = {name for package in contents.packages for name in owners.get(package, ())}
    libraries = {each.name: each for each in map(distribution, {*names, "engine2d", "pyinstaller"})}
    stdlib, project = Path(sysconfig.get_path("stdlib")), (sources.game, sources.root, sources.base)
    system = [path for path in contents.system_libraries if not _is_pythons(Path(path))]
    parts = {
        "game": _licenses_in(project),
        f"Python-{platform.python_version()}": _licenses_in([stdlib, Path(sys.base_prefix)]),
        **{f"{name}-{each.version}": _licenses_of(each) for name, each in libraries.items()},
        **{Path(path).name: _debian_copyright(path) for path in system},
    }
    lines = ["This program contains the parts below. The folders here hold their licences.\n"]
    for part, found in sorted(parts.items(), key=lambda item: item[0].lower()):
        files = list(dict.fromkeys(found))
        for number, file in enumerate(files):
            is_unique = [each.name for each in files].count(file.name) == 1
            (folder / part).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(
                file, folder / part / (file.name if is_unique else f"{number}-{file.name}")
            )
        if files or part != "game":
            lines.append(part if files else f"{part} (came with no licence file of its own)")
    (folder / "README.txt").write_text("\n".join(lines) + "\n", "utf-8")


def _is_pythons(library: Path) -> bool:
    return library.name.lower().startswith(("libpython", "python"))


def _licenses_in(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in filter(Path.is_dir, folders):
        yield from (f for f in sorted(folder.iterdir()) if _is_license(f))


def _licenses_of(library: Distribution) -> Iterator[Path]:
    for file in library.files or ():
        path = Path(str(file.locate()))
        if _is_license(path) or (file.parts[1:2] == ("licenses",) and path.is_file()):
            yield path


def _is_license(file: Path) -> bool:
    return bool(_LICENSE_FILE.fullmatch(file.name)) and file.is_file()


def _debian_copyright(library: str) -> Iterator[Path]:
    """On Debian and Ubuntu, the notice of the package that a system library comes from."""
    if shutil.which("dpkg-query"):
        command = ["dpkg-query", "--search", f"*/{Path(library).name}"]
        owner = subprocess.run(command, capture_output=True, text=True).stdout.partition(":")[0]
        yield from filter(Path.is_file, [Path("/usr/share/doc", owner, "copyright")])
