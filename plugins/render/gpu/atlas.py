"""The texture atlas: small images are packed on shelves in one texture."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pygame
from moderngl import Context, Texture
from pygame import Surface

from plugins.render.cpu.resampling import scaled
from plugins.render.sprites.images import Source

SMALLEST, LARGEST = 1024, 8192
"""The atlas's side. An image longer than the smallest gets a texture of its own, and so does one
that finds no room in the largest."""


class Region(NamedTuple):
    """Where an image is on the GPU."""

    texture: Texture | None
    """None for the atlas."""
    left: int = 0
    top: int = 0
    scale_x: float = 1
    scale_y: float = 1
    """Below 1 only for an image that is larger than any texture can be."""


@dataclass
class _Shelf:
    top: int
    height: int
    used: int = 0


class Atlas:
    """Images are added as they are needed. A full atlas starts again with those still in use."""

    def __init__(self, context: Context, smallest: int = SMALLEST, largest: int = LARGEST) -> None:
        self._context = context
        self.max_side: int = context.info["GL_MAX_TEXTURE_SIZE"]
        self._smallest, self._largest = smallest, min(largest, self.max_side)
        self.generation = 0
        """Goes up each time that it starts again, which moves every image."""
        self.texture = self._new_texture((smallest, smallest))
        self._regions: dict[int, Region] = {}
        self._shelves: list[_Shelf] = []
        self._own: WeakKeyDictionary[Source, Region] = WeakKeyDictionary()

    def __getitem__(self, source: Source) -> Region:
        return self._regions.get(source.number) or self._own[source]

    def add(self, sources: Iterable[Source]) -> bool:
        """Upload those that are new. False if the atlas is full, and needs `refill`."""
        return all(map(self._place, sources))

    def refill(self, sources: Iterable[Source]) -> None:
        """Start again with only these, at a size that leaves as much room again."""
        by_height = sorted(set(sources), key=lambda each: (-each.surface.height, each.number))
        sizes = [each.surface.size for each in by_height if not self._is_large(each.surface)]
        side, wanted = self._smallest, 2 * sum(width * height for width, height in sizes)
        while side**2 < wanted and side < self._largest:
            side *= 2
        if side != self.texture.width:
            self.texture = self._new_texture((side, side))
        self._regions, self._shelves = {}, []
        self.generation += 1
        for source in by_height:
            if not self._place(source):
                self._own[source] = self._alone(source.surface)

    def _place(self, source: Source) -> bool:
        if source.number in self._regions or source in self._own:
            return True
        width, height = (surface := source.surface).size
        if not width * height:
            self._regions[source.number] = Region(None)
        elif self._is_large(surface):
            self._own[source] = self._alone(surface)
        elif shelf := self._shelf_for(width, height):
            box = shelf.used, shelf.top, width, height
            self.texture.write(pygame.image.tobytes(surface, "RGBA"), box)
            self._regions[source.number] = Region(None, shelf.used, shelf.top)
            shelf.used += width
        else:
            return False
        return True

    def _shelf_for(self, width: int, height: int) -> _Shelf | None:
        """A shelf with room that is not much too high, or a new one."""
        side = self.texture.width
        for shelf in self._shelves:
            if height <= shelf.height <= 1.25 * height + 4 and shelf.used + width <= side:
                return shelf
        top = self._shelves[-1].top + self._shelves[-1].height if self._shelves else 0
        if top + height > side:
            return None
        self._shelves.append(_Shelf(top, height))
        return self._shelves[-1]

    def _is_large(self, surface: Surface) -> bool:
        return max(surface.size) > self._smallest

    def _alone(self, surface: Surface) -> Region:
        size = min(surface.width, self.max_side), min(surface.height, self.max_side)
        texture = self._new_texture(size)
        texture.write(pygame.image.tobytes(scaled(surface, size, smooth=True), "RGBA"))
        return Region(texture, 0, 0, size[0] / surface.width, size[1] / surface.height)

    def _new_texture(self, size: tuple[int, int]) -> Texture:
        texture = self._context.texture(size, 4)
        texture.repeat_x = texture.repeat_y = False
        return texture
