"""Making entities of a map's objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from typing import TypeAlias

import numpy as np

from engine import AutoResource, Batch, EngineError, Entity, Query, Transient, World
from plugins.movement import Transform
from plugins.render import Animation, Clip, Sprite
from plugins.tiles.components import FromMap, TileMap, layer_names
from plugins.tiles.depth import depths
from plugins.tiles.images import TileStrip, frames_of
from plugins.tiles.loading import LoadedMaps, position_of
from plugins.tiles.model import MapData, MapObject, ObjectLayer, PlacedObject, TileType
from plugins.tiles.placement import pose_of
from plugins.tiles.reader.files import relative

Prefab: TypeAlias = Callable[[MapObject], Iterable[object]]


class Prefabs(Transient):
    """For each kind of object, the function that gives its components.

    A kind that is not a Python name can be given in a dictionary, before the keywords.
    """

    def __init__(self, kinds: Mapping[str, Prefab] | None = None, /, **named: Prefab) -> None:
        self._functions = {**(kinds or {}), **named}
        for kind, function in self._functions.items():
            if not callable(function):
                raise EngineError(
                    f"the prefab {kind!r} is not a function; give one that takes the MapObject "
                    f"and returns new components, as {kind}=lambda obj: [Collider(6)]"
                )

    def __contains__(self, obj: MapObject) -> bool:
        return (obj.kind or obj.name) in self._functions

    def components(self, obj: MapObject) -> list[object]:
        """What the object's function gives for a copy of it."""
        kind = obj.kind or obj.name
        made = self._functions[kind](deepcopy(obj))
        if not isinstance(made, Iterable):
            raise EngineError(f"the prefab {kind!r} returned {made!r}; return a list of components")
        return list(made)


class SpawnedFiles(AutoResource, Transient):
    """The data that each map's entities were made from, to compare with when its file is saved."""

    def __init__(self) -> None:
        self.data: dict[Entity, tuple[int, MapData]] = {}


def spawn_objects(
    world: World,
    made: Batch[FromMap],
    tile_maps: Query[Entity, TileMap],
    prefabs: Prefabs | None,
    spawned: SpawnedFiles,
) -> None:
    """Spawn the objects of new maps, and despawn those of maps that have gone."""
    despawn_objects(world, made, tile_maps)
    maps = world.resource(LoadedMaps).all()
    for entity, tile_map, loaded in maps:
        version, old = spawned.data.get(entity, (loaded.version, loaded.data))
        if not tile_map.playback.spawned:
            loaded.layers_called(layer_names(tile_map.solid) + layer_names(tile_map.one_way))
            _spawn(world, entity, loaded.data, prefabs or Prefabs(), set())
            tile_map.playback.spawned = True
        elif version != loaded.version:
            kept = _unchanged(old, loaded.data)
            for each, origin in world.query(Entity, FromMap):
                if origin.map == entity and origin.id not in kept:
                    world.despawn(each)
            _spawn(world, entity, loaded.data, prefabs or Prefabs(), kept)
    spawned.data = {entity: (loaded.version, loaded.data) for entity, _, loaded in maps}


def despawn_objects(world: World, made: Batch[FromMap], maps: Query[Entity, TileMap]) -> None:
    """Despawn the entities whose map has gone, or has been replaced."""
    if len(made):
        owners, gone = np.asarray(made[FromMap].map), np.ones(len(made), bool)
        for entity, tile_map in maps:
            if tile_map.playback.spawned:
                gone &= owners != entity
        for entity in made.entities[gone].tolist():
            world.despawn(entity)


def _unchanged(old: MapData, new: MapData) -> set[int]:
    """The ids of the objects that are the same in both versions of a file."""

    def by_id(data: MapData) -> dict[int, list[object]]:
        found: dict[int, list[object]] = {}
        for _, placed in _objects(data):
            tile = placed.tile and (frames_of(placed.tile), placed.tile.frames, placed.flags)
            found.setdefault(placed.object.id, []).append((placed.object, tile))
        return found

    before = by_id(old)
    return {id for id, objects in by_id(new).items() if before.get(id) == objects}


def _objects(data: MapData) -> Iterator[tuple[ObjectLayer, PlacedObject]]:
    for layer in data.layers:
        if isinstance(layer, ObjectLayer):
            yield from ((layer, placed) for placed in layer.placed)


def _spawn(world: World, entity: Entity, data: MapData, prefabs: Prefabs, skip: set[int]) -> None:
    tile_map, (x, y) = world.get(entity, TileMap), position_of(world, entity)
    depth = depths(data, tile_map.layer)
    for layer, placed in _objects(data):
        obj = placed.object
        if obj in prefabs and obj.id not in skip:
            try:
                own = prefabs.components(obj)
                given = {type(component) for component in own}
                brought = [Transform(x + obj.x, y + obj.y, obj.angle), FromMap(entity, obj.id)]
                if placed.tile and Sprite not in given:
                    strip = _strip(placed.tile, placed.flags, tile_map, data)
                    brought.append(_sprite(strip, placed, layer, depth[layer]))
                    brought += [_animation(placed.tile)] if placed.tile.frames else []
                world.spawn(*(each for each in brought if type(each) not in given), *own)
            except Exception as error:
                error.add_note(f"for object {obj.id} in layer {obj.layer!r} of {data.files[0]}")
                raise


def _strip(tile: TileType, flags: int, tile_map: TileMap, data: MapData) -> TileStrip:
    folder = data.files[0].parent
    frames = tuple((relative(region.file, folder), *region[1:]) for region in frames_of(tile))
    size = tile.image.width, tile.image.height
    return TileStrip(str(tile_map.file), frames, size, pose_of(flags, size).transposed)


def _sprite(strip: TileStrip, placed: PlacedObject, layer: ObjectLayer, depth: float) -> Sprite:
    pose = pose_of(placed.flags, placed.image_size)
    scales = pose.size[0] / strip.size[0], pose.size[1] / strip.size[1]
    scale_x, scale_y = scales[::-1] if pose.transposed else scales
    return Sprite(
        strip,
        scale_x=abs(scale_x),
        scale_y=abs(scale_y),
        flip_x=pose.flip_x != (scale_x < 0),
        flip_y=pose.flip_y != (scale_y < 0),
        tint=layer.tint,
        opacity=layer.opacity * placed.opacity * (layer.visible and placed.object.visible),
        grid=(len(strip.frames), 1),
        smooth=False,
        layer=depth,
    )


def _animation(tile: TileType) -> Animation:
    """As in Tiled, a frame of no duration ends it."""
    seconds = [duration / 1000 for _, duration in tile.frames]
    if ends := 0 in seconds:
        seconds = [*seconds[: seconds.index(0)], 1]
    return Animation(clips={"tile": Clip(range(len(seconds)), seconds=seconds, loop=not ends)})
