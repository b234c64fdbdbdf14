"""Finding the picture of each sprite on the screen, by column arithmetic."""

from typing import Any, NamedTuple

import numpy as np
from pygame import Surface

from plugins.render.arrays import Floats, Ints, Table, Watch, nearest
from plugins.render.cache import MEGABYTE, Cache, bytes_of
from plugins.render.gallery import Gallery
from plugins.render.sprites.cast import CODED, FIELDS, Cast
from plugins.render.sprites.images import Images
from plugins.render.sprites.looks import Look
from plugins.render.stamps import NOTHING, Depths, Piece, Stamps, depths, merged
from plugins.render.turning import steps_for, turns
from plugins.render.view import Lens


class _Poses(NamedTuple):
    """Sprites on the screen."""

    which: Ints
    turn: Ints
    depth: Depths
    x: Ints
    y: Ints

    def part(self, index: Any) -> "_Poses":
        return _Poses._make(column[index] for column in self)


class SpriteStamper:
    """The pictures made of one world's sprites."""

    def __init__(self, images: Images) -> None:
        self.pictures = Gallery(128 * MEGABYTE)
        self._images = images
        self._upright: Cache[int, tuple[Look, Surface]] = Cache(32 * MEGABYTE)
        self._crops: Cache[tuple[Look, int], Piece] = Cache(32 * MEGABYTE)
        self._watch = Watch()
        self._cast: Cast

    def stamps(self, table: Table, x: Floats, y: Floats, angle: Floats, lens: Lens) -> Stamps:
        """The sprites that show, given where each is in the world."""
        cast = self._cast_of(table, lens)
        x, y = lens.project(x, y, table["hud"])
        seen = (lens.sees(x, y, cast.reach[cast.which]) & np.isfinite(angle)).nonzero()[0]
        if not len(seen):
            return NOTHING
        some = seen if len(seen) < len(x) else slice(None)
        which, angle = cast.which[some], angle[some]
        turn = turns(angle, self._steps(which[angle != 0])[which])
        depth = depths(table["layer"][some], table["hud"][some], table["entity"][some])
        poses = _Poses(which, turn, depth, nearest(x[some]), nearest(y[some]))
        if not cast.giant.any():
            return self._whole(poses)
        giant = cast.giant[which]
        crops = [self._cropped(poses.part([i]), lens) for i in giant.nonzero()[0]]
        return merged([self._whole(poses.part(~giant)), *crops])

    def _cast_of(self, table: Table, lens: Lens) -> Cast:
        sources = self._images.load(table.values("image"))
        columns = [table[name] for name in FIELDS]
        values = lens.zoom, sources, [table.values(name) for name in CODED]
        if not self._watch.unchanged(columns, values):
            self._cast = Cast(table, sources, lens.zooms(table["hud"]))
            self._watch.remember(columns, values)
        return self._cast

    def _steps(self, turning: Ints) -> Ints:
        """The angles to keep of each look: fewer, if so many looks turn that all would not fit."""
        reach, sizes = np.fmax(self._cast.reach, 1), np.zeros(len(self._cast.pixels))
        sizes[turning] = 1
        sizes *= 8 * self._cast.pixels + 1000  # about the bytes of a turned picture
        steps = fine = steps_for(reach)
        # Those too large to keep at every angle are turned anew each time, and lose nothing.
        keepable = sizes * fine < self.pictures.limit / 16
        for error in (1, 2):
            if (sizes * steps)[keepable].sum() > self.pictures.limit * 0.9:
                steps = np.where(keepable, steps_for(reach, error), fine)
        return steps

    def _whole(self, poses: _Poses) -> Stamps:
        which, turn, depth, x, y = poses
        keys = self._cast.keys[which]

        def make(i: int) -> list[Piece]:
            [(look, upright)] = self._upright.fetch([int(keys[i])], lambda _: self._stood(which[i]))
            return [look.turned(upright, int(turn[i]))]

        return self.pictures.stamps(keys + turn, make, depth, x, y)

    def _stood(self, index: int) -> tuple[tuple[Look, Surface], int]:
        look = self._cast.look(index)
        upright = look.upright()
        # The look keeps its source alive, which may be a surface that the game has done with.
        return (look, upright), bytes_of(upright) + 4 * look.area[2] * look.area[3]

    def _cropped(self, pose: _Poses, lens: Lens) -> Stamps:
        which, turn, depth, x, y = pose
        look = self._cast.look(which[0]).cropped(lens[:2], x[0], y[0], turn[0])
        if look is None:
            return NOTHING
        return Stamps.of(self._crops.fetch([(look, int(turn[0]))], _make_crop), depth, x, y)


def _make_crop(key: tuple[Look, int]) -> tuple[Piece, int]:
    look, turn = key
    piece = look.turned(look.upright(), turn)
    return piece, bytes_of(piece[0])
