"""The pictures of tiles: cut from their files, posed and tinted."""

import os
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self

import pygame
from pygame import Surface

from engine import Assets, Cache, EngineError, LruCache, World
from plugins.render import ImageSource, read_image
from plugins.tiles.model import Region, Rgba, TileType
from plugins.tiles.placement import Pose

_MAX_PIXELS = 8192 * 8192
_FILE_BYTES = 256 * 2**20


def bytes_of(surface: Surface) -> int:
    return 4 * surface.width * surface.height + 100


class TileImages(Cache):
    """The image files of tilesets and image layers, with straight alpha."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._files: LruCache[object, Surface] = LruCache(_FILE_BYTES, bytes_of)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def cut(self, region: Region) -> Surface:
        """A new surface with a region's pixels. What lies outside the file is clear."""
        key = region.file, region.transparent, self._assets.version
        whole = self._files.get(key, lambda _: _read(region.file, region.transparent))
        part = Surface((region.width, region.height), pygame.SRCALPHA)
        part.blit(whole, (-region.x, -region.y))
        return part


def _read(file: Path, transparent: Rgba | None) -> Surface:
    image = read_image(file)
    if transparent is not None:
        keyed = (pygame.surfarray.pixels3d(image) == transparent[:3]).all(axis=2)
        pygame.surfarray.pixels_alpha(image)[keyed] = 0
    return image


def posed(image: Surface, pose: Pose) -> Surface:
    """The image scaled, flipped and turned, with hard edges."""
    size = max(round(pose.size[0]), 1), max(round(pose.size[1]), 1)
    if size != image.size:
        image = pygame.transform.scale(image, size)
    if pose.transposed:
        image = pygame.transform.flip(pygame.transform.rotate(image, -90), True, False)
    image = pygame.transform.flip(image, pose.flip_x, pose.flip_y)
    return pygame.transform.rotate(image, -pose.angle) if pose.angle else image


def frames_of(tile: TileType) -> list[Region]:
    """The images of a tile's animation, or its own alone."""
    frames = (tile.tileset.tile(id) for id, _ in tile.frames)
    return [frame.image for frame in frames if frame] or [tile.image]


def frame_at(tile: TileType, seconds: float) -> int:
    """Which of `frames_of(tile)` shows. As in Tiled, a frame of no duration ends the animation."""
    durations = [duration for _, duration in tile.frames]
    if not durations:
        return 0
    ends, now = list(accumulate(durations)), round(seconds * 1000, 3)
    if 0 in durations:
        return min(bisect_right(ends, now), durations.index(0))
    return bisect_right(ends, now % ends[-1])


@dataclass(frozen=True)
class TileStrip(ImageSource):
    """The image of a tile object's `Sprite`: its frames side by side, each of the same size.

    It is state, so it names its files from the map's folder, which is the same on every machine.
    """

    map: str
    frames: tuple[tuple[str, int, int, int, int, Rgba | None], ...]
    size: tuple[int, int]
    transposed: bool

    def load(self, world: World) -> Surface:
        folder, images = world.resource(Assets).find(self.map).parent, world.resource(TileImages)
        width, height = self.size[::-1] if self.transposed else self.size
        if width * height * len(self.frames) > _MAX_PIXELS:
            raise EngineError(
                f"an animated tile of the map {self.map} has over {_MAX_PIXELS:,} pixels in its "
                "frames; use fewer or smaller ones"
            )
        strip = Surface((width * len(self.frames), height), pygame.SRCALPHA)
        for place, frame in enumerate(self.frames):
            image = images.cut(Region(Path(os.path.normpath(folder / frame[0])), *frame[1:]))
            strip.blit(posed(image, Pose(self.size, self.transposed)), (place * width, 0))
        return strip

    def __state__(self) -> str:
        file, x, y, *_ = self.frames[0]
        return f"{file} at ({x}, {y})"
