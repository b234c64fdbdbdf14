"""From `Sprite` components to a batch of the draw list."""

import numpy as np

from engine import EngineError, Window, World
from plugins.movement import Transform
from plugins.render.arrays import Flags, Floats, Ints, nearest, unit_clip
from plugins.render.colors import rgba
from plugins.render.components import Sprite, blend_index
from plugins.render.draw_list import Depths, Sprites, SpriteStyles
from plugins.render.gather.columns import ChangeDetector, Columns
from plugins.render.gather.placement import Placement
from plugins.render.sprites.images import Images, Source

_CODED = ("anchor", "tint", "grid", "blend", "area")


class SpriteGatherer:
    """While no `Sprite` changes, a frame only compares their columns and reads the positions."""

    def __init__(self) -> None:
        self._changes = ChangeDetector()
        self._styles: SpriteStyles
        self._layer: Floats
        self._entities: Ints
        self._depth: Depths | None = None

    def gather(self, world: World, placement: Placement) -> list[Sprites]:
        batch = world.batch(Sprite, Transform)
        if not len(batch):
            return []
        columns, pixel_art = Columns(batch, Sprite, batch.rows), world.resource(Window).pixel_art
        sources = world.resource(Images).load(columns.values("image"))
        memory = columns.memory()
        values = sources, pixel_art, placement.y_sorted, [columns.values(name) for name in _CODED]
        if not self._changes.unchanged(memory, values):
            self._styles, self._depth = _styles_of(columns, sources, pixel_art), None
            self._layer, self._entities = columns["layer"], columns.entities
            self._changes.remember(memory, values)
        x, y, angle = placement.positions(batch, self._styles.hud)
        if self._depth is None or placement.y_sorted:
            self._depth = placement.depths(self._layer, self._styles.hud, self._entities, y)
        return [Sprites(self._styles, x, y, angle, self._depth)]


def with_opacity(color: Ints, opacity: Floats) -> Ints:
    """Multiply the alpha of each row of `color`, in place."""
    color[:, 3] = nearest(color[:, 3] * unit_clip(opacity))
    return color


def outside(area: Ints, size: Ints) -> Flags:
    """Which areas do not lie within an image of that size."""
    left, top, width, height = area.T
    negative = np.minimum(np.minimum(left, top), np.minimum(width, height)) < 0
    beyond: Flags = negative | (left + width > size[:, 0]) | (top + height > size[:, 1])
    return beyond


def checked_area(area: object) -> tuple[int, ...]:
    """A left, top, width and height in whole pixels."""
    try:
        left, top, width, height = map(int, area)  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        raise EngineError(f"the area is {area!r}; give (left, top, width, height)") from None
    return left, top, width, height


def _styles_of(columns: Columns, sources: list[Source], pixel_art: bool) -> SpriteStyles:
    area = _frame_areas(columns, sources)
    stretch = np.column_stack([columns["scale_x"], columns["scale_y"]])
    flip = np.column_stack([columns["flip_x"], columns["flip_y"]]) ^ (stretch < 0)
    anchor = columns.decode("anchor", tuple, (0, 0)).astype(float)
    return SpriteStyles(
        sources=sources,
        image=columns["image"],
        area=area,
        size=area[:, 2:] * abs(stretch) * columns["scale"][:, None],
        anchor=np.where(flip, 1 - anchor, anchor),
        flip=flip,
        tint=with_opacity(columns.decode("tint", rgba, (0, 0, 0, 0)), columns["opacity"]),
        flash=unit_clip(columns["flash"]),
        smooth=columns["smooth"] & (not pixel_art),
        blend=columns.decode("blend", blend_index, 0),
        hud=columns["hud"],
    )


def _frame_areas(columns: Columns, sources: list[Source]) -> Ints:
    """The part of its source that each sprite shows."""
    facts = np.array([(*each.surface.size, *each.grid, each.count) for each in sources])
    facts = facts.take(columns["image"], axis=0)
    size, packed, count = facts[:, :2], facts[:, 2:4], facts[:, 4]
    grid = columns.decode("grid", tuple, (1, 1)).astype(np.int64)
    frames = grid[:, 0] * grid[:, 1]
    sheet = np.hstack([np.zeros_like(size), size])
    cropped = np.zeros(len(size), bool)
    if any(value is not None for value in columns.values("area")):
        cropped = columns.decode("area", lambda _: True, False)
        sheet[cropped] = columns.decode("area", checked_area, (0, 0, 0, 0))[cropped]
        for row in outside(sheet, size).nonzero()[0]:
            raise EngineError(
                f"the Sprite of entity {columns.entities[row]} has the area {sheet[row].tolist()}, "
                f"but its image is {size[row, 0]}x{size[row, 1]}; give (left, top, width, height)"
            )
    if any(each.count > 1 for each in sources):
        # A file with frames of its own is cut into those, unless the sprite cuts up the first.
        own = (frames == 1) & ~cropped
        grid[own], frames[own] = packed[own], count[own]
        sheet[~own & ~cropped, 2:] //= packed[~own & ~cropped]

    frame = columns["frame"]
    for row in ((frame < 0) | (frame >= frames)).nonzero()[0]:
        raise EngineError(
            f"the Sprite of entity {columns.entities[row]} shows frame {frame[row]}, but its grid "
            f"has frames 0 to {frames[row] - 1}; give the sheet's (columns, rows) as `grid`"
        )
    margin, spacing = (columns[name][:, None] for name in ("margin", "spacing"))
    if frames.max() == 1 and not margin.any():
        return sheet
    cell = (sheet[:, 2:] - 2 * margin - spacing * (grid - 1)) // grid
    gaps = np.hstack([margin, spacing])
    for row in ((gaps < 0).any(axis=1) | (gaps.any(axis=1) & (cell <= 0).any(axis=1))).nonzero()[0]:
        raise EngineError(
            f"the Sprite of entity {columns.entities[row]} has a margin of {margin[row, 0]} and a "
            f"spacing of {spacing[row, 0]}; give pixels from 0 up that leave room for its frames"
        )
    place = np.column_stack(np.divmod(frame, grid[:, 0])[::-1])
    return np.hstack([sheet[:, :2] + margin + place * (cell + spacing), cell])
