"""Drawing tile layers from cached square pictures, so that a frame costs the same on any map.

Chunks divide the map's pixels rather than its cells. They therefore abut exactly in every
orientation, and a tile that sticks out of its cell is drawn into each chunk that it reaches.
A chunk with animated tiles is split like a quadtree, so that a new frame redraws only small
squares. Squares with the same tiles, such as those of a sea, share their pictures.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from math import ceil, floor, hypot, log2, trunc
from operator import add
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from engine import LruCache
from plugins.tiles.grid import Box
from plugins.tiles.images import TileImages, bytes_of, frame_at, frames_of, posed
from plugins.tiles.loading import Cells, LoadedMap
from plugins.tiles.model import ID_MASK, Gids, Layer, MapData, TileType
from plugins.tiles.placement import place_in_cell

SIZE = 256
"""The side of a chunk's picture, unless the camera is zoomed in."""
_SMALLEST, _LARGEST = 16, SIZE * SIZE
_LARGEST_ANIMATED = 2 * SIZE
"""Larger chunks take too long to redraw, and their tiles are too small to be seen moving."""
_SMALLEST_SPLIT = 64
_PICTURE_BYTES = 96 * 2**20
_CHUNKS_KEPT = 4096
_STAMPS_KEPT = 100_000
_BLANK = Surface((0, 0), pygame.SRCALPHA)


def chunk_span(zoom: float) -> int:
    """The side of a chunk in the map's pixels: a power of two, near `SIZE` on the screen."""
    return int(min(max(SIZE * 2.0 ** -trunc(log2(zoom)), _SMALLEST), _LARGEST))


class _Look:
    """How one global tile id is drawn in one layer."""

    def __init__(self, data: MapData, layer: Layer, tile: TileType, flags: int) -> None:
        self.tile, self._layer = tile, layer
        self._pose, center = place_in_cell(data, tile, flags)
        size = np.array(self._pose.size[::-1] if self._pose.transposed else self._pose.size)
        if self._pose.angle % 180:
            size = np.full(2, hypot(*size) + 2)
        size = np.maximum(size.round(), 1)
        corner = np.floor(np.add(center, data.layer_origin(layer)) - size / 2 + 0.5)
        self.box = Box(*map(int, (*corner, *(corner + size))))
        """The map's pixels that it can cover, if its cell's corner is at (0, 0)."""
        self.width, self.height = self.box.size

    def picture(self, frame: int, images: TileImages) -> Surface:
        """Of the size of `box`, tinted, and with premultiplied alpha."""
        image = posed(images.cut(frames_of(self.tile)[frame]), self._pose)
        if image.size != self.box.size:
            image, turned = Surface(self.box.size, pygame.SRCALPHA), image
            image.blit(turned, turned.get_rect(center=image.get_rect().center))
        *tint, alpha = self._layer.tint
        factors = *tint, round(alpha * self._layer.opacity)
        image.fill(factors, special_flags=pygame.BLEND_RGBA_MULT)
        return image.premul_alpha()


_Stamp = tuple[_Look, int, int]
"""A tile, and the top left corner of its picture from that of a square."""


class _Square(NamedTuple):
    """A chunk or a part of one."""

    area: Box
    digest: int
    """Equal for squares that look the same."""
    animated: list[TileType]
    stamps: list[_Stamp] | None
    """In drawing order. None for a chunk that is scaled down, whose stamps would be too many."""


