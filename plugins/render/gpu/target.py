"""What the GPU back end needs of the engine's frame, which is `Canvas.gpu`."""

from collections.abc import Callable
from typing import Any, Protocol

from moderngl import Context, Framebuffer, Program, VertexArray
from pygame import Surface


class GpuTarget(Protocol):
    """Its rows run from the top down, so `gl_FragCoord` is in screen coordinates."""

    context: Context
    effect: Callable[[], None] | None

    @property
    def resolution(self) -> tuple[int, int]: ...

    @property
    def density(self) -> float: ...

    @property
    def surface(self) -> Surface: ...

    def bind(self) -> Framebuffer: ...

    def buffer(self, name: str, size: tuple[int, int], *, depth: bool = False) -> Framebuffer: ...

    def program(self, vertex: str, fragment: str) -> Program: ...

    def covering(self, fragment: str) -> VertexArray: ...

    def cover(self, fragment: str, **uniforms: Any) -> None: ...

    def set_uniforms(self, program: Program, /, **uniforms: Any) -> None: ...
