"""Drawing batches as instanced quads, in one order and in as few draw calls as that allows."""

from itertools import pairwise
from typing import Any, NamedTuple

import moderngl
import numpy as np
from moderngl import Texture
from numpy.typing import NDArray

from engine import EngineError
from plugins.render.arrays import Floats, Ints
from plugins.render.draw_list import MAX_REACH, Depths, DrawList, Shapes, SpriteStyles
from plugins.render.gpu import quad_shader as shader
from plugins.render.gpu.atlas import Atlas
from plugins.render.gpu.styles import Styles, shape_styles, sprite_styles
from plugins.render.gpu.target import GpuTarget
from plugins.render.view import ViewTransform

_STYLES_A_ROW = shader.DATA_WIDTH // shader.TEXELS
_OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
_MULTIPLY = moderngl.DST_COLOR, moderngl.ONE_MINUS_SRC_ALPHA


class _Batch(NamedTuple):
    styles: Styles
    x: Floats
    y: Floats
    angle: Floats
    depth: Depths


class QuadRenderer:
    """Styles stay on the GPU while their batch lasts. A frame uploads 16 bytes for each quad."""

    def __init__(self, target: GpuTarget) -> None:
        self._context = context = target.context
        self.atlas = Atlas(context)
        self._buffer = context.buffer(reserve=16, dynamic=True)
        self._general, self._plain = (
            context.vertex_array(
                target.program(shader.VERTEX, fragment), [(self._buffer, "4f/i", "instance")]
            )
            for fragment in (shader.FRAGMENT, shader.PLAIN_FRAGMENT)
        )
        self._style_texture, self._point_texture = self._data_texture(1), self._data_texture(1)
        self._styles: dict[Shapes | SpriteStyles, Styles] = {}
        self._uploaded: dict[Styles, tuple[int, int]] = {}
        """The first row of each batch in the style texture, and its first point."""
        self._unsorted: Depths = np.zeros(0, complex)
        self._order: Ints | None = None

        self._shown: Ints | slice = slice(0)
        """The quads that `prepare` found to show, from the bottom up."""
        self._instances: NDArray[np.float32] = np.zeros((0, 4), np.float32)
        self._needs_general = np.zeros(0, bool)
        self._states: Ints | None = None
        """For each quad, twice its index in `_textures`, plus 1 if it multiplies."""
        self._textures: list[Texture] = []

    def prepare(self, frame: DrawList, target: GpuTarget, *, keep: bool) -> None:
        """Upload what is new, and sort what shows. With `keep`, earlier batches stay cached."""
        batches = self._batches_of(frame, keep)
        if not batches:
            self._shown, self._instances = slice(0), self._instances[:0]
            return
        self._upload_styles()
        view, density = frame.view, target.density
        parts = [self._instances_of(batch, view, density) for batch in batches]
        instances, shows = map(_joined, zip(*parts, strict=True))
        depth = _joined([batch.depth for batch in batches])
        order = self._sorted(depth)
        index: Any = slice(None) if order is None else order
        if not shows.all():
            index = shows.nonzero()[0] if order is None else order[shows[order]]
        whole = isinstance(index, slice)
        self._instances = instances if whole else instances.take(index, axis=0)
        self._shown = index

        least = 1 / (1 + shader.SHRINK_SLACK) / density
        scales = (b.styles.least_scale * self._least_zoom(b.styles, view) for b in batches)
        counts = [len(batch.x) for batch in batches]
        general = [scale < least for scale in scales]
        if len(set(general)) == 1:
            self._needs_general = np.full(len(self._instances), general[0])
        else:
            self._needs_general = np.repeat(general, counts)[index]
        self._states = self._states_of(batches, index)
        for array in (self._general, self._plain):
            target.set_uniforms(
                array.program,
                resolution=target.resolution,
                zoom=view.zoom * density,
                density=density,
                view_turn=view.angle / 360,
            )

    def __len__(self) -> int:
        return len(self._instances)

    def counts_under(self, depths: list[complex]) -> list[int]:
        """How many of the prepared quads lie under each of these depths."""
        return self._unsorted[self._shown].searchsorted(depths).tolist() if depths else []

    def draw(self, start: int, stop: int, target: GpuTarget) -> None:
        """Draw this range of the prepared quads."""
        if start == stop:
            return
        target.bind()
        self._context.enable_only(moderngl.BLEND)
        states = self._states
        changes: Any = (
            [] if states is None else np.diff(states[start:stop]).nonzero()[0] + start + 1
        )
        for first, last in pairwise([start, *changes, stop]):
            texture, multiplied = (0, 0) if states is None else divmod(int(states[first]), 2)
            images = self._textures[texture]
            array = self._general if self._needs_general[first:last].any() else self._plain
            self._context.blend_func = _MULTIPLY if multiplied else _OVER
            target.set_uniforms(
                array.program,
                styles=self._style_texture,
                points=self._point_texture,
                images=images,
                texel_size=(1 / images.width, 1 / images.height),
            )
            # OpenGL 3.3 cannot start at an instance other than 0, so each run has its own upload.
            self._buffer.orphan(16 * (last - first))
            self._buffer.write(self._instances[first:last])
            array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=last - first)

    def _batches_of(self, frame: DrawList, keep: bool) -> list[_Batch]:
        known, sprites = self._styles, [each.styles for each in frame.sprites]
        new = (source for styles in sprites if styles not in known for source in styles.sources)
        if not self.atlas.add(new):
            kept = [each for each in known if keep and isinstance(each, SpriteStyles)]
            self.atlas.refill(source for styles in sprites + kept for source in styles.sources)
            known = {batch: styles for batch, styles in known.items() if isinstance(batch, Shapes)}
        self._styles = dict(known) if keep else {}
        batches = []
        for shapes in frame.shapes:
            styles = self._styles[shapes] = known.get(shapes) or shape_styles(shapes)
            assert styles.angle is not None
            batches.append(_Batch(styles, shapes.x, shapes.y, styles.angle, shapes.depth))
        for each in frame.sprites:
            styles = known.get(each.styles) or sprite_styles(each.styles, self.atlas)
            self._styles[each.styles] = styles
            batches.append(_Batch(styles, *each[1:]))
        return batches

    def _upload_styles(self) -> None:
        """Lay the batches out from the largest, so that changes in small ones move no others."""
        places, row, point, outlines = {}, 0, 0, []
        for styles in sorted(self._styles.values(), key=lambda each: -len(each.records)):
            places[styles] = row, point if styles.points is not None else 0
            row += -(-len(styles.records) // _STYLES_A_ROW)
            if styles.points is not None:
                outlines.append(styles.points)
                point += len(styles.points)
        if row > self._style_texture.height:
            self._style_texture, self._uploaded = self._data_texture(row), {}
        moved = [each for each in places if self._uploaded.get(each) != places[each]]
        for styles in moved:
            records, (row, first_point) = styles.records, places[styles]
            if first_point:
                records = records.copy()
                records["detail"][:, 2] += first_point
            _write(self._style_texture, records.view(np.float32).reshape(-1, 4), row)
        if any(styles.points is not None for styles in moved):
            if point > self._point_texture.height * shader.DATA_WIDTH:
                self._point_texture = self._data_texture(point // shader.DATA_WIDTH + 1)
            _write(self._point_texture, np.pad(np.concatenate(outlines), ((0, 0), (0, 2))), 0)
        self._uploaded = places

    def _instances_of(
        self, batch: _Batch, view: ViewTransform, density: float
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Each quad's instance, and whether it shows. Projecting here keeps 64-bit precision."""
        styles, count = batch.styles, len(batch.x)
        x, y = view.project(batch.x, batch.y, styles.hud)
        turns = view.angles(batch.angle, styles.hud) * (1 / 360)
        turns -= np.rint(turns)
        reach = styles.reach * (view.zooms(styles.hud) if styles.hud.any() else view.zoom) + 1
        shows = view.sees(x, y, reach) & (reach < MAX_REACH) & np.isfinite(turns)
        first = self._uploaded[styles][0] * _STYLES_A_ROW
        instances = np.empty((count, 4), np.float32)
        instances[:, 0], instances[:, 1] = (x, y) if density == 1 else (x * density, y * density)
        instances[:, 2], instances[:, 3] = turns, np.arange(first, first + count, dtype=np.float32)
        return instances, shows

    def _sorted(self, depth: Depths) -> Ints | None:
        """The order to draw in, or None if that is the order given."""
        if depth is not self._unsorted and not np.array_equal(depth, self._unsorted):
            in_order = (depth[1:] >= depth[:-1]).all()
            self._order = None if in_order else depth.argsort(kind="stable")
        self._unsorted = depth
        return self._order

    def _states_of(self, batches: list[_Batch], index: Ints | slice) -> Ints | None:
        """What needs a draw call of its own: another texture, or multiplying. None if nothing."""
        own = [texture for batch in batches for texture in batch.styles.textures if texture]
        numbers = {None: 0} | {texture: n for n, texture in enumerate(dict.fromkeys(own), start=1)}
        self._textures = [texture or self.atlas.texture for texture in numbers]
        if not own and all(batch.styles.multiplied is None for batch in batches):
            return None
        parts = []
        for styles, *_ in batches:
            states = np.zeros(len(styles.records), np.int64)
            if styles.texture is not None:
                states += 2 * np.array([numbers[each] for each in styles.textures])[styles.texture]
            parts.append(states if styles.multiplied is None else states + styles.multiplied)
        found: Ints = np.concatenate(parts)[index]
        return found

    @staticmethod
    def _least_zoom(styles: Styles, view: ViewTransform) -> float:
        if styles.hud.all():
            return 1
        return min(view.zoom, 1) if styles.hud.any() else view.zoom

    def _data_texture(self, rows: int) -> Texture:
        if rows > (limit := self.atlas.max_side):
            raise EngineError(
                f"this graphics card draws at most {limit * _STYLES_A_ROW:,} things in a frame; "
                "draw fewer, or use the CPU renderer"
            )
        texture = self._context.texture((shader.DATA_WIDTH, min(2 * rows, limit)), 4, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture


def _joined(arrays: Any) -> Any:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _write(texture: Texture, texels: NDArray[Any], row: int) -> None:
    """Write a run of texels from the start of a row, over as many rows as it takes."""
    texels = np.ascontiguousarray(texels, np.float32)
    full, rest = divmod(len(texels), shader.DATA_WIDTH)
    if full:
        texture.write(texels[: len(texels) - rest], (0, row, shader.DATA_WIDTH, full))
    if rest:
        texture.write(texels[-rest:], (0, row + full, rest, 1))
