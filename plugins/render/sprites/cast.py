"""Sorting the sprites of a scene by how they look."""

import numpy as np

from engine import EngineError
from plugins.render.arrays import Floats, Ints, Table, digests, nearest
from plugins.render.colors import rgba
from plugins.render.sprites.images import Source
from plugins.render.sprites.looks import Look
from plugins.render.stamps import MAX_REACH

CODED = ("image", "anchor", "tint", "grid")
_EXACT = (*CODED, "frame", "flip_x", "flip_y", "smooth")
FIELDS = (*_EXACT, "scale", "opacity", "hud")
"""Those of `Sprite` that a cast depends on."""

_OPACITIES = 64
"""Few, so that fading makes few pictures."""
_GIANT = 2**22
"""Pixels from which an enlarged sprite is made only where it shows."""


class Cast:
    """A scene's different looks. `which` has an item for each sprite, the rest for each look."""

    def __init__(self, table: Table, sources: list[Source], zoom: Floats) -> None:
        grid = table.decode("grid", tuple, (1, 1)).astype(np.int64)
        _check_frames(table, grid)
        whole = np.array([source.surface.size for source in sources]).take(table["image"], axis=0)
        cell = whole // grid
        scale = np.fmax(table["scale"] * zoom, 0).clip(0, 2**20)[:, None]
        size = np.maximum(nearest(cell * scale), (scale > 0) & (cell > 0))
        opacity = nearest(np.fmax(table["opacity"], 0).clip(0, 1) * _OPACITIES)
        columns = *(table[name] for name in _EXACT), *size.T, opacity
        kinds = digests([opacity, *(column for column in columns if (column != column[0]).any())])
        different, self.which = np.unique(kinds, return_inverse=True)
        samples = np.empty(len(different), np.int64)
        samples[self.which] = np.arange(len(kinds))

        grid, cell, size, codes = (
            grid[samples],
            cell[samples],
            size[samples],
            table["image"][samples],
        )
        row, column = np.divmod(table["frame"][samples], grid[:, 0])
        area = np.column_stack([column * cell[:, 0], row * cell[:, 1], cell])
        anchor = table.decode("anchor", tuple, (0, 0))[samples]
        flip = np.column_stack([table["flip_x"][samples], table["flip_y"][samples]])
        tint = table.decode("tint", rgba, (0, 0, 0, 0))[samples]
        tint[:, 3] = nearest(tint[:, 3] * opacity[samples] / _OPACITIES)
        self._sources = [sources[code].surface for code in codes.tolist()]
        self._parts, self._smooth = (area, size, anchor, flip, tint), table["smooth"][samples]

        numbers = np.array([source.number for source in sources])[codes]
        self.keys = digests([numbers, self._smooth, *np.hstack(self._parts).T])
        """The same in every cast, for the same look."""
        self.pixels: Ints = size[:, 0] * size[:, 1]
        reach = np.hypot(*(np.maximum(anchor, 1 - anchor) * size).T)
        shows = (self.pixels > 0) & (tint[:, 3] > 0) & (reach < MAX_REACH)
        self.reach: Floats = np.where(shows, reach, np.nan)
        """From the anchor to the farthest corner. NaN if there is nothing to see."""
        self.giant = (self.pixels > _GIANT) & (size[:, 0] > cell[:, 0])

    def look(self, index: int) -> Look:
        area, size, anchor, flip, tint = (tuple(part[index].tolist()) for part in self._parts)
        return Look(self._sources[index], area, size, anchor, flip, tint, bool(self._smooth[index]))


def _check_frames(table: Table, grid: Ints) -> None:
    frame, frames = table["frame"], grid[:, 0] * grid[:, 1]
    for row in ((frame < 0) | (frame >= frames)).nonzero()[0]:
        raise EngineError(
            f"the Sprite of entity {table['entity'][row]} shows frame {frame[row]}, but its grid "
            f"has frames 0 to {frames[row] - 1}; give the sheet's (columns, rows) as `grid`"
        )
