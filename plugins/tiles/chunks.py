"""Drawing tile layers from cached square pictures, so that a frame costs the same on any map.

Chunks divide the map's pixels rather than its cells. They therefore abut exactly in every
orientation, and a tile that sticks out of its cell is drawn into each chunk that it reaches.
"""

from collections.abc import Hashable, Iterator
from math import ceil, floor, log2, trunc
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from engine import LruCache
from plugins.tiles.grid import Box, Ints
from plugins.tiles.images import TileImages, bytes_of, frame_at, frames_of, posed
from plugins.tiles.loading import Cells, LoadedMap
from plugins.tiles.model import ID_MASK, Gids, Region, TileType
from plugins.tiles.placement import Pose, place_in_cell

SIZE = 256
"""The side of a chunk's picture, unless the camera is zoomed in."""
_SMALLEST, _LARGEST = 16, SIZE * SIZE
_LARGEST_ANIMATED = 2 * SIZE
"""Larger chunks take too long to redraw, and their tiles are too small to be seen moving."""
_PICTURE_BYTES = 96 * 2**20
_CHUNKS_KEPT = 4096
_BLANK = Surface((0, 0), pygame.SRCALPHA)


def chunk_span(zoom: float) -> int:
    """The side of a chunk in the map's pixels: a power of two, near `SIZE` on the screen."""
    return int(min(max(SIZE * 2.0 ** -trunc(log2(zoom)), _SMALLEST), _LARGEST))


class _Placed(NamedTuple):
    """How one global tile id is drawn."""

    tile: TileType
    frames: list[Region]
    pose: Pose
    center: tuple[float, float]
    """From the corner of its cell."""


class _Contents(NamedTuple):
    """All that a chunk's picture depends on but the time."""

    digest: int
    animated: list[TileType]


class _LayerTiles:
    """The tiles of one layer, found by area."""

    def __init__(self, loaded: LoadedMap, cells: Cells) -> None:
        self.cells, self._data = cells, loaded.data
        self.x, self.y = loaded.data.layer_origin(cells.layer)
        self.placed: dict[int, _Placed] = {}
        self.reach = Box(0, 0, 0, 0)
        """How far its tiles extend from the corners of their cells."""

    def update(self) -> None:
        """Take in the tiles that the layer has gained."""
        for gid in self.cells.used - self.placed.keys():
            if (tile := self._data.tilesets.tile(gid)) is not None:
                pose, (x, y) = place_in_cell(self._data, tile, gid & ~ID_MASK)
                self.placed[gid] = _Placed(tile, frames_of(tile), pose, (x, y))
                half = max(pose.size) * (0.75 if pose.angle else 0.5)
                self.reach = _union(
                    self.reach,
                    Box(floor(x - half), floor(y - half), ceil(x + half), ceil(y + half)),
                )

    def bounds(self) -> Box:
        """The map's pixels that it can touch."""
        left, top, right, bottom = self._data.grid.bounds(self._data.extent)
        return Box(
            floor(left + self.x) + self.reach.left,
            floor(top + self.y) + self.reach.top,
            ceil(right + self.x) + max(self.reach.right - self._data.grid.width, 0) + 1,
            ceil(bottom + self.y) + max(self.reach.bottom - self._data.grid.height, 0) + 1,
        )

    def near(self, area: Box) -> tuple[Gids, int, int]:
        """A block of cells with every tile that reaches into the area; its first column and row."""
        left, top, right, bottom = self._data.grid.cells_near(self._corners_reaching(area))
        extent = self._data.extent
        left, top = max(left, extent.left), max(top, extent.top)
        rows = slice(top - extent.top, max(bottom - extent.top, 0))
        return self.cells.gids[rows, left - extent.left : max(right - extent.left, 0)], left, top

    def reaching(self, area: Box) -> tuple[Gids, Ints, Ints]:
        """The tiles that may reach into the area, in drawing order, and their cells' corners."""
        block, left, top = self.near(area)
        rows, columns = np.nonzero(block)
        gids, columns, rows = block[rows, columns], columns + left, rows + top
        order = self._data.grid.draw_order(columns, rows)
        x, y = self._data.grid.corner(columns[order], rows[order])
        box = self._corners_reaching(area)
        inside = (x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom)
        return gids[order][inside], x[inside], y[inside]

    def _corners_reaching(self, area: Box) -> Box:
        return Box(
            floor(area.left - self.x) - self.reach.right + 1,
            floor(area.top - self.y) - self.reach.bottom + 1,
            ceil(area.right - self.x) - self.reach.left - 1,
            ceil(area.bottom - self.y) - self.reach.top - 1,
        )


