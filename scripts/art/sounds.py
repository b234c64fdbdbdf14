"""Synthesise the files in assets/sounds: `uv run -m scripts.art.sounds`."""

from scripts import ROOT
from scripts.art.synth import Signal, bell, mix, noise, note, reed, sine, tone, tune, write_sounds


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


if __name__ == "__main__":
    write_sounds(sounds(), ROOT / "assets/sounds")
