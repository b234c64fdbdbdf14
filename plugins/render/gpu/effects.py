"""Running a user's fragment shader over the finished frame."""

import re
import struct
from typing import Any

import moderngl
from moderngl import Program, Uniform, VertexArray

from engine import EngineError, suggest
from plugins.render.draw_list import Effect
from plugins.render.gpu.target import GpuTarget

_COPY = """#version 330 core
uniform sampler2D frame;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(frame, uv).rgb, 1.0); }
"""
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b.*", re.MULTILINE)
_LOG_LINE = re.compile(r"^(?:ERROR: )?\d+[:(](\d+)\)?(?:\(\d+\))? ?: *(.+)$", re.MULTILINE)
"""Mesa writes `0:12(5): ...`, NVIDIA `0(12) : ...`, and AMD, Apple and Intel `ERROR: 0:12: ...`."""


def apply_effect(effect: Effect, target: GpuTarget) -> None:
    """Replace the frame with what the shader makes of it."""
    triangle, frame = _compiled(effect, target), target.bind()
    before = target.buffer("unprocessed", target.resolution)
    before.use()
    target.context.enable_only(moderngl.NOTHING)
    target.cover(_COPY, frame=frame)
    frame.use()
    given = {"resolution": target.resolution, "time": effect.seconds, **effect.uniforms}
    for name, value in {"frame": before, **given}.items():
        _set(triangle.program, name, value, effect, target)
    triangle.render(vertices=3)


def describe_errors(log: str, effect: Effect) -> str:
    """A driver's compile log as `file:line: message`, each with its line of the source."""
    lines = effect.source.split("\n")
    found = []
    for number, message in _LOG_LINE.findall(log):
        line = min(max(int(number) - 1, 1), len(lines))
        found.append(f"{effect.path}:{line}: {message.strip()}\n    {lines[line - 1].strip()}")
    return "\n".join(found) or f"{effect.path}: {' '.join(log.split())}"


def _compiled(effect: Effect, target: GpuTarget) -> VertexArray:
    # The version goes on a line of its own at the top, which `describe_errors` subtracts.
    # `#line` would not do, as drivers disagree on what it means.
    version = found[0].strip() if (found := _VERSION.search(effect.source)) else "#version 330 core"
    try:
        return target.covering(f"{version}\n{_VERSION.sub('', effect.source, 1)}")
    except moderngl.Error as error:
        problems = describe_errors(str(error), effect)
        raise EngineError(f"the shader does not compile:\n{problems}") from None


def _set(program: Program, name: str, value: Any, effect: Effect, target: GpuTarget) -> None:
    # The compiler drops a uniform that is declared but not used, and that is no mistake.
    if name in effect.uniforms and not re.search(rf"\b{re.escape(str(name))}\b", effect.source):
        known = [each for each in program if isinstance(program[each], Uniform)]
        raise EngineError(
            f"the shader {effect.path} has no uniform {name!r}{suggest(str(name), known)}"
        )
    try:
        target.set_uniforms(program, **{name: value})
    except (struct.error, TypeError, ValueError, moderngl.Error):
        raise EngineError(
            f"the uniform {name!r} of {effect.path} cannot be {value!r}; "
            "give a number for a float or int, and a tuple for a vector"
        ) from None