class ChunkCache:
    """The pictures of one map's chunks and of its posed tiles."""

    def __init__(self, images: TileImages) -> None:
        self.images = images
        self.contents: LruCache[Hashable, _Contents] = LruCache(_CHUNKS_KEPT)
        self.pictures: LruCache[Hashable, Surface] = LruCache(_PICTURE_BYTES, bytes_of)
        self.tiles: LruCache[Hashable, Surface] = LruCache(_PICTURE_BYTES, bytes_of)


class ChunkedLayers:
    """Consecutive tile layers that scroll alike, flattened into one set of chunks."""

    def __init__(self, loaded: LoadedMap, layers: list[Cells], cache: ChunkCache) -> None:
        self._layers = [_LayerTiles(loaded, cells) for cells in layers]
        self._cache = cache
        self._revision = -1
        self._bounds = Box(0, 0, 0, 0)

    def visible(
        self, view: tuple[float, float, float, float], span: int, seconds: float
    ) -> Iterator[tuple[Surface, int, int]]:
        """The picture and the top left corner of each chunk in view that is not empty."""
        if (revision := sum(layer.cells.revision for layer in self._layers)) != self._revision:
            self._revision = revision
            for layer in self._layers:
                layer.update()
            self._bounds = _union(*(layer.bounds() for layer in self._layers))
        for area in self._squares(view, span):
            if (picture := self._picture(area, seconds)) is not _BLANK:
                yield picture, area.left, area.top

    def _squares(self, view: tuple[float, float, float, float], span: int) -> Iterator[Box]:
        left, top = max(view[0], self._bounds.left), max(view[1], self._bounds.top)
        right, bottom = min(view[2], self._bounds.right), min(view[3], self._bounds.bottom)
        if left < right and top < bottom:
            for y in range(floor(top / span) * span, ceil(bottom), span):
                for x in range(floor(left / span) * span, ceil(right), span):
                    yield Box(x, y, x + span, y + span)

    def _picture(self, area: Box, seconds: float) -> Surface:
        """Pictures are cached by their contents, so an edit or a rollback redraws only its own."""
        key = self, area, self._revision
        digest, animated = self._cache.contents.get(key, lambda _: self._contents(area))
        if area.size[0] > _LARGEST_ANIMATED:
            seconds = 0
        frames = [frame_at(tile, seconds) for tile in animated]
        return self._cache.pictures.get(
            (self, area, digest, *frames), lambda _: _straight_alpha(self._draw(area, seconds))
        )

    def _contents(self, area: Box) -> _Contents:
        blocks = [layer.near(area)[0] for layer in self._layers]
        animated = [
            placed.tile
            for layer, block in zip(self._layers, blocks, strict=True)
            for gid, placed in layer.placed.items()
            if placed.tile.frames and gid in block
        ]
        return _Contents(hash(tuple(block.tobytes() for block in blocks)), animated)

    def _draw(self, area: Box, seconds: float) -> Surface:
        """With premultiplied alpha, which blends correctly onto translucent pixels too."""
        span = area.size[0]
        if span <= SIZE:
            blits = [each for layer in self._layers for each in self._blits(layer, area, seconds)]
        else:
            side, blits = SIZE * SIZE // span, []
            for part in self._squares(area, SIZE):
                if (full := self._draw(part, seconds)) is not _BLANK:
                    place = (
                        (part.left - area.left) * SIZE // span,
                        (part.top - area.top) * SIZE // span,
                    )
                    blits.append((pygame.transform.smoothscale(full, (side, side)), place))
        if not blits:
            return _BLANK
        picture = Surface((min(span, SIZE),) * 2, pygame.SRCALPHA)
        picture.fblits(blits, pygame.BLEND_PREMULTIPLIED)
        return picture

    def _blits(
        self, layer: _LayerTiles, area: Box, seconds: float
    ) -> Iterator[tuple[Surface, tuple[int, int]]]:
        gids, xs, ys = (each.tolist() for each in layer.reaching(area))
        stamps = {gid: self._stamp(layer, gid, seconds) for gid in set(gids)}
        for gid, x, y in zip(gids, xs, ys, strict=True):
            image, left, top = stamps[gid]
            yield image, (x + left - area.left, y + top - area.top)

    def _stamp(self, layer: _LayerTiles, gid: int, seconds: float) -> tuple[Surface, int, int]:
        """A tile's picture, and its top left corner from that of its cell."""
        tile, frames, pose, (x, y) = layer.placed[gid]
        region, style = frames[frame_at(tile, seconds)], layer.cells.layer

        def make(_: object) -> Surface:
            image = posed(self._cache.images.cut(region), pose)
            factors = *style.tint[:3], round(style.tint[3] * style.opacity)
            image.fill(factors, special_flags=pygame.BLEND_RGBA_MULT)
            return image.premul_alpha()

        image = self._cache.tiles.get((region, pose, style), make)
        left, top = layer.x + x - image.width / 2, layer.y + y - image.height / 2
        return image, floor(left + 0.5), floor(top + 0.5)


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
