"""Turning events into sound."""

from functools import partial

from engine import Assets, Canvas, Events, Outside, Time
from plugins.audio.requests import PlayMusic, PlaySound, StopMusic, Volume
from plugins.audio.speaker import Speaker


def play_audio(
    sounds: Events[PlaySound],
    starts: Events[PlayMusic],
    stops: Events[StopMusic],
    volume: Volume,
    assets: Assets,
    canvas: Canvas,
    speaker: Speaker,
    outside: Outside,
    time: Time,
) -> None:
    """Play the new events if a window runs. Refuse a missing file even if none does."""
    is_new = partial(speaker.is_new, tick=time.tick, rerunning=outside.rerunning)
    for stop in filter(is_new, stops):
        speaker.stop_music(stop.fade)
    for music in filter(is_new, starts):
        path = speaker.find(music.name, assets)
        if canvas.live:
            speaker.start_music(path, music)
    speaker.set_music_level(0 if volume.muted else volume.music)
    if volume.muted:
        speaker.stop_sounds()
    # Copies that start together are one loud sound, and would take up all the channels.
    for sound in filter(is_new, dict.fromkeys(sounds)):
        path = speaker.find(sound.name, assets)
        if canvas.live and not volume.muted:
            speaker.play(path, sound.volume * volume.sounds, sound.pan)
