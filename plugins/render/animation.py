"""Playing a sprite's frames, and flashing it when it is hit."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from math import inf
from numbers import Real
from typing import Self

from engine import AutoResource, EngineError, Entity, Events, Query, Time, Transient, World, suggest
from plugins.render.clips import Clip
from plugins.render.components import Sprite
from plugins.render.sprites.images import STILL, Image, Images, Source

DEFAULT_FPS = 12

_SLACK = 1e-9
"""Added before rounding down, because a sum of ticks can fall just short of a whole frame."""


class FrameFiles(AutoResource, Transient):
    """Gives animations the frames and clips in image files. Without `images`, each is one frame."""

    def __init__(self, images: Images | None = None) -> None:
        self._images = images

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Images))

    def source(self, image: Image) -> Source:
        return STILL if self._images is None else self._images.source(image)


_NO_FILES = FrameFiles()


@dataclass(init=False)
class Animation:
    """Steps the `frame` of the entity's `Sprite`, through `frames` or through a named clip.

    `clips` gives each name a `Clip`, or just its frames. The tags of an Aseprite sheet are clips
    too. A GIF or an Aseprite sheet keeps its own timing unless `fps` is given.
    """

    __needs__ = (Sprite,)

    frames: Sequence[int] | None
    """The frames to show, in order, while no clip is chosen. By default, the whole sheet."""
    fps: float
    loop: bool
    """If not, it rests on its last frame and sends `AnimationEnded`."""
    played: float
    """How many frames have gone by."""
    clips: dict[str, Clip]
    clip: str
    """The name of the clip that is playing, at first the first of `clips`. `play` changes it."""
    speed: float
    """Multiplies the pace of whatever is playing."""
    _fps_given: bool = field(init=False, repr=False, compare=False)
    _finished: bool = field(init=False, repr=False, compare=False)

    def __init__(
        self,
        frames: Sequence[int] | None = None,
        fps: float | None = None,
        *,
        loop: bool = True,
        played: float = 0,
        clips: Mapping[str, Clip | Sequence[int]] | None = None,
        clip: str = "",
        speed: float = 1,
    ) -> None:
        if isinstance(frames, Mapping | str) or not isinstance(frames, Sized | None):
            raise EngineError(
                f"an Animation's frames are {frames!r}; give a list of numbers, "
                "or use clips= and clip="
            )
        if not isinstance(clips, Mapping | None):
            raise EngineError(f"an Animation's clips are {clips!r}; name them: {{'run': [0, 1]}}")
        if frames is not None and not len(frames):
            raise EngineError("an Animation has no frames; list some, or leave `frames` out")
        if fps is not None and not fps >= 0:
            raise EngineError(f"an Animation's fps is {fps}; to go back, reverse its frames")
        self.frames, self.fps = frames, DEFAULT_FPS if fps is None else fps
        self.loop, self.played, self.speed = loop, played, speed
        self.clips = {
            name: each if isinstance(each, Clip) else Clip(each, self.fps)
            for name, each in (clips or {}).items()
        }
        self.clip = clip or next(iter(self.clips), "")
        self._fps_given, self._finished = fps is not None, False

    @property
    def finished(self) -> bool:
        """Whether it does not loop, and has shown its last frame for its full time."""
        return self._finished

    def play(self, clip: str, *, restart: bool = False) -> None:
        """Switch to a clip. The one that is already playing goes on, so call this in every tick."""
        if restart or clip != self.clip:
            self.clip, self.played, self._finished = clip, 0, False

    def step_sprite(self, sprite: Sprite, files: FrameFiles, dt: float) -> bool:
        """Move on by `dt` seconds and set the sprite's frame. Returns whether that ended it."""
        if not 0 <= self.speed < inf:
            raise EngineError(f"an Animation's speed is {self.speed}; give 0 or more")
        frames, fps, seconds, loop, then = self._playing(sprite, files)
        before, dt = self.played + _SLACK, dt * self.speed
        self.played = _timed(self.played, seconds, dt) if seconds else self.played + fps * dt
        index = int(self.played + _SLACK)
        self._finished = (not loop or bool(then)) and index >= len(frames)
        frame = frames[-1 if self._finished else index % len(frames)]
        if sprite.frame != frame:  # reading a column costs less than writing it
            sprite.frame = frame
        ended = self._finished and before < len(frames)
        if self._finished and then:
            self.play(then, restart=True)
            sprite.frame = self._playing(sprite, files)[0][0]
        return ended

    def _playing(
        self, sprite: Sprite, files: FrameFiles
    ) -> tuple[Sequence[int], float, Sequence[float], bool, str]:
        """The frames, fps, seconds, loop and then of what is playing."""
        if clip := self.clips.get(self.clip):
            return clip.frames, clip.fps, clip.seconds, clip.loop and self.loop, clip.then
        columns, rows = sprite.grid
        if columns * rows > 1 and not self.clip:
            return self.frames or range(columns * rows), self.fps, (), self.loop, ""
        source = files.source(sprite.image)
        own_timing = not self._fps_given and self.fps == DEFAULT_FPS
        if not self.clip:
            frames = self.frames or range(source.count)
            if own_timing and not self.frames:
                return frames, self.fps, source.seconds, self.loop, ""
            timed = own_timing and source.seconds and max(frames) < source.count
            seconds = [source.seconds[frame] for frame in frames] if timed else ()
            return frames, self.fps, seconds, self.loop, ""
        if tag := source.clips.get(self.clip):
            return (
                tag.frames,
                self.fps,
                tag.seconds if own_timing else (),
                tag.loop and self.loop,
                "",
            )
        known = [*self.clips, *source.clips]
        fix = suggest(self.clip, known) or f"; its clips are {known}"
        raise EngineError(f"the Animation of {sprite.image!r} has no clip {self.clip!r}{fix}")


