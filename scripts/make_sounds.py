"""Synthesise the files in assets/sounds: `python scripts/make_sounds.py [FOLDER]`."""

import sys
import wave
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]
Timbre = Callable[[Signal], Signal]

RATE = 16_000
"""Samples a second. Nothing here has much above 6 kHz."""


def sine(phase: Signal) -> Signal:
    """A pure tone."""
    return np.sin(phase)


def reed(phase: Signal) -> Signal:
    """The first three harmonics of a square wave, which do not alias as a true one would."""
    return np.sin(phase) + np.sin(3 * phase) / 3 + np.sin(5 * phase) / 5


def bell(phase: Signal) -> Signal:
    """A tone with a little of its octave."""
    return np.sin(phase) + 0.3 * np.sin(2 * phase)


def hertz(note: int) -> float:
    """The pitch of a MIDI note."""
    return float(440 * 2 ** ((note - 69) / 12))


def pluck(signal: Signal, decay: float) -> Signal:
    """Rise in 2 ms and die away to exactly nothing, so that neither end clicks."""
    part = np.linspace(0, 1, len(signal))
    attack = np.minimum(np.arange(len(signal)) / (0.002 * RATE), 1)
    return np.asarray(signal * attack * np.exp(-decay * part) * (1 - part**4))


def tone(timbre: Timbre, start: float, end: float, seconds: float, decay: float = 4) -> Signal:
    """A note that glides from one frequency to another."""
    frequency = np.geomspace(start, end, round(seconds * RATE))
    return pluck(timbre(np.cumsum(frequency) * 2 * np.pi / RATE), decay)


def note(timbre: Timbre, number: int, seconds: float, decay: float = 3) -> Signal:
    """A steady MIDI note."""
    return tone(timbre, hertz(number), hertz(number), seconds, decay)


def noise(seconds: float, dullness: int, decay: float = 5) -> Signal:
    """A hiss, smoothed over `dullness` samples. NumPy never changes what RandomState gives."""
    white = np.random.RandomState(dullness).uniform(-1, 1, round(seconds * RATE))
    smooth = np.convolve(white, np.hanning(dullness + 2), "same")
    return pluck(smooth / np.abs(smooth).max(), decay)


def mix(*parts: tuple[float, Signal], loop: float | None = None) -> Signal:
    """Add signals, each from its time on. In a `loop` of so many seconds, tails wrap round."""
    length = round(loop * RATE) if loop else max(round(at * RATE) + len(s) for at, s in parts)
    whole = np.zeros(length)
    for at, signal in parts:
        whole[(round(at * RATE) + np.arange(len(signal))) % length] += signal
    return whole


def tune(timbre: Timbre, numbers: Sequence[int], step: float, ring: float) -> Signal:
    """Notes `step` seconds apart, each of which lasts `ring`."""
    return mix(*((i * step, note(timbre, number, ring)) for i, number in enumerate(numbers)))


def knock(pitch: float) -> Signal:
    """Wood on wood."""
    body, overtone = (
        tone(sine, pitch, pitch * 0.8, 0.1, 7),
        tone(sine, pitch * 2.7, pitch * 2.5, 0.04),
    )
    return mix((0, body), (0, 0.5 * overtone), (0, 0.6 * noise(0.02, 3)))


def theme() -> Signal:
    """Four bars at 120 beats a minute, over A minor, F, C and G."""
    eighth = 0.25
    chords = ((45, 3), (41, 4), (48, 4), (43, 4))  # the root, and the semitones to its third
    melody = [76, 0, 72, 74, 76, 0, 81, 0, 77, 0, 76, 72, 69, 0, 72, 0]  # 0 is a rest
    melody += [79, 0, 76, 74, 72, 0, 76, 0, 74, 0, 71, 67, 71, 74, 0, 0]
    parts = []
    for step, sung in enumerate(melody):
        at, (root, third) = step * eighth, chords[step // 8]
        parts.append((at, 0.45 * note(reed, root + 12 * (step % 4 == 3), 0.24, 2)))
        for half in (0, 1):
            ripple = root + 12 + (0, 7, 12, 12 + third)[(2 * step + half) % 4]
            parts.append((at + half * eighth / 2, 0.13 * note(bell, ripple, 0.2)))
        if sung:
            lead = note(bell, sung, 0.6)
            parts += [(at, 0.34 * lead), (at + 1.5 * eighth, 0.09 * lead)]
        kick, hat, snare = tone(sine, 150, 45, 0.16), noise(0.04, 1), noise(0.14, 3)
        parts.append((at, (0.7 * kick, 0.1 * hat, 0.35 * snare, 0.1 * hat)[step % 4]))
    return mix(*parts, loop=len(melody) * eighth)


def sounds() -> dict[str, tuple[Signal, float]]:
    """Each sound by name, with its peak as a fraction of full scale."""
    return {
        "click": (tone(bell, 900, 1200, 0.05), 0.25),
        "move": (knock(420), 0.55),
        "capture": (mix((0, knock(520)), (0.06, 1.3 * knock(300))), 0.65),
        "alert": (tune(bell, (81, 76, 81), 0.09, 0.2), 0.4),
        "shoot": (tone(reed, 1300, 260, 0.13), 0.22),
        "hit": (mix((0, noise(0.16, 6)), (0, 0.7 * tone(reed, 260, 70, 0.16))), 0.45),
        "explosion": (mix((0, noise(0.8, 30)), (0, 0.6 * tone(sine, 110, 30, 0.6))), 0.7),
        "pickup": (tune(reed, (79, 86), 0.07, 0.18), 0.3),
        "win": (tune(bell, (72, 76, 79, 84, 88), 0.1, 0.5), 0.45),
        "lose": (tune(reed, (64, 60, 57, 52), 0.17, 0.45), 0.4),
        "theme": (theme(), 0.4),
    }


def write_sounds(signals: dict[str, tuple[Signal, float]], folder: Path) -> None:
    """Write signals, each scaled to its peak, as 16-bit mono WAV files."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (signal, peak) in signals.items():
        samples = np.rint(signal * peak * 32767 / np.abs(signal).max()).astype(np.int16)
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.tobytes())


def main(folder: Path) -> None:
    write_sounds(sounds(), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "assets" / "sounds")
