import os
import subprocess
import sys
import time
import wave
from pathlib import Path

import numpy as np
import pygame
import pytest

from engine import Assets, Canvas, EngineError
from plugins import audio
from plugins.audio import PlayMusic, PlaySound, StopMusic, Volume, play_audio
from scripts.art.sounds import sounds
from scripts.art.synth import write_sounds

SOUNDS = Path(__file__).parents[3] / "assets" / "sounds"
LEVEL = 10_000


@pytest.fixture
def hear(app, tmp_path, monkeypatch):
    """Sends events to a live game, and returns the left and right level that SDL then plays."""
    if sys.platform == "win32":
        pytest.skip("on Windows, SDL's output file cannot be read while it is being written")
    output = tmp_path / "output.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output))
    for name, seconds in (("long.wav", 30), ("short.wav", 0.02)):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 44_100, 0, "NONE", ""))
            file.writeframes(np.full(round(seconds * 44_100), LEVEL, np.int16).tobytes())
    app.use(audio)
    app.world.resource(Assets).folders.insert(0, tmp_path)
    app.world.resource(Canvas).live = True

    def hear(*events):
        for event in events:
            app.world.send(event)
        app.step()
        enough, deadline = output.stat().st_size + 24_000, time.monotonic() + 20
        while output.stat().st_size < enough and time.monotonic() < deadline:
            time.sleep(0.01)
        frames = np.frombuffer(output.read_bytes()[: enough // 4 * 4], np.int16).reshape(-1, 2)
        return pytest.approx(tuple(np.median(frames[-500:], axis=0) / LEVEL), abs=0.02)

    return hear


def test_a_sound_reaches_the_device_at_its_volume_and_pan(app, hear):
    app.insert(Volume(sounds=0.5))
    assert hear(PlaySound("long.wav", volume=0.8, pan=0.5)) == (0.2, 0.4)


def test_copies_in_one_tick_play_once_and_those_of_later_ticks_overlap(hear):
    sound = PlaySound("long.wav", volume=0.25)
    assert hear(*[sound] * 100) == (0.25, 0.25)
    assert hear(sound) == (0.5, 0.5)


def test_music_loops_follows_the_volume_and_stops(app, hear):
    assert hear(PlayMusic("short.wav", volume=0.5)) == (0.5, 0.5)
    app.world.resource(Volume).music = 0.5
    assert hear() == (0.25, 0.25)
    assert hear(StopMusic(), PlayMusic("short.wav")) == (0.5, 0.5)
    assert hear(StopMusic()) == (0, 0)
    assert hear(PlayMusic("short.wav", loop=False)) == (0, 0)


def test_muting_silences_what_is_playing_too(app, hear):
    assert hear(PlayMusic("long.wav", 0.25), PlaySound("long.wav", 0.25)) == (0.5, 0.5)
    app.insert(Volume(muted=True))
    assert hear(PlaySound("long.wav")) == (0, 0)
    app.insert(Volume())
    assert hear() == (0.25, 0.25)


def test_music_fades_and_the_same_loop_does_not_start_again(hear):
    assert hear(PlayMusic("long.wav", fade=3600)) == (0, 0)
    assert hear(PlayMusic("long.wav")) == (0, 0)
    assert hear(PlayMusic("short.wav")) == (1, 1)
    assert hear(StopMusic(fade=3600)) == (1, 1)
    assert hear(PlayMusic("long.wav", volume=0.5)) == (0.5, 0.5)


def test_a_file_that_is_no_sound_is_reported_once_and_the_game_goes_on(hear, tmp_path, capsys):
    (tmp_path / "notes.wav").write_text("not a sound")
    hear(PlaySound("notes.wav"))
    assert hear(PlaySound("notes.wav"), PlaySound("long.wav")) == (1, 1)
    assert capsys.readouterr().err.count("cannot play") == 1


def test_with_no_window_no_device_is_opened(world, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    world.send(PlaySound("shoot.wav"))
    world.send(PlayMusic("theme.wav"))
    world.run(play_audio)
    assert pygame.mixer.get_init() is None


@pytest.mark.parametrize("driver", ["alsa", "no-such-driver"])
def test_with_no_device_the_game_runs_and_says_nothing(driver):
    game = (
        "from engine import App, Canvas; from plugins import audio; import pygame\n"
        "app = App(); app.use(audio); app.world.resource(Canvas).live = True\n"
        "from plugins.audio import PlayMusic, PlaySound, StopMusic\n"
        "for event in PlaySound('hit.wav'), PlayMusic('theme.wav'), StopMusic():\n"
        "    app.world.send(event); app.step()\n"
        "print(pygame.mixer.get_init())"
    )
    env = os.environ | {"SDL_AUDIODRIVER": driver, "AUDIODEV": "no-such-card"}
    run = subprocess.run([sys.executable, "-c", game], env=env, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("None\n", "")


@pytest.mark.parametrize("event", [PlaySound, PlayMusic])
def test_a_misspelt_name_is_reported_with_no_window(world, event):
    world.send(event("shot.wav"))
    with pytest.raises(EngineError, match=r"did you mean 'shoot\.wav'"):
        world.run(play_audio)


@pytest.mark.parametrize("options", [{"volume": 80}, {"volume": float("nan")}, {"pan": -2}])
def test_a_level_out_of_range_is_refused(options):
    with pytest.raises(EngineError, match="to 1"):
        PlaySound("hit.wav", **options)


def samples(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(int)


def test_the_bundled_sounds_are_what_the_script_makes_and_do_not_click(tmp_path):
    write_sounds(sounds(), tmp_path)
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in SOUNDS.glob("*.wav")}
    for path in SOUNDS.glob("*.wav"):
        sound = samples(path)
        assert np.abs(sound - samples(tmp_path / path.name)).max() <= 1
        assert abs(sound[0] - sound[-1]) < 500 < np.abs(sound).max() < 32_767
