"""Lighting on the GPU: the lights are added up in a light map, which multiplies the frame."""

import moderngl
import numpy as np

from plugins.render.arrays import Floats
from plugins.render.draw_list import Lighting, PointLight
from plugins.render.gpu.target import GpuTarget

_LIGHT_VERTEX = """#version 330 core
uniform vec2 resolution;
uniform float depth;
in vec3 circle, channels;
flat out vec3 place, color;
void main() {
    place = circle;
    color = channels / 255.0;
    vec2 corner = circle.xy + (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * circle.z;
    gl_Position = vec4(clamp(corner / resolution * 2.0 - 1.0, -1.0, 1.0), depth, 1.0);
}
"""
_LIGHT_FRAGMENT = """#version 330 core
flat in vec3 place, color;
out vec4 result;
void main() {
    vec2 away = (gl_FragCoord.xy - place.xy) / place.z;
    float strength = max(1.0 - dot(away, away), 0.0);
    result = vec4(color * strength * strength, 0.0);
}
"""
_SHADOW_VERTEX = """#version 330 core
uniform vec2 resolution;
uniform float depth;
in vec2 corner;
void main() { gl_Position = vec4(corner / resolution * 2.0 - 1.0, depth, 1.0); }
"""
_SHADOW_FRAGMENT = """#version 330 core
out vec4 result;
void main() { result = vec4(0.0); }
"""
_MULTIPLY = """#version 330 core
uniform sampler2D lights;
in vec2 uv;
out vec4 result;
void main() { result = vec4(texture(lights, uv).rgb, 1.0); }
"""
_FAN = [0, 1, 2, 0, 2, 3, 0, 3, 4]
"""The triangles of a shadow's five corners."""


class LightRenderer:
    """Shadows go through the depth buffer, which then needs no clearing between lights.

    Each light with shadows is nearer than the one before. Its shadows are drawn first and the light
    just behind them, so that it fails the depth test in its own shadows only.
    """

    def __init__(self, target: GpuTarget) -> None:
        context = target.context
        self._light_buffer, self._shadow_buffer = (
            context.buffer(reserve=24, dynamic=True) for _ in range(2)
        )
        self._lights = context.vertex_array(
            target.program(_LIGHT_VERTEX, _LIGHT_FRAGMENT),
            [(self._light_buffer, "3f 3f/i", "circle", "channels")],
        )
        self._shadows = context.vertex_array(
            target.program(_SHADOW_VERTEX, _SHADOW_FRAGMENT),
            [(self._shadow_buffer, "2f", "corner")],
        )

    def draw(self, lighting: Lighting, target: GpuTarget) -> None:
        context, frame = target.context, target.bind()
        light_map = target.buffer("lights", target.resolution, depth=True)
        light_map.use()
        red, green, blue, _ = (channel / 255 for channel in lighting.ambient)
        light_map.clear(red, green, blue, depth=1.0)
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE
        self._add([light for light in lighting.lights if light.shadows is None], 0, target)

        context.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        casting = [(light, light.shadows) for light in lighting.lights if light.shadows is not None]
        step = 1 / (2 * len(casting) + 1)
        for number, (light, shadows) in enumerate(casting):
            self._block(shadows, 1 - (2 * number + 2) * step, target)
            self._add([light], 1 - (2 * number + 1) * step, target)

        frame.use()
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.DST_COLOR, moderngl.ZERO
        target.cover(_MULTIPLY, lights=light_map)

    def _add(self, lights: list[PointLight], depth: float, target: GpuTarget) -> None:
        if lights:
            rows = np.array([(*light[:3], *light.color) for light in lights], np.float32)
            rows[:, :3] *= target.density
            self._light_buffer.orphan(rows.nbytes)
            self._light_buffer.write(rows)
            target.set_uniforms(self._lights.program, resolution=target.resolution, depth=depth)
            self._lights.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(lights))

    def _block(self, shadows: Floats, depth: float, target: GpuTarget) -> None:
        corners = np.ascontiguousarray(shadows[:, _FAN] * target.density, np.float32)
        self._shadow_buffer.orphan(corners.nbytes)
        self._shadow_buffer.write(corners)
        target.set_uniforms(self._shadows.program, resolution=target.resolution, depth=depth)
        self._shadows.render(moderngl.TRIANGLES, vertices=corners.size // 2)