@dataclass(frozen=True)
class AnimationEnded:
    """An animation or clip that does not loop has shown its last frame for its full time."""

    entity: Entity
    clip: str = ""


@dataclass
class Flash:
    """Turns the entity's `Sprite` white, fades back over `seconds`, and then removes itself."""

    __needs__ = (Sprite,)

    seconds: float = 0.15
    elapsed: float = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.seconds, Real):
            raise EngineError(f"a Flash lasts {self.seconds!r}; give seconds, as in Flash(0.2)")


def animate(
    animated: Query[Entity, Animation, Sprite],
    time: Time,
    ended: Events[AnimationEnded],
    files: FrameFiles = _NO_FILES,
) -> None:
    """Advance each `Animation` by a tick. The world fills `files`; a direct call may omit it."""
    dt = time.dt
    for entity, animation, sprite in animated:
        clip = animation.clip
        if animation.step_sprite(sprite, files, dt):
            ended.send(AnimationEnded(entity, clip))


def fade_flashes(flashing: Query[Entity, Flash, Sprite], time: Time, world: World) -> None:
    """Advance each `Flash` by a tick, and remove those that are over."""
    for entity, flash, sprite in flashing:
        if flash.elapsed + _SLACK < flash.seconds:
            sprite.flash = 1 - flash.elapsed / flash.seconds
            flash.elapsed += time.dt
        else:
            sprite.flash = 0
            world.remove(entity, Flash)


def _timed(played: float, seconds: Sequence[float], dt: float) -> float:
    """The count of frames gone by after `dt` more seconds, where each has its own duration."""
    rounds, dt = divmod(dt, sum(seconds))
    played += rounds * len(seconds)
    while True:
        index = int(played + _SLACK)
        played, duration = max(played, index), seconds[index % len(seconds)]
        left = (index + 1 - played) * duration
        if dt < left:
            return played + dt / duration
        played, dt = index + 1, dt - left
