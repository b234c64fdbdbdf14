"""Loading what a `Sprite` names as its image, and keeping it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import ceil, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

import pygame
from pygame import Surface

from engine import Assets, AutoResource, EngineError, LruCache, Transient, World
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.clips import Clip

if TYPE_CHECKING:
    import PIL.Image


class ImageSource(ABC):
    """Base of an image that code makes. Subclass it as a frozen dataclass, so that it is data."""

    @abstractmethod
    def load(self, world: World) -> Surface:
        """Make the picture. It is cached, so equal instances must give the same one."""


Image: TypeAlias = str | Path | Surface | ImageSource | tuple[str | Path, ...]

_CACHE_BYTES = 64 * MEGABYTE


@dataclass(eq=False, repr=False)
class Source:
    """An image's pixels, with premultiplied alpha. Several frames are packed into one sheet."""

    surface: Surface
    number: int
    """Never given to another, so it stands for the pixels in a cache's keys."""
    grid: tuple[int, int] = (1, 1)
    """The columns and rows of the packed frames."""
    count: int = 1
    """How many frames there are. The last row may not be full."""
    seconds: Sequence[float] = ()
    """How long each frame lasts, if the file says."""
    clips: Mapping[str, Clip] = field(default_factory=dict)


STILL = Source(Surface((0, 0), depth=32), 0)
"""Stands in for an image that is not read: one frame, with no pixels."""


class Images(AutoResource, Transient):
    """The images of one world. They are read anew when an asset has changed."""

    def __init__(self, world: World) -> None:
        self._world, self._assets = world, world.resource(Assets)
        self._version = self._assets.version
        self._sources: LruCache[Image, Source] = LruCache(_CACHE_BYTES, _bytes_of)
        self._numbers = count(1)
        self._asked: list[Image | None] = []
        self._answer: list[Source] = []
        self._in_use: dict[Image | None, Source] = {}
        """The sources of the latest `load`, which stay even if they outgrow the cache."""

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def source(self, image: Image) -> Source:
        """The source of one image."""
        self._forget_if_changed()
        return self._in_use.get(image) or self._sources.get(image, self._read)

    def load(self, images: Sequence[Image | None]) -> list[Source]:
        """The source of each image. Asking for the same ones again gives the same list."""
        self._forget_if_changed()
        if (asked := list(images)) != self._asked:
            self._answer = [STILL if image is None else self.source(image) for image in asked]
            self._asked, self._in_use = asked, dict(zip(asked, self._answer, strict=True))
        return self._answer

    def _forget_if_changed(self) -> None:
        if self._version != self._assets.version:
            self._version, self._asked, self._answer = self._assets.version, [], []
            self._in_use.clear()
            self._sources.clear()

    def _read(self, image: Image) -> Source:
        number = next(self._numbers)
        if isinstance(image, ImageSource):
            image = image.load(self._world)
        if isinstance(image, Surface):
            return Source(_premultiplied(image), number)
        files = image if isinstance(image, tuple) else (image,)
        if not files or not all(isinstance(file, str | Path) for file in files):
            raise EngineError(
                f"a Sprite's image is {image!r}; give a file's name, a list of them, or a Surface"
            )
        frames, seconds, clips = _read_frames([self._assets.find(file) for file in files])
        sheet, grid = _packed(frames)
        surface = _premultiplied(pygame.image.frombuffer(sheet.tobytes(), sheet.size, "RGBA"))
        return Source(surface, number, grid, len(frames), seconds, clips)


def read_image(path: Path) -> Surface:
    """An image file as a new surface with per-pixel alpha. `Assets.find` gives an asset's path."""
    from plugins.render.sprites.image_files import decode_image

    image = decode_image(path)
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


def _read_frames(paths: list[Path]) -> tuple[list[PIL.Image.Image], list[float], dict[str, Clip]]:
    """The frames, their seconds and their clips. A game with no image files imports no decoder."""
    from plugins.render.sprites.image_files import check_size, decode_frames, decode_image

    if len(paths) > 1:
        frames, width, height = [], 0, 0
        for path in paths:
            frames.append(frame := decode_image(path))
            width, height = max(width, frame.width), max(height, frame.height)
            check_size(f"made of {paths[0]} and others", (width, height), len(paths))
        return frames, [], {}
    if paths[0].suffix.lower() == ".json":
        from plugins.render.sprites.aseprite import read_aseprite

        return read_aseprite(paths[0])
    return *decode_frames(paths[0]), {}


def _packed(frames: list[PIL.Image.Image]) -> tuple[PIL.Image.Image, tuple[int, int]]:
    """One sheet of equal cells, each with a frame in its middle, and its columns and rows."""
    import PIL.Image

    if len(frames) == 1:
        return frames[0], (1, 1)
    width, height = max(each.width for each in frames), max(each.height for each in frames)
    columns = ceil(sqrt(len(frames)))
    rows = ceil(len(frames) / columns)
    sheet = PIL.Image.new("RGBA", (columns * width, rows * height))
    for index, frame in enumerate(frames):
        row, column = divmod(index, columns)
        left, top = (width - frame.width) // 2, (height - frame.height) // 2
        sheet.paste(frame, (column * width + left, row * height + top))
    return sheet, (columns, rows)


def _premultiplied(given: Surface) -> Surface:
    """A copy with the colour key and the overall alpha of `given` turned into per-pixel alpha."""
    alpha = given.get_alpha()
    copy = Surface(given.size, pygame.SRCALPHA)
    if alpha is None or alpha == 255:
        copy.blit(given)
    else:  # blitted as it is, an opaque surface would have its colours darkened as well
        opaque = given.copy()
        opaque.set_alpha(255)
        copy.blit(opaque)
        copy.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return copy.premul_alpha()


def _bytes_of(source: Source) -> int:
    """Twice the surface, as the cache's key may keep a game's own surface alive."""
    return 2 * bytes_of(source.surface)
