"""The texture atlas: small images are packed on shelves, on the pages of one array texture."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pygame
from moderngl import Context, TextureArray
from pygame import Surface

from plugins.render.cpu.resampling import scaled
from plugins.render.sprites.images import Source

PAGE = 2048
MAX_PAGES = 16
"""That is 256 MB. Images that do not fit on so many get textures of their own."""


class Region(NamedTuple):
    """Where an image is on the GPU."""

    texture: TextureArray | None
    """None for the atlas."""
    page: int = 0
    left: int = 0
    top: int = 0
    scale_x: float = 1
    scale_y: float = 1
    """Below 1 only for an image that is larger than any texture can be."""


@dataclass
class _Shelf:
    page: int
    top: int
    height: int
    used: int = 0


class Atlas:
    """Images are added as they are needed. A full atlas starts again with those still in use."""

    def __init__(self, context: Context, page: int = PAGE, max_pages: int = MAX_PAGES) -> None:
        self._context, self._max_pages = context, max_pages
        self.max_side: int = context.info["GL_MAX_TEXTURE_SIZE"]
        self._page = min(page, self.max_side)
        self.generation = 0
        """Goes up each time that it starts again, which moves every image."""
        self.texture = self._new_texture((self._page, self._page), 1)
        self._regions: dict[int, Region] = {}
        self._shelves: list[_Shelf] = []
        self._own: WeakKeyDictionary[Source, Region] = WeakKeyDictionary()

    def __getitem__(self, source: Source) -> Region:
        return self._regions.get(source.number) or self._own[source]

    def add(self, sources: Iterable[Source]) -> bool:
        """Upload those that are new. False if the atlas is full, and needs `refill`."""
        return all(map(self._place, sources))

    def refill(self, sources: Iterable[Source]) -> None:
        """Start again with only these, on enough pages to leave as much room again."""
        by_height = sorted(set(sources), key=lambda each: (-each.surface.height, each.number))
        sizes = [each.surface.size for each in by_height if not self._is_large(each.surface)]
        pages = 1 + 2 * sum(width * height for width, height in sizes) // self._page**2
        if (pages := min(pages, self._max_pages)) != self.texture.layers:
            self.texture = self._new_texture((self._page, self._page), pages)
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
            box = shelf.used, shelf.top, shelf.page, width, height, 1
            self.texture.write(pygame.image.tobytes(surface, "RGBA"), box)
            self._regions[source.number] = Region(None, shelf.page, shelf.used, shelf.top)
            shelf.used += width
        else:
            return False
        return True

    def _shelf_for(self, width: int, height: int) -> _Shelf | None:
        """A shelf with room that is not much too high, or a new one."""
        for shelf in self._shelves:
            if height <= shelf.height <= 1.25 * height + 4 and shelf.used + width <= self._page:
                return shelf
        last = self._shelves[-1] if self._shelves else _Shelf(0, 0, 0)
        shelf = _Shelf(last.page, last.top + last.height, height)
        if shelf.top + height > self._page:
            shelf = _Shelf(last.page + 1, 0, height)
        if shelf.page == self.texture.layers:
            return None
        self._shelves.append(shelf)
        return shelf

    def _is_large(self, surface: Surface) -> bool:
        return max(surface.size) > self._page // 2

    def _alone(self, surface: Surface) -> Region:
        size = min(surface.width, self.max_side), min(surface.height, self.max_side)
        texture = self._new_texture(size, 1)
        texture.write(pygame.image.tobytes(scaled(surface, size, smooth=True), "RGBA"))
        return Region(texture, 0, 0, 0, size[0] / surface.width, size[1] / surface.height)

    def _new_texture(self, size: tuple[int, int], layers: int) -> TextureArray:
        texture = self._context.texture_array((*size, layers), 4)
        texture.repeat_x = texture.repeat_y = False
        return texture