class _LayerTiles:
    """The tiles of one layer, found by area."""

    def __init__(self, loaded: LoadedMap, cells: Cells) -> None:
        self.cells, self._data = cells, loaded.data
        self.looks: dict[int, _Look] = {}
        self._reach = Box(0, 0, 0, 0)
        """The union of the looks' boxes."""

    def update(self) -> None:
        """Take in the tiles that the layer has gained."""
        for gid in self.cells.used - self.looks.keys():
            if (tile := self._data.tilesets.tile(gid)) is not None:
                look = _Look(self._data, self.cells.layer, tile, gid & ~ID_MASK)
                self._reach = _union(self._reach, look.box) if self.looks else look.box
                self.looks[gid] = look

    def bounds(self) -> Box:
        """The map's pixels that it can cover, with a cell to spare."""
        return Box(*map(add, self._data.grid.bounds(self._data.extent), self._reach))

    def near(self, area: Box) -> tuple[Gids, int, int]:
        """A block of cells with every tile that reaches into the area; its first column and row."""
        left, top, right, bottom = self._data.grid.cells_near(self._corners_reaching(area))
        extent = self._data.extent
        left, top = max(left, extent.left), max(top, extent.top)
        rows = slice(top - extent.top, max(bottom - extent.top, 0))
        return self.cells.gids[rows, left - extent.left : max(right - extent.left, 0)], left, top

    def stamps(self, area: Box) -> list[_Stamp]:
        """The tiles that reach into the area, in drawing order."""
        block, left, top = self.near(area)
        rows, columns = np.nonzero(block)
        gids, columns, rows = block[rows, columns], columns + left, rows + top
        order = self._data.grid.draw_order(columns, rows)
        xs, ys = self._data.grid.corner(columns[order], rows[order])
        box = self._corners_reaching(area)
        inside = (xs >= box.left) & (xs <= box.right) & (ys >= box.top) & (ys <= box.bottom)
        looks = map(self.looks.__getitem__, gids[order][inside].tolist())
        places = (xs[inside] - area.left).tolist(), (ys[inside] - area.top).tolist()
        return [
            (look, x + look.box.left, y + look.box.top)
            for look, x, y in zip(looks, *places, strict=True)
        ]

    def _corners_reaching(self, area: Box) -> Box:
        left, top, right, bottom = self._reach
        return Box(
            area.left - right + 1,
            area.top - bottom + 1,
            area.right - left - 1,
            area.bottom - top - 1,
        )


class ChunkCache:
    """What is kept of one map's chunks and of its posed tiles."""

    def __init__(self, images: TileImages) -> None:
        self.images = images
        self.digests: LruCache[Hashable, int] = LruCache(_CHUNKS_KEPT)
        self.squares: LruCache[Hashable, list[_Square]] = LruCache(_STAMPS_KEPT, _count_stamps)
        self.pictures: LruCache[Hashable, Surface] = LruCache(_PICTURE_BYTES, bytes_of)
        self.tiles: LruCache[tuple[_Look, int], Surface] = LruCache(_PICTURE_BYTES, bytes_of)


