"""Drawing maps with the `Pen`: tile layers, image layers, and tile objects with no prefab."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor, isfinite
from typing import Protocol

import numpy as np
from pygame import Surface

from engine import Batch, Cache, Canvas, Entity, Query, Time, World
from plugins.movement import Transform, drawn
from plugins.render import Camera, Pen
from plugins.tiles.chunks import SIZE, ChunkCache, ChunkedLayers, chunk_span
from plugins.tiles.components import TileMap
from plugins.tiles.depth import STEP, depths, stated_depth
from plugins.tiles.grid import Point
from plugins.tiles.images import TileImages, frame_at, frames_of, posed
from plugins.tiles.loading import Cells, LoadedMap, LoadedMaps
from plugins.tiles.model import ImageLayer, Layer, ObjectLayer, PlacedObject, Region, TileLayer
from plugins.tiles.placement import Pose, pose_of
from plugins.tiles.prefabs import Prefabs

_MAX_REPEATS = 200
"""Of an image layer's picture, along each axis of the screen."""


@dataclass
class _Frame:
    """Where and when one layer is drawn."""

    pen: Pen
    layer: Layer
    x: float
    y: float
    """The map's top left corner in the world, before the pen's own parallax."""
    parallax: Point
    depth: float
    seconds: float

    @property
    def view(self) -> tuple[float, float, float, float]:
        """The part of the map that shows."""
        left, top, right, bottom = self.pen.bounds(self.parallax)
        return left - self.x, top - self.y, right - self.x, bottom - self.y


class _Painter(Protocol):
    def draw(self, frame: _Frame) -> None: ...


class _TilePainter:
    def __init__(self, chunks: ChunkedLayers) -> None:
        self._chunks = chunks

    def draw(self, frame: _Frame) -> None:
        span = chunk_span(frame.pen.zoom)
        if chunks := list(self._chunks.visible(frame.view, span, frame.seconds)):
            pictures, boxes = zip(*chunks, strict=True)
            areas = np.array(boxes)
            frame.pen.images(
                list(pictures),
                areas[:, 0] + frame.x,
                areas[:, 1] + frame.y,
                size=areas[:, 2:] - areas[:, :2],
                smooth=False,
                parallax=frame.parallax,
                layer=frame.depth,
            )


class _ImagePainter:
    def __init__(self, layer: ImageLayer, image: Surface, origin: Point) -> None:
        self._repeat, self._origin = layer.repeat, origin
        # A small pattern is repeated once here rather than thousands of times in each frame.
        across, down = (
            ceil(SIZE / side) if repeats else 1
            for side, repeats in zip(image.size, layer.repeat, strict=True)
        )
        self._image = Surface((image.width * across, image.height * down), image.get_flags(), image)
        self._image.fblits(
            (image, (x * image.width, y * image.height)) for y in range(down) for x in range(across)
        )

    def draw(self, frame: _Frame) -> None:
        view = frame.view
        xs, ys = np.meshgrid(*(self._places(axis, *view[axis::2]) for axis in (0, 1)))
        frame.pen.images(
            self._image,
            xs.ravel() + frame.x,
            ys.ravel() + frame.y,
            tint=frame.layer.tint,
            opacity=frame.layer.opacity,
            smooth=False,
            parallax=frame.parallax,
            layer=frame.depth,
        )

    def _places(self, axis: int, start: float, end: float) -> list[float]:
        origin, side = self._origin[axis], self._image.size[axis]
        if not self._repeat[axis]:
            return [origin]
        first, last = floor((start - origin) / side), ceil((end - origin) / side)
        return [origin + side * each for each in range(first, min(last, first + _MAX_REPEATS))]


class _ObjectPainter:
    def __init__(self, objects: list[PlacedObject], image_of: Callable[[Region, bool], Surface]):
        poses = [pose_of(each.flags, each.image_size) for each in objects]
        self._frames = [
            [image_of(region, pose.transposed) for region in frames_of(each.tile)]
            for each, pose in zip(objects, poses, strict=True)
            if each.tile
        ]
        self._images = [frames[0] for frames in self._frames]
        tiles = (each.tile for each in objects)
        self._animated = [(row, tile) for row, tile in enumerate(tiles) if tile and tile.frames]
        self._x, self._y, self._angle, self._opacity = np.array(
            [(each.object.x, each.object.y, each.object.angle, each.opacity) for each in objects]
        ).T
        sizes = np.array([pose.size[::-1] if pose.transposed else pose.size for pose in poses])
        self._sizes = np.abs(sizes)
        self._flips = np.array([(pose.flip_x, pose.flip_y) for pose in poses]) ^ (sizes < 0)

    def draw(self, frame: _Frame) -> None:
        for row, tile in self._animated:
            self._images[row] = self._frames[row][frame_at(tile, frame.seconds)]
        frame.pen.images(
            list(self._images),
            self._x + frame.x,
            self._y + frame.y,
            size=self._sizes,
            anchor=(0.5, 0.5),
            angle=self._angle,
            flip_x=self._flips[:, 0],
            flip_y=self._flips[:, 1],
            tint=frame.layer.tint,
            opacity=self._opacity * frame.layer.opacity,
            smooth=False,
            parallax=frame.parallax,
            layer=frame.depth - STEP / 2,  # under the entities made from the same layer
        )


