"""Finding the picture of each sprite on the screen, by column arithmetic."""

from itertools import count
from typing import NamedTuple

import numpy as np
from pygame import Surface

from engine import Assets, EngineError
from plugins.render.arrays import Flags, Floats, Ints, Table, Watch, distinct, nearest
from plugins.render.cache import MEGABYTE, Cache
from plugins.render.colors import rgba
from plugins.render.sprites.images import Image, read_image
from plugins.render.sprites.looks import Artwork, Look
from plugins.render.stamps import NOTHING, Picture, Stamps, bytes_of, depths, merged
from plugins.render.turning import TURN, steps_for, turns
from plugins.render.view import Lens

_CODED = ("image", "anchor", "tint", "grid")
_LOOK = (*_CODED, "frame", "scale", "flip_x", "flip_y", "opacity", "smooth", "hud")
_GIANT = 2**22
"""Pixels from which an enlarged sprite is made only where it shows."""


class _Cast(NamedTuple):
    """The different looks in a scene, and which of them each sprite has."""

    artworks: list[Artwork]
    which: Ints
    # For each look:
    numbers: Ints
    bytes: Ints
    reach: Floats
    """Pixels from the anchor to the farthest corner. NaN if there is nothing to see."""
    giant: Flags


class SpriteStamper:
    """The images of one world, and the pictures made of them."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._images: Cache[Image, Surface] = Cache(64 * MEGABYTE)
        self._artworks: Cache[Look, Artwork] = Cache(32 * MEGABYTE)
        self._pictures: Cache[int, Picture] = Cache(96 * MEGABYTE)
        self._crops: Cache[tuple[Look, int], Picture] = Cache(32 * MEGABYTE)
        self._numbers = count()
        self._watch = Watch()
        self._cast: _Cast

    def load(self, images: list[Image | None]) -> list[Surface | None]:
        """The pixels of each image."""
        wanted = [image for image in images if image is not None]
        found = dict(zip(wanted, self._images.fetch(wanted, self._read), strict=True))
        return [None if image is None else found[image] for image in images]

    def stamps(self, table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Stamps:
        """The sprites that show, given where each is in the world."""
        columns = [table[name] for name in _LOOK]
        values = lens.zoom, [table.values(name) for name in _CODED]
        if not self._watch.unchanged(columns, values):
            self._cast = self._find_looks(table, lens)
            self._watch.remember(columns, values)
        cast = self._cast
        x, y = lens.project(x, y, table["hud"])
        seen = (lens.sees(x, y, cast.reach[cast.which]) & np.isfinite(angle)).nonzero()[0]
        if not len(seen):
            return NOTHING
        depth = depths(table["layer"], table["hud"], table["entity"])[seen]
        which, angle, left, top = cast.which[seen], angle[seen], nearest(x[seen]), nearest(y[seen])
        turn = turns(angle, self._steps(which[angle != 0])[which])

        giants = []
        if cast.giant.any():
            for i in cast.giant[which].nonzero()[0]:
                look = cast.artworks[which[i]].look.cropped(lens[:2], left[i], top[i], turn[i])
                picture = self._crops.fetch([(look, int(turn[i]))], _make_crop) if look else []
                giants.append(Stamps.of(picture, np.array([0]), depth[[i]], left[[i]], top[[i]]))
            rest = ~cast.giant[which]
            which, turn, depth, left, top = (a[rest] for a in (which, turn, depth, left, top))
        pictures, shown = self._turned(which, turn)
        return merged([Stamps.of(pictures, shown, depth, left, top), *giants])

    def _steps(self, turning: Ints) -> Ints:
        """The angles to keep of each look: fewer, if so many looks turn that all would not fit."""
        cast = self._cast
        sizes = cast.bytes * (np.bincount(turning, minlength=len(cast.bytes)) > 0)
        reach = np.fmax(cast.reach, 1)
        fine = steps_for(reach)
        # Those too large to keep at every angle are turned anew each time, and lose nothing.
        keepable = sizes * fine < self._pictures.limit / 16
        for error in (0.5, 1, 2):
            steps = np.where(keepable, steps_for(reach, error), fine)
            if (sizes * steps)[keepable].sum() < self._pictures.limit * 0.7:
                break
        return steps

    def _turned(self, which: Ints, turn: Ints) -> tuple[list[Picture], Ints]:
        artworks = self._cast.artworks
        keys = self._cast.numbers[which] * TURN + turn
        samples, shown = distinct([keys])
        wanted = keys[samples].tolist()
        by_number: dict[int, Artwork] = {}

        def make(key: int) -> tuple[Picture, int]:
            if not by_number:
                by_number.update((artwork.number, artwork) for artwork in artworks)
            artwork = by_number[key // TURN]
            return artwork.picture(key % TURN), artwork.bytes

        return self._pictures.fetch(wanted, make), shown

    def _find_looks(self, table: Table, lens: Lens) -> _Cast:
        sources = self.load(table.values("image"))
        whole = np.array([source.size if source else (0, 0) for source in sources])[table["image"]]
        grid = table.decode("grid", tuple, (1, 1)).astype(np.int64)
        _check_frames(table, grid)
        cell = whole // grid
        scale = np.nan_to_num(table["scale"] * lens.zooms(table["hud"])).clip(0, 2**20)
        size = np.maximum(nearest(cell * scale[:, None]), (scale[:, None] > 0) & (cell > 0))
        # Few levels of opacity, so that fading makes few pictures.
        alpha = nearest(np.nan_to_num(table["opacity"]).clip(0, 1) * 64)
        same = [table[name] for name in _LOOK if name not in ("scale", "opacity", "hud")]
        samples, which = distinct([*same, *size.T, alpha])

        grid, cell, size = grid[samples], cell[samples], size[samples]
        row, column = np.divmod(table["frame"][samples], grid[:, 0])
        anchor = table.decode("anchor", tuple, (0, 0))[samples]
        tint = table.decode("tint", rgba, (0, 0, 0, 0))[samples]
        tint[:, 3] = nearest(tint[:, 3] * alpha[samples] / 64)
        area = np.column_stack([column * cell[:, 0], row * cell[:, 1], cell])
        flip = np.column_stack([table["flip_x"][samples], table["flip_y"][samples]])
        looks = map(
            Look,
            [sources[code] for code in table["image"][samples].tolist()],
            *(map(tuple, part.tolist()) for part in (area, size, anchor, flip, tint)),
            table["smooth"][samples].tolist(),
        )
        artworks = self._artworks.fetch(list(looks), self._make_artwork)
        reach = np.hypot(*(np.maximum(anchor, 1 - anchor) * size).T)
        pixels = size.prod(axis=1)
        return _Cast(
            artworks,
            which,
            numbers=np.array([artwork.number for artwork in artworks]),
            bytes=4 * pixels,
            reach=np.where((pixels > 0) & (tint[:, 3] > 0), reach, np.nan),
            giant=(pixels > _GIANT) & (size[:, 0] > cell[:, 0]),
        )

    def _read(self, image: Image) -> tuple[Surface, int]:
        surface = read_image(image, self._assets)
        copies = 2 if isinstance(image, Surface) else 1  # the key keeps the game's own alive
        return surface, copies * 4 * surface.width * surface.height

    def _make_artwork(self, look: Look) -> tuple[Artwork, int]:
        artwork = Artwork(look, next(self._numbers))
        return artwork, artwork.bytes + 4 * look.area[2] * look.area[3]


def _make_crop(key: tuple[Look, int]) -> tuple[Picture, int]:
    picture = Artwork(key[0], 0).picture(key[1])
    return picture, bytes_of(picture)


def _check_frames(table: Table, grid: Ints) -> None:
    frame, frames = table["frame"], grid.prod(axis=1)
    for row in ((frame < 0) | (frame >= frames)).nonzero()[0]:
        raise EngineError(
            f"the Sprite of entity {table['entity'][row]} shows frame {frame[row]}, but its grid "
            f"has frames 0 to {frames[row] - 1}; give the sheet's (columns, rows) as `grid`"
        )
