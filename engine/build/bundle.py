"""The steps of a build, from a plan to a checked folder and its zip file."""

from __future__ import annotations

import json
import py_compile
import re
import shutil
import sys
import zipfile
from collections.abc import Callable
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from engine.build.archive import Size, write_zip
from engine.build.freezing import freeze
from engine.build.licenses import write_licenses
from engine.build.plan import Plan
from engine.build.self_check import check_build
from engine.build.sources import MARKER, is_a_build
from engine.errors import EngineError
from engine.loading.finder import search_path
from engine.loading.preload import FILE_NAME

_UNFIT_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. -]|[. ]$|^$'
    r"|^(con|prn|aux|nul|com\d|lpt\d|_internal|licenses)(\.|$)",
    re.IGNORECASE,
)
_ICON_SIDE = 256


class Result(NamedTuple):
    program: Path
    zip_file: Path
    sizes: list[Size]
    verdict: str


def check_destination(out: Path, name: str) -> None:
    """Raise if a build of this name cannot go there, or would replace anything but a build."""
    if _UNFIT_NAME.search(name) or len(name.encode(errors="replace")) > 100:
        raise EngineError(f"{name!r} cannot be a file's name on every system; give another --name")
    for path in (out / name, out / f"{name}.zip"):
        if path.exists() and not is_a_build(out / name) and not _is_a_zipped_build(path, name):
            raise EngineError(f"{path} exists and is not an earlier build; give another --out")


def _is_a_zipped_build(path: Path, name: str) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, f"{name}/_internal/{MARKER}").exists()


def build(
    plan: Plan, out: Path, typed_name: str, flags: list[str], say: Callable[[str], object]
) -> Result:
    """Make `out/NAME/` and `out/NAME.zip`. An earlier build stays until this one has passed.

    The self-check runs the source as `typed_name`, and gives both sides the `flags`.
    """
    name = plan.choices.name
    executable = f"{name}.exe" if sys.platform == "win32" else name
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".engine-", dir=out, ignore_cleanup_errors=True) as scratch:
            work = Path(scratch).resolve()
            icon = _square_icon(plan.choices.icon, work / "icon.png")
            say("Collecting Python and the libraries (about a minute)...")
            folder, contents = freeze(plan, work, icon)
            _add_game(plan, folder / "_internal", icon)
            write_licenses(folder / "licenses", contents, plan.sources)
            say("Running the result beside the source...")
            verdict = check_build(plan, folder / executable, typed_name, flags)
            sizes = write_zip(folder, work / "build.zip")
            if (out / name).exists():
                (out / name).rename(work / "earlier")
            folder.rename(out / name)
            (work / "build.zip").replace(out / f"{name}.zip")
    except OSError as error:
        raise EngineError(f"cannot build in {out}: {error}") from None
    return Result(out / name / executable, out / f"{name}.zip", sizes, verdict)


def _square_icon(source: Path | None, target: Path) -> Path | None:
    if source is None:
        return None
    from PIL import Image, ImageOps

    try:
        with Image.open(source) as image:
            hard_edges = max(image.size) <= _ICON_SIDE // 4  # pixel art
            method = Image.Resampling.NEAREST if hard_edges else Image.Resampling.LANCZOS
            square = ImageOps.pad(image.convert("RGBA"), (_ICON_SIDE, _ICON_SIDE), method)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise EngineError(f"cannot use {source} as the icon ({error}); give a PNG file") from None
    square.save(target)
    return target


def _add_game(plan: Plan, internal: Path, icon: Path | None) -> None:
    sources, bundled = plan.sources, internal / "engine/_bundled"
    for file in sources.files:
        target = internal / "project" / sources.relative(file)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
        if file.suffix == ".py":
            _compile(target, sources.relative(file))
    (internal / "project" / sources.relative(sources.root)).mkdir(parents=True, exist_ok=True)
    if icon is not None:
        shutil.copyfile(icon, bundled / "icon.png")
    (bundled / FILE_NAME).write_bytes(bytes(plan.preload))
    start = {
        "name": plan.choices.name,
        "game": sources.relative(sources.game),
        "root": sources.relative(sources.root),
        "search": [*map(sources.relative, search_path(sources.game, sources.root))],
        "netplay": plan.netplay,
    }
    (internal / MARKER).write_text(json.dumps(start, indent=1), "utf-8")


def _compile(file: Path, shown_as: str) -> None:
    """The player's folder may be read-only, and unzipping changes the times of files."""
    cached = file.parent / "__pycache__" / Path(cache_from_source(file)).name
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
    py_compile.compile(str(file), str(cached), shown_as, invalidation_mode=by_hash, quiet=2)
