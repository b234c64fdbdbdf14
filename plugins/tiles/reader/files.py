"""Opening a map's files: the map itself, and the tilesets, templates and images that it names."""

import codecs
import json
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from engine import EngineError, suggest
from plugins.tiles.reader.limits import MAX_BYTES, MAX_DEPTH, MAX_ELEMENTS
from plugins.tiles.reader.tmx import parse_xml

T = TypeVar("T")

_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put the name of a file, layer or object in front of each error raised inside."""
    try:
        yield
    except EngineError as error:
        raise EngineError(f"{place}: {error}") from None


class Files:
    """The files of one map."""

    def __init__(self, map_file: Path) -> None:
        self.folder = map_file.parent
        self.paths = {map_file: None}
        """Each file found so far, in order."""
        self._bytes = 0
        self._image_sizes: dict[Path, tuple[int, int]] = {}

    def find(self, what: str, name: str, referrer: Path) -> Path:
        """The file that `referrer` calls `name`."""
        path = resolve(name, referrer)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on too long a name)
            siblings = os.listdir(path.parent) if os.path.isdir(path.parent) else []  # noqa: PTH112, PTH208
            fix = suggest(path.name, siblings) or "; put it there, or correct the path in Tiled"
            raise EngineError(f"its {what} {name!r} is missing: there is no file {path}{fix}")
        self.paths[path] = None
        return path

    def read(self, path: Path, schema: type[T]) -> T:
        """Parse and validate a file. Its content tells XML from JSON, whatever its name."""
        try:
            with path.open("rb") as file:
                self._bytes += os.fstat(file.fileno()).st_size
                if self._bytes > MAX_BYTES:
                    raise EngineError(
                        f"the map's files are over {MAX_BYTES >> 20} MB; "
                        "in Tiled's map properties, choose a compressed tile layer format"
                    )
                data = file.read()
        except OSError as error:
            raise EngineError(f"it cannot be read ({error.strerror})") from None
        wanted = schema.__name__.lower()
        try:
            document = _parse(data, wanted)
            if (kind := document.get("type", wanted)) != wanted:
                raise EngineError(f"it is a {kind!s:.40}, not a Tiled {wanted}")
            return msgspec.convert(document, schema, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise EngineError(f"it is not a valid Tiled {wanted}: {error}") from None
        except RecursionError:
            raise EngineError(f"it is nested over {MAX_DEPTH} deep; use fewer groups") from None

    def image_size(self, path: Path) -> tuple[int, int]:
        """The size in the image's header. The size that a tileset states may be out of date."""
        from PIL import Image

        if path not in self._image_sizes:
            try:
                with warnings.catch_warnings(action="error"), Image.open(path) as image:
                    self._image_sizes[path] = image.size
            except (OSError, ValueError, Warning, Image.DecompressionBombError) as error:
                raise EngineError(
                    f"cannot read the image {path}: {error}; save it as a PNG"
                ) from None
        return self._image_sizes[path]


def resolve(name: str, referrer: Path) -> Path:
    """Tiled's paths are relative to the file that holds them, and may have Windows' separators."""
    return Path(os.path.normpath(referrer.parent / name.replace("\\", "/")))


def relative(path: Path, folder: Path) -> str:
    """The way from a folder to a file, with `/`. There is none between drives on Windows."""
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def _parse(data: bytes, wanted: str) -> dict[str, Any]:
    """A byte order mark overrules the encoding that XML declares: an editor adds only the mark."""
    encoding = None
    if data.startswith(_BYTE_ORDER_MARKS):
        data, encoding = data.decode(json.detect_encoding(data)).encode(), "UTF-8"
    data = data.lstrip()
    if data.startswith(b"<"):
        return parse_xml(data, encoding)
    if data.startswith(b"{"):
        return _parse_json(data)
    raise EngineError(f"it is not a Tiled {wanted}; save it from Tiled as XML or JSON")


def _parse_json(data: bytes) -> dict[str, Any]:
    if data.count(b"{") + data.count(b"[") > MAX_ELEMENTS:
        raise EngineError(f"it has over {MAX_ELEMENTS:,} elements; split the map")
    try:
        document: dict[str, Any] = json.loads(data)
    except ValueError as error:
        raise EngineError(f"it is not valid JSON ({error}); save it again from Tiled") from None
    return document
