"""Playing the frames of a sprite sheet."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from engine import EngineError, Entity, Events, Query, Time
from plugins.render.components import Sprite


@dataclass
class Animation:
    """Steps the `frame` of the entity's `Sprite`. Add a new one to play something else."""

    __needs__ = (Sprite,)

    frames: Sequence[int] | None = None
    """The frames to show, in order. By default, the whole sheet."""
    fps: float = 12
    _: KW_ONLY
    loop: bool = True
    """If not, it rests on its last frame and sends `AnimationEnded`."""
    played: float = 0
    """How many frames have gone by."""

    def __post_init__(self) -> None:
        if self.frames is not None and not len(self.frames):
            raise EngineError("an Animation has no frames; list some, or leave `frames` out")
        if not self.fps >= 0:
            raise EngineError(f"an Animation's fps is {self.fps}; to go back, reverse its frames")


@dataclass(frozen=True)
class AnimationEnded:
    """An `Animation` that does not loop has shown its last frame for its full time."""

    entity: Entity


_SLACK = 1e-9
"""Sums of ticks fall a hair short of whole frames."""


def animate(
    animated: Query[Entity, Animation, Sprite], time: Time, ended: Events[AnimationEnded]
) -> None:
    """Advance each `Animation` by a tick."""
    for entity, animation, sprite in animated:
        frames = animation.frames or range(sprite.grid[0] * sprite.grid[1])
        before = animation.played + _SLACK
        animation.played += animation.fps * time.dt
        index = int(animation.played + _SLACK)
        if not animation.loop and index >= len(frames):
            if before < len(frames):
                ended.send(AnimationEnded(entity))
            index = len(frames) - 1
        sprite.frame = frames[index % len(frames)]
