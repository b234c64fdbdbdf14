"""The audio device. Nothing comes back from it into the game, so a replay may use it too."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from engine import Assets, AutoResource, Transient, World, printable
from plugins.audio.requests import PlayMusic

if TYPE_CHECKING:
    from pygame.mixer import Sound

CHANNELS = 32
_ROLLBACK_TOLERANCE = 8
"""Ticks by which a rollback may move a sound that is still the same sound."""


class Speaker(AutoResource, Transient):
    """pygame's mixer, opened for the first sound. With no device its methods do nothing."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._paths: dict[str, Path] = {}
        self._sounds: dict[Path, Sound] = {}
        self._unplayable: set[Path] = set()
        self._assets_version = 0
        self._music: PlayMusic | None = None
        self._music_level = 1.0
        self._heard: deque[tuple[int, object]] = deque(maxlen=4 * CHANNELS)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def find(self, name: str, assets: Assets) -> Path:
        """The file of a sound."""
        if self._assets_version != assets.version:
            self._assets_version = assets.version
            self._paths, self._sounds, self._unplayable = {}, {}, set()
        if name not in self._paths:
            self._paths[name] = assets.find(name)
        return self._paths[name]

    def is_new(self, request: object, *, tick: int, rerunning: bool) -> bool:
        """Whether to act on a request. A rollback repeats most, but reveals other players' too."""
        nearby = (each for then, each in self._heard if abs(then - tick) <= _ROLLBACK_TOLERANCE)
        if rerunning and request in nearby:
            return False
        self._heard.append((tick, request))
        return True

    def play(self, path: Path, volume: float, pan: float) -> None:
        """Start a sound, in place of the oldest if all the channels are busy."""
        if path in self._unplayable or not self._open:
            return
        from pygame import mixer

        with self._reporting(path):
            if path not in self._sounds:
                self._sounds[path] = mixer.Sound(path)
            channel, level = mixer.find_channel(force=True), _clamp(volume)
            channel.play(self._sounds[path])
            channel.set_volume(level * min(1 - pan, 1), level * min(1 + pan, 1))

    def stop_sounds(self) -> None:
        """Cut off all but the music."""
        for sound in self._sounds.values():
            sound.stop()

    def start_music(self, path: Path, music: PlayMusic) -> None:
        """Stream a file, unless it is looping already."""
        if path in self._unplayable or not self._open:
            return
        from pygame import mixer

        old, self._music = self._music, music
        mixer.music.set_volume(_clamp(music.volume * self._music_level))
        if not (old and old.name == music.name and old.loop and music.loop):
            with self._reporting(path):
                mixer.music.stop()  # or loading would wait for a fade to end
                mixer.music.load(path)
                mixer.music.play(-1 if music.loop else 0, fade_ms=round(music.fade * 1000))

    def stop_music(self, fade: float) -> None:
        """Fade the music out over `fade` seconds."""
        if self._music is not None:
            from pygame import mixer

            self._music = None
            mixer.music.fadeout(round(fade * 1000)) if fade else mixer.music.stop()

    def set_music_level(self, level: float) -> None:
        """Scale the volume of the music, now and from now on."""
        changed, self._music_level = level != self._music_level, level
        if changed and self._music is not None:
            from pygame import mixer

            mixer.music.set_volume(_clamp(self._music.volume * level))

    @cached_property
    def _open(self) -> bool:
        import pygame

        try:
            with _without_stderr():
                pygame.mixer.init()
        except pygame.error:
            return False
        pygame.mixer.set_num_channels(CHANNELS)
        self._world.on_close(pygame.mixer.quit)
        return True

    @contextmanager
    def _reporting(self, path: Path) -> Iterator[None]:
        """A run with no window never decodes the file, so one with a window must go on too."""
        import pygame

        try:
            yield
        except (pygame.error, OSError) as error:
            self._unplayable.add(path)
            message = f"cannot play {path}: {error}; save it as WAV, Ogg, MP3 or FLAC"
            print(printable(message), file=sys.stderr)


def _clamp(volume: float) -> float:
    return min(max(volume, 0), 1)


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Where there is no sound card, ALSA writes a screenful straight to the descriptor."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
