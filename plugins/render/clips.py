"""`Clip`: one named run of a sprite's frames."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from math import inf

from engine import EngineError


@dataclass(frozen=True)
class Clip:
    """Frames that an `Animation` plays under one name, such as "run"."""

    frames: Sequence[int]
    fps: float = 12
    _: KW_ONLY
    loop: bool = True
    then: str = ""
    """The clip to play after this one. A clip with one does not loop."""
    seconds: Sequence[float] = ()
    """How long to show each frame, in place of `fps`."""

    def __post_init__(self) -> None:
        if isinstance(self.frames, int | str) or not len(self.frames):
            raise EngineError(f"a Clip's frames are {self.frames!r}; list some, as in [0, 1, 2]")
        object.__setattr__(self, "frames", tuple(self.frames))
        object.__setattr__(self, "seconds", tuple(self.seconds))
        if not 0 <= self.fps < inf:
            raise EngineError(f"a Clip's fps is {self.fps}; to go back, reverse its frames")
        timed = len(self.seconds) == len(self.frames) and all(s >= 0.001 for s in self.seconds)
        if self.seconds and not timed:
            raise EngineError(
                f"a Clip has {len(self.frames)} frames and the seconds {self.seconds}; "
                "give each frame 0.001 seconds or more"
            )