class _Scene:
    """The painters of one map, each with the first layer that it draws."""

    def __init__(self, loaded: LoadedMap, prefabs: Prefabs | None, images: TileImages) -> None:
        self.loaded, self.prefabs, self._images = loaded, prefabs, images
        self._object_images: dict[tuple[Region, bool], Surface] = {}
        self._painters: list[tuple[Layer, _Painter]] = []
        chunk_cache = ChunkCache(images)
        for run in _runs(loaded):
            first = run[0]
            if isinstance(first, TileLayer):
                layers: list[Cells] = [loaded.cells[layer] for layer in run]
                self._painters.append(
                    (first, _TilePainter(ChunkedLayers(loaded, layers, chunk_cache)))
                )
            elif isinstance(first, ImageLayer) and first.image:
                image, origin = images.cut(first.image), loaded.data.layer_origin(first)
                self._painters.append((first, _ImagePainter(first, image, origin)))
            elif isinstance(first, ObjectLayer) and (objects := self._scenery(first)):
                self._painters.append((first, _ObjectPainter(objects, self._object_image)))

    def draw(self, pen: Pen, tile_map: TileMap, x: float, y: float, *, scrolls: bool) -> None:
        data = self.loaded.data
        depth = depths(data, tile_map.layer)
        # Layers are where they were put when the camera looks at the map's parallax origin.
        pivot_x = x + data.origin[0] + data.parallax_origin[0]
        pivot_y = y + data.origin[1] + data.parallax_origin[1]
        for layer, painter in self._painters:
            parallax = layer.parallax if scrolls else (1, 1)
            left, top = x - pivot_x * (1 - parallax[0]), y - pivot_y * (1 - parallax[1])
            seconds = tile_map.playback.seconds
            painter.draw(_Frame(pen, layer, left, top, parallax, depth[layer], seconds))

    def _scenery(self, layer: ObjectLayer) -> list[PlacedObject]:
        """The tile objects that show and that no prefab takes, in drawing order."""
        objects = [
            each
            for each in layer.placed
            if each.tile and each.object.visible and each.object not in (self.prefabs or ())
        ]
        return sorted(objects, key=lambda each: each.sort_y) if layer.sorted_by_y else objects

    def _object_image(self, region: Region, transposed: bool) -> Surface:
        if (region, transposed) not in self._object_images:
            pose = Pose((region.width, region.height), transposed)
            self._object_images[region, transposed] = posed(self._images.cut(region), pose)
        return self._object_images[region, transposed]


def _runs(loaded: LoadedMap) -> list[list[Layer]]:
    """The visible layers. Tile layers between which nothing can come are put together."""
    runs: list[list[Layer]] = []
    apart = True
    for layer in loaded.data.layers:
        apart = apart or stated_depth(layer) is not None
        if not layer.visible:
            continue
        if isinstance(layer, TileLayer) and not apart and layer.parallax == runs[-1][0].parallax:
            runs[-1].append(layer)
        else:
            runs.append([layer])
        apart = not isinstance(layer, TileLayer)
    return runs


class MapScenes(Cache):
    """What is kept from frame to frame to draw each map."""

    def __init__(self) -> None:
        self.scenes: dict[Entity, _Scene] = {}


def draw_maps(
    world: World,
    placed: Batch[TileMap, Transform],
    canvas: Canvas,
    pen: Pen,
    kept: MapScenes,
    prefabs: Prefabs | None,
    camera: Camera | None,
) -> None:
    """Draw each `TileMap`. With no camera there is no parallax."""
    scrolls = camera is not None or len(world.query(Camera)) > 0
    positions = {}
    if len(placed):
        xs, ys, _ = drawn(placed, canvas)
        positions = dict(zip(placed.entities.tolist(), zip(xs, ys, strict=True), strict=True))
    previous, kept.scenes = kept.scenes, {}
    for entity, tile_map, loaded in world.resource(LoadedMaps).all():
        scene = previous.get(entity)
        if scene is None or scene.loaded is not loaded or scene.prefabs is not prefabs:
            scene = _Scene(loaded, prefabs, world.resource(TileImages))
        kept.scenes[entity] = scene
        x, y = positions.get(entity, (0, 0))
        if isfinite(x) and isfinite(y):
            scene.draw(pen, tile_map, x, y, scrolls=scrolls)


def animate_tiles(maps: Query[TileMap], time: Time) -> None:
    """Advance the clock of each map's animated tiles by a tick."""
    for tile_map in maps:
        tile_map.playback.seconds += time.dt