class ChunkedLayers:
    """Consecutive tile layers that scroll alike, flattened into one set of chunks."""

    def __init__(self, loaded: LoadedMap, layers: list[Cells], cache: ChunkCache) -> None:
        self._layers = [_LayerTiles(loaded, cells) for cells in layers]
        self._cache = cache
        self._revision = -1
        self._bounds = Box(0, 0, 0, 0)

    def visible(
        self, view: tuple[float, float, float, float], span: int, seconds: float
    ) -> Iterator[tuple[Surface, Box]]:
        """The picture and the area of each square in view that is not empty."""
        if (revision := sum(layer.cells.revision for layer in self._layers)) != self._revision:
            self._revision = revision
            for layer in self._layers:
                layer.update()
            self._bounds = _union(*(layer.bounds() for layer in self._layers))
        frame_of = cache(partial(frame_at, seconds=seconds if span <= _LARGEST_ANIMATED else 0))
        for area in self._chunks(view, span):
            for square in self._squares(area):
                if (picture := self._picture(square, frame_of)) is not _BLANK:
                    yield picture, square.area

    def _chunks(self, view: tuple[float, float, float, float], span: int) -> Iterator[Box]:
        left, top = max(view[0], self._bounds.left), max(view[1], self._bounds.top)
        right, bottom = min(view[2], self._bounds.right), min(view[3], self._bounds.bottom)
        if left < right and top < bottom:
            for y in range(floor(top / span) * span, ceil(bottom), span):
                for x in range(floor(left / span) * span, ceil(right), span):
                    yield Box(x, y, x + span, y + span)

    def _squares(self, area: Box) -> list[_Square]:
        """Cached by the cells' contents, so an edit or a rollback renews only its own chunk."""

        def digest_cells(_: object) -> int:
            return hash((repr(area), *(layer.near(area)[0].tobytes() for layer in self._layers)))

        def find(_: object) -> list[_Square]:
            if area.size[0] <= SIZE:
                return list(_split(area, self._stamps(area)))
            animated = [
                look.tile
                for layer in self._layers
                for gid, look in layer.looks.items()
                if look.tile.frames and gid in layer.near(area)[0]
            ]
            return [_Square(area, digest, animated, None)]

        digest = self._cache.digests.get((self, area, self._revision), digest_cells)
        return self._cache.squares.get((self, area, digest), find)

    def _stamps(self, area: Box) -> list[_Stamp]:
        return [stamp for layer in self._layers for stamp in layer.stamps(area)]

    def _picture(self, square: _Square, frame_of: Callable[[TileType], int]) -> Surface:
        def draw(_: object) -> Surface:
            if square.stamps is None:
                return _straight_alpha(self._scaled_down(square.area, frame_of))
            return _straight_alpha(self._stamped(square.stamps, square.area.size[0], frame_of))

        return self._cache.pictures.get(
            (self, square.digest, *map(frame_of, square.animated)), draw
        )

    def _stamped(
        self, stamps: list[_Stamp], side: int, frame_of: Callable[[TileType], int]
    ) -> Surface:
        looks = list({look for look, _, _ in stamps})
        keys = [(look, frame_of(look.tile)) for look in looks]
        found = self._cache.tiles.get_all(
            keys, lambda key: key[0].picture(key[1], self._cache.images)
        )
        pictures = dict(zip(looks, found, strict=True))
        return _composed([(pictures[look], (x, y)) for look, x, y in stamps], side)

    def _scaled_down(self, area: Box, frame_of: Callable[[TileType], int]) -> Surface:
        """Made of whole chunks, since tiles scaled one by one would not meet exactly."""
        factor, parts = area.size[0] // SIZE, []
        for part in self._chunks(area, SIZE):
            if (full := self._stamped(self._stamps(part), SIZE, frame_of)) is not _BLANK:
                place = (part.left - area.left) // factor, (part.top - area.top) // factor
                parts.append((pygame.transform.smoothscale(full, (SIZE // factor,) * 2), place))
        return _composed(parts, SIZE)


def _split(area: Box, stamps: list[_Stamp]) -> Iterator[_Square]:
    """The square whole, or if it is animated in quarters."""
    side = area.size[0]
    animated = list(dict.fromkeys(look.tile for look, _, _ in stamps if look.tile.frames))
    if not animated or side <= _SMALLEST_SPLIT:
        # Doubled, because Python gives -1 and -2 the same hash.
        digest = hash((side, *((look, 2 * x, 2 * y) for look, x, y in stamps)))
        yield _Square(area, digest, animated, stamps)
        return
    half = side // 2
    for left, top in ((0, 0), (half, 0), (0, half), (half, half)):
        inside = [
            (look, x - left, y - top)
            for look, x, y in stamps
            if -look.width < x - left < half and -look.height < y - top < half
        ]
        x, y = area.left + left, area.top + top
        yield from _split(Box(x, y, x + half, y + half), inside)


def _count_stamps(squares: list[_Square]) -> int:
    return sum(10 + len(square.stamps or ()) for square in squares)


def _composed(blits: list[tuple[Surface, tuple[int, int]]], side: int) -> Surface:
    """With premultiplied alpha, which blends correctly onto translucent pixels too."""
    if not blits:
        return _BLANK
    picture = Surface((side, side), pygame.SRCALPHA)
    picture.fblits(blits, pygame.BLEND_PREMULTIPLIED)
    return picture


def _union(*boxes: Box) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _straight_alpha(picture: Surface) -> Surface:
    """As the `Pen` takes it. The two forms are equal where each pixel is opaque or clear."""
    from PIL import Image

    if picture is not _BLANK:
        pixels = pygame.surfarray.pixels2d(picture).T
        if ((pixels + np.uint32(1 << 24)) >= 2 << 24).any():  # an alpha from 1 to 254
            straight = Image.frombytes("RGBa", picture.size, pixels.tobytes()).convert("RGBA")
            pixels[:] = np.frombuffer(straight.tobytes(), np.uint32).reshape(pixels.shape)
    return picture
