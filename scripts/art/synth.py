"""A small synthesiser: tones, noise, mixing, and writing WAV files."""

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


def write_sounds(signals: dict[str, tuple[Signal, float]], folder: Path) -> None:
    """Write signals, each scaled to its peak, as 16-bit mono WAV files."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (signal, peak) in signals.items():
        samples = np.rint(signal * peak * 32767 / np.abs(signal).max()).astype(np.int16)
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.tobytes())
