"""The state of a map: which file it is, and what the game has changed in it."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from engine import EngineError, Entity, columnar
from plugins.tiles.model import Properties

CellKey: TypeAlias = tuple[str, int, int]
"""A tile layer's unique name, a column and a row."""


@dataclass
class Edits:
    """The cells that differ from the map's file."""

    tiles: dict[CellKey, int] = field(default_factory=dict)
    properties: dict[CellKey, Properties] = field(default_factory=dict)
    digest: int = 0
    """A Zobrist hash of `tiles`, by which caches check themselves in constant time."""

    def put(self, cell: CellKey, gid: int | None) -> None:
        """Record a cell's new global tile id, or with None that it is as in the file."""
        if cell in self.tiles:
            self.digest ^= _hash(cell, self.tiles.pop(cell))
        if gid is not None:
            self.tiles[cell] = gid
            self.digest ^= _hash(cell, gid)


def _hash(cell: CellKey, gid: int) -> int:
    return int.from_bytes(blake2b(repr((cell, gid)).encode(), digest_size=8).digest()) >> 1


@dataclass
class Playback:
    """How far a map has got since it was spawned."""

    spawned: bool = False
    """Whether its objects have been spawned."""
    seconds: float = 0
    """The clock of its animated tiles, which stops in a pause."""

    __state__ = None


@dataclass
class TileMap:
    """A Tiled map, with its top left corner at the entity's `Transform`, or at (0, 0).

    Its tiles are not entities: read and change them through the `Tiles` resource.
    """

    file: str | Path
    """A TMX or JSON map, found like any asset."""
    _: KW_ONLY
    solid: str | Iterable[str] = ()
    """The layers or groups whose tiles and shapes are walls."""
    one_way: str | Iterable[str] = ()
    """The layers or groups whose tiles and shapes stop only what comes from above."""
    layer: float = -10
    """The sprite layer of the map's lowest layer. The others follow just above it."""
    edits: Edits = field(default_factory=Edits, init=False, repr=False)
    playback: Playback = field(default_factory=Playback, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.file, str | PathLike):
            raise EngineError(f"a TileMap's file is {self.file!r:.60}; give a name, as 'one.tmx'")
        self.solid, self.one_way = layer_names(self.solid), layer_names(self.one_way)

    def __setattr__(self, name: str, value: object) -> None:
        """Another file is another map: it starts with no edits, and spawns its own objects."""
        if name == "file" and getattr(self, name, value) != value:
            self.edits, self.playback = Edits(), Playback()
        super().__setattr__(name, value)


def layer_names(names: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, tuple):
        return names
    if isinstance(names, str):
        return (names,)
    if not isinstance(names, Iterable):
        raise EngineError(f"{names!r} is not a layer's name; give a name, or a tuple of names")
    return tuple(sorted(names, key=str) if isinstance(names, set | frozenset) else names)


@columnar
class FromMap:
    """Marks an entity that `Prefabs` made of an object. It is despawned with its map."""

    map: Entity
    id: int
    """The object's id in Tiled."""
