"""The top-down game's effects and music."""

import numpy as np

from scripts.art.synth import Signal, bell, mix, noise, note, reed, sine, tone, tune


def music() -> Signal:
    """Eight bars at 128 beats a minute, over D minor, B flat, G minor and A."""
    eighth = 60 / 128 / 2
    chords = ((38, 3), (34, 4), (43, 3), (45, 4))  # the root, and the semitones to its third
    melody = [74, 0, 77, 81, 0, 79, 77, 76, 77, 0, 74, 70, 0, 0, 74, 77]  # 0 is a rest
    melody += [79, 0, 82, 79, 0, 77, 76, 74, 73, 0, 76, 81, 0, 0, 0, 0]
    parts = []
    for step, sung in enumerate([0] * len(melody) + melody):
        at, (root, third) = step * eighth, chords[step // 8 % 4]
        parts.append((at, 0.4 * note(reed, root + 12 * (step % 8 in (3, 6)), 0.22, 2)))
        parts.append((at, 0.17 * note(bell, root + 24 + (0, 7, third, 7)[step % 4], 0.4)))
        if sung:
            lead = note(bell, sung, 0.8)
            parts += [(at, 0.3 * lead), (at + 3 * eighth, 0.08 * lead)]
        if step % 8 in (0, 3, 4):
            parts.append((at, 0.6 * tone(sine, 120, 42, 0.2)))
        parts.append((at, 0.22 * noise(0.12, 4) if step % 4 == 2 else 0.05 * noise(0.03, 1)))
    return mix(*parts, loop=2 * len(melody) * eighth)


def sounds() -> dict[str, tuple[Signal, float]]:
    """Each sound by name, with its peak as a fraction of full scale."""
    whoosh = noise(0.22, 8, decay=1)
    return {
        "cast": (mix((0, tone(bell, 880, 330, 0.1)), (0, 0.5 * noise(0.09, 4))), 0.14),
        "thud": (mix((0, tone(sine, 300, 120, 0.06)), (0, 0.6 * noise(0.04, 5))), 0.25),
        "splat": (mix((0, tone(reed, 380, 70, 0.18)), (0.02, 0.9 * noise(0.2, 12))), 0.35),
        "dash": (whoosh * np.hanning(len(whoosh)), 0.3),
        "hurt": (mix((0, tone(reed, 330, 90, 0.3)), (0, tone(reed, 350, 80, 0.3))), 0.45),
        "chime": (tune(bell, (88, 95), 0.05, 0.2), 0.2),
        "gong": (mix(*((0, note(bell, number, 1.6, 4)) for number in (50, 57, 62, 68))), 0.45),
        "crypt": (music(), 0.3),
    }
