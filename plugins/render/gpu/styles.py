"""From the draw list's batches to the styles that the quad shader reads."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from moderngl import Texture
from numpy.typing import NDArray

from plugins.render.arrays import Flags, Floats, Ints
from plugins.render.draw_list import (
    ADD,
    MULTIPLY,
    Circles,
    Lines,
    Points,
    Polygons,
    Rectangles,
    Shapes,
    SpriteStyles,
)
from plugins.render.gpu import quad_shader as shader
from plugins.render.gpu.atlas import Atlas


@dataclass(eq=False)
class Styles:
    """One batch as the GPU takes it. It stays true while the batch does."""

    records: NDArray[Any]
    reach: Floats
    """How far each extends from its position, before zooming. NaN if there is nothing to see."""
    hud: Flags
    least_scale: float = 0
    """Pixels to a texel of its most shrunk smooth image, before zooming. 0 for shapes."""
    angle: Floats | None = None
    """For shapes, the angle to draw at."""
    textures: list[Texture | None] = field(default_factory=list)
    """What each source is in, where None is the atlas. Shapes need no texture."""
    texture: Ints | None = None
    multiplied: Flags | None = None
    points: Floats | None = None
    """For polygons, the corners of all the different ones, relative to the middle of each."""


def sprite_styles(styles: SpriteStyles, atlas: Atlas) -> Styles:
    """The atlas must already hold the sources."""
    regions = [atlas[source] for source in styles.sources]
    places = np.array([region[1:] for region in regions], np.float32).take(styles.image, axis=0)
    corner, scale = places[:, :2], places[:, 2:]
    start, size = corner + styles.area[:, :2] * scale, styles.area[:, 2:] * scale
    if styles.flip.any():
        start, size = start + size * styles.flip, np.where(styles.flip, -size, size)
    records = _records(styles.size, styles.anchor, styles.tint, shader.IMAGE)
    records["detail"][:, :2], records["detail"][:, 2:] = start, size
    records["flags"] = styles.hud * shader.HUD + styles.smooth * shader.SMOOTH
    color = records["color"]
    if styles.flash.any():
        records["white"] = styles.flash * color[:, 3]
        color[:, :3] *= 1 - styles.flash[:, None]
    color[styles.blend == ADD, 3] = 0
    shown = np.minimum(*(styles.size / np.maximum(styles.area[:, 2:], 1)).T)
    multiplied = styles.blend == MULTIPLY
    return Styles(
        records,
        styles.reach,
        styles.hud,
        least_scale=float(shown.min(initial=np.inf, where=styles.smooth & (shown > 0))),
        textures=[region.texture for region in regions],
        texture=styles.image,
        multiplied=multiplied if multiplied.any() else None,
    )


def shape_styles(shapes: Shapes) -> Styles:
    count, angle, points = len(shapes.x), shapes.angle, None
    kind, flags, detail = shader.BOX, shapes.hud * shader.HUD, np.zeros((count, 4))
    detail[:, 1] = np.fmax(shapes.outline, 0)
    if isinstance(shapes, Circles):
        size, anchor = np.column_stack([2 * shapes.radius] * 2), np.full((count, 2), 0.5)
        detail[:, 0], angle = shapes.radius, np.zeros(count)
        flags += shapes.rough * shader.DOT
    elif isinstance(shapes, Rectangles):
        size, anchor = np.column_stack([shapes.width, shapes.height]), shapes.anchor
        detail[:, 0] = np.fmax(shapes.corner, 0)
        flags += ~detail.any(axis=1) * shader.SNAPPED
    elif isinstance(shapes, Lines):  # a box with fully round ends
        across, down, width = shapes.end_x - shapes.x, shapes.end_y - shapes.y, shapes.width
        size = np.column_stack([np.hypot(across, down) + width, width])
        anchor = np.column_stack([width / 2 / np.fmax(size[:, 0], 1e-9), np.full(count, 0.5)])
        kind, detail[:, 0], angle = shader.LINE, width / 2, np.degrees(np.arctan2(down, across))
    else:
        assert isinstance(shapes, Polygons)
        boxes, outlines = zip(*map(_centred, shapes.outlines), strict=True)
        counts = np.array(list(map(len, outlines)))
        size, anchor = np.hsplit(np.array(boxes)[shapes.which], 2)
        detail[:, 2:] = np.column_stack([counts.cumsum() - counts, counts])[shapes.which]
        kind, points = shader.POLYGON, np.concatenate(outlines)
    records = _records(size, anchor, shapes.color, kind)
    records["detail"], records["flags"] = np.fmin(detail, 1e30), flags
    reach = np.hypot(*(np.maximum(anchor, 1 - anchor) * size).T)
    shows = (np.minimum(*size.T) > 0) & (shapes.color[:, 3] > 0)
    return Styles(records, np.where(shows, reach, np.nan), shapes.hud, angle=angle, points=points)


def _records(size: Floats, anchor: Floats, color: Ints, kind: int) -> NDArray[Any]:
    records = np.zeros(len(size), shader.STYLE)
    channels = color.astype(np.float32) * np.float32(1 / 255)
    channels[:, :3] *= channels[:, 3:]
    records["size"], records["anchor"] = size, anchor
    records["color"], records["kind"] = channels, kind
    return records


@lru_cache(4096)
def _centred(points: Points) -> tuple[tuple[float, ...], Floats]:
    """A polygon's bounding box as a size and an anchor, and its corners about the box's middle."""
    corners = np.array(points or [(0, 0)], float)
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.maximum(high - low, 1e-3)
    return (*size, *(-low / size)), corners - (low + size / 2)
