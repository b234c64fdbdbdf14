"""A frame in an OpenGL framebuffer, which pygame code can also draw on.

Rows run from the top down, as in a pygame surface, so the top of the frame is at y = -1 in clip
space. Only `present` turns it over.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeAlias

import moderngl
import pygame
from moderngl import Context, Framebuffer, Program, Texture, VertexArray
from pygame import Rect, Surface

from engine.errors import EngineError

Size: TypeAlias = tuple[int, int]

_MASKS = (0xFF0000, 0xFF00, 0xFF, 0)
"""Blue, green, red and padding in memory: the format that pygame draws on fastest."""

_COVER = """#version 330 core
out vec2 uv;
void main() {  // one triangle that covers the viewport
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
"""
_TO_SURFACE = """#version 330 core
uniform sampler2D frame;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(frame, uv).bgr, 1.0); }
"""
_FROM_SURFACE = """#version 330 core
uniform sampler2D before, after;
in vec2 uv;
out vec4 color;

vec4 change(ivec2 at) {  // the new colour, or clear where pygame drew nothing
    at = clamp(at, ivec2(0), textureSize(after, 0) - 1);
    vec3 now = texelFetch(after, at, 0).bgr;
    return now == texelFetch(before, at, 0).bgr ? vec4(0.0) : vec4(now, 1.0);
}

