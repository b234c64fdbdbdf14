"""Turning events into sound."""

from engine import Assets, Canvas, Events, Outside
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
) -> None:
    """Play the new events if a window runs. Refuse a missing file even if none does."""
    if outside.rerunning:
        return
    for stop in stops:
        speaker.stop_music(stop.fade)
    for music in starts:
        path = speaker.find(music.name, assets)
        if canvas.live:
            speaker.start_music(path, music)
    speaker.set_music_level(0 if volume.muted else volume.music)
    if volume.muted:
        speaker.stop_sounds()
    # Copies that start together are one loud sound, and would take up all the channels.
    for sound in dict.fromkeys(sounds):
        path = speaker.find(sound.name, assets)
        if canvas.live and not volume.muted:
            speaker.play(path, sound.volume * volume.sounds, sound.pan)
