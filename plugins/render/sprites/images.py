"""Reading images."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

import pygame
from pygame import Surface

from engine import Assets, AutoResource, EngineError, Transient, World
from plugins.render.cache import MEGABYTE, Cache, bytes_of

Image: TypeAlias = str | Path | Surface

MAX_PIXELS = 8192 * 8192


class Source(NamedTuple):
    """An image's pixels, with premultiplied alpha."""

    surface: Surface
    number: int
    """Never given to another, so it stands for the pixels in a cache's keys."""


_UNUSED = Source(Surface((0, 0), depth=32), 0)


class Images(AutoResource, Transient):
    """The images of one world. They are read anew when an asset has changed."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._sources: Cache[tuple[Image, int], Source] = Cache(64 * MEGABYTE)
        self._numbers = count(1)
        self._asked: object = None
        self._answer: list[Source] = []

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def load(self, images: Sequence[Image | None]) -> list[Source]:
        """The source of each image. Asking for the same ones again costs next to nothing."""
        version = self._assets.version
        if (asked := (list(images), version)) != self._asked:
            keys = [(image, version) for image in images if image is not None]
            found = iter(self._sources.fetch(keys, self._read))
            self._answer = [_UNUSED if image is None else next(found) for image in images]
            self._asked = asked
        return self._answer

    def _read(self, key: tuple[Image, int]) -> tuple[Source, int]:
        image = key[0]
        if not isinstance(image, Image):
            raise EngineError(f"a Sprite's image is {image!r}; give a file's name or a Surface")
        given = image if isinstance(image, Surface) else _read_file(self._assets.find(image))
        copy = Surface(given.size, pygame.SRCALPHA)
        copy.blit(given)  # which applies a colour key or an overall alpha
        copies = 2 if given is image else 1  # the key keeps the game's own alive
        return Source(copy.premul_alpha(), next(self._numbers)), copies * bytes_of(copy)


def _read_file(path: Path) -> Surface:
    """By Pillow, as pygame gets the colours of a CMYK file wrong and lays photos on their side."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as file:
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(file)
            if image.mode == "I;16":  # which `convert` would clip to white
                image = image.point(lambda grey: grey / 257)
            return pygame.image.frombytes(image.convert("RGBA").tobytes(), image.size, "RGBA")
    except Image.DecompressionBombError:
        raise EngineError(f"the image {path} is over {MAX_PIXELS:,} pixels; shrink it") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise EngineError(f"cannot read the image {path}: {error}; save it as a PNG") from None