void main() {
    vec2 place = uv * vec2(textureSize(after, 0)) - 0.5;
    ivec2 at = ivec2(floor(place));
    vec2 part = place - floor(place);
    color = mix(mix(change(at), change(at + ivec2(1, 0)), part.x),
                mix(change(at + ivec2(0, 1)), change(at + ivec2(1, 1)), part.x), part.y);
}
"""
_TO_WINDOW = """#version 330 core
uniform sampler2D frame;
in vec2 uv;
out vec4 color;
void main() {
    vec2 size = vec2(textureSize(frame, 0));
    color = vec4(texelFetch(frame, ivec2(vec2(uv.x, 1.0 - uv.y) * size), 0).rgb, 1.0);
}
"""


class GpuFrame:
    """The target of the GPU renderer.

    Reading `surface` copies the frame to the CPU at the game's size. The next `bind` copies back
    only the pixels that pygame changed, so that the rest keep the window's full resolution.
    """

    window_context: ClassVar[Context | None] = None
    """That of the open window, which screenshots then share: only one context can be current."""

    def __init__(self, context: Context) -> None:
        self.context = context
        context.gc_mode = "context_gc"
        self.size: Size = (0, 0)
        """The game's size, in its own pixels."""
        self.fixed_resolution: Size | None = None
        """The real pixels to draw from the next frame on. By default, the game's size."""
        self.effect: Callable[[], None] | None = None
        """What `finish` calls to post-process this frame."""
        self._buffers: dict[str, Framebuffer] = {}
        self._surface = Surface((0, 0), 0, 32, _MASKS)
        self._background: pygame.Color | None = None
        """Set while the frame holds nothing else, which saves reading it back."""
        self._on_cpu = False
        """Whether `surface` has been handed out since the latest `bind`."""

    @classmethod
    def offscreen(cls, reuse: GpuFrame | None = None) -> GpuFrame:
        """A frame for screenshots. It is `reuse` if that is still in the right context."""
        context = cls.window_context or _standalone_context()
        return reuse if reuse is not None and reuse.context is context else cls(context)

    @property
    def resolution(self) -> Size:
        """The width and height of the framebuffer."""
        return self.fixed_resolution or self.size

    @property
    def density(self) -> float:
        """Real pixels to a pixel of the game. Rounding up makes the game cover the whole frame."""
        return max(real / own for real, own in zip(self.resolution, self.size, strict=True))

    def begin(self, size: Size, background: pygame.Color) -> None:
        """Start a frame that holds only the background."""
        # This makes an off-screen context current, in case a window has been open since.
        self.context.__enter__()  # type: ignore[no-untyped-call]
        self.context.gc()
        self.size, self.effect, self._on_cpu = size, None, False
        if max(self.resolution) > (limit := self.context.info["GL_MAX_TEXTURE_SIZE"]):
            raise EngineError(
                f"this graphics card draws at most {limit} pixels a side; use the CPU renderer"
            )
        if self.fixed_resolution is None or self._surface.size != size:
            self._surface = Surface(size, 0, 32, _MASKS)  # a screenshot is the caller's to keep
        self.bind().clear(*background.normalized[:3], 1.0)
        self._background = background

    def bind(self) -> Framebuffer:
        """Take in what pygame has drawn, and make the frame the target of OpenGL's drawing."""
        frame = self.buffer("frame", self.resolution)
        if self._on_cpu:
            after = _texture_of(self.buffer("after", self.size))
            after.write(self._surface.get_buffer())
            frame.use()
            self.context.enable_only(moderngl.BLEND)
            self.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
            self.cover(_FROM_SURFACE, before=self._buffers["before"], after=after)
        self._on_cpu, self._background = False, None
        frame.use()
        return frame

    @property
    def surface(self) -> Surface:
        """The frame so far, for pygame to read and draw on until the next `bind`."""
        if not self._on_cpu:
            before = self.buffer("before", self.size)
            if self._background is not None:
                self._surface.fill(self._background)
                before.clear(*self._background.normalized[2::-1], 1.0)
            else:
                before.use()
                self.context.enable_only(moderngl.NOTHING)
                self.cover(_TO_SURFACE, frame=self._buffers["frame"])
                before.read_into(self._surface.get_buffer(), components=4)
            self._on_cpu = True
        return self._surface

    def finish(self) -> None:
        """Apply this frame's `effect`, if it has one."""
        effect, self.effect = self.effect, None
        if effect is not None:
            effect()

    def present(self, box: Rect, window: Size) -> None:
        """Copy the frame into `box` of the window's back buffer, with black bars around it."""
        frame, screen = self.bind(), self.context.screen
        screen.viewport = screen.scissor = (0, 0, *window)
        screen.use()
        screen.clear(0, 0, 0, 1)
        screen.viewport = box.left, window[1] - box.bottom, box.width, box.height
        self.context.enable_only(moderngl.NOTHING)
        self.cover(_TO_WINDOW, frame=frame)

    def buffer(self, name: str, size: Size, *, depth: bool = False) -> Framebuffer:
        """An RGBA framebuffer that is kept under `name` for as long as its size stays the same."""
        if name not in self._buffers or self._buffers[name].size != size:
            texture = self.context.texture(size, 4)
            texture.repeat_x = texture.repeat_y = False
            depths = self.context.depth_renderbuffer(size) if depth else None
            self._buffers[name] = self.context.framebuffer(texture, depths)
        return self._buffers[name]

    def program(self, vertex: str, fragment: str) -> Program:
        """The shaders, compiled once for each context."""
        return _program(self.context, vertex, fragment)

    def covering(self, fragment: str) -> VertexArray:
        """A triangle over the whole target, with a fragment shader that gets `uv` from 0 to 1."""
        return _covering(self.context, fragment)

    def cover(self, fragment: str, **uniforms: Any) -> None:
        """Run a fragment shader over the whole of the current target."""
        triangle = self.covering(fragment)
        _set_uniforms(triangle.program, uniforms)
        triangle.render(vertices=3)

    def set_uniforms(self, program: Program, /, **uniforms: Any) -> None:
        """Set those uniforms that the program uses. A texture or framebuffer is a sampler."""
        _set_uniforms(program, uniforms)


def _texture_of(framebuffer: Framebuffer) -> Texture:
    texture = framebuffer.color_attachments[0]
    assert isinstance(texture, Texture)
    return texture


def _set_uniforms(program: Program, uniforms: dict[str, Any]) -> None:
    unit = 0
    for name, value in uniforms.items():
        if not isinstance(uniform := program.get(name, None), moderngl.Uniform):
            continue
        if isinstance(value, Framebuffer):
            value = _texture_of(value)
        if isinstance(value, Texture):
            value.use(unit)
            value, unit = unit, unit + 1
        uniform.value = value


@cache
def _program(context: Context, vertex: str, fragment: str) -> Program:
    return context.program(vertex_shader=vertex, fragment_shader=fragment)


@cache
def _covering(context: Context, fragment: str) -> VertexArray:
    return context.vertex_array(_program(context, _COVER, fragment), [])


@cache
def _standalone_context() -> Context:
    """One for the whole process, as making one takes longer than drawing many frames."""
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(330, standalone=True, **settings)
    except Exception as error:  # glcontext raises no narrower class
        raise EngineError(
            f"cannot start OpenGL 3.3 off screen ({error}); use the CPU renderer, or install a "
            "graphics driver (on Debian, libegl1, libgl1 and libgl1-mesa-dri)"
        ) from None
