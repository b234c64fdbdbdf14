"""A game's own fragment shader, run over the whole frame."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from engine import Assets, Cache, EngineError, World

_MAX_BYTES = 2**20


@dataclass
class ScreenShader:
    """A resource: a GLSL 3.30 fragment shader that the GPU renderer runs over each frame.

    The CPU renderer shows the frame without it.
    """

    file: str | Path | None
    """An asset's name or a path. None turns the effect off."""
    uniforms: dict[str, float | tuple[float, ...]] = field(default_factory=dict)
    """Values for the shader's own uniforms. Change them at any time."""


class ShaderSources(Cache):
    """The text of shader files, which is read again when an asset has changed."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._read: dict[str | Path, tuple[int, Path, str]] = {}

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def read(self, file: str | Path) -> tuple[Path, str]:
        """The file's path and its text."""
        if file not in self._read or self._read[file][0] != self._assets.version:
            path = self._assets.find(file)
            self._read[file] = self._assets.version, path, _text_of(path)
        return self._read[file][1:]


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise EngineError(f"the shader {path} is over 1 MB; give a GLSL source file")
        data = path.read_bytes()
    except OSError as error:
        raise EngineError(f"cannot read the shader {path}: {error.strerror}") from None
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    # GLSL is ASCII outside comments, and some drivers refuse other characters inside them too.
    text = data.decode(encoding, "replace").encode("ascii", "replace").decode()
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "?")
