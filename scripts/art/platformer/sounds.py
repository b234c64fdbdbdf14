"""The platformer's own effects and music. Its other sounds are the engine's."""

from scripts.art.synth import Signal, bell, mix, noise, note, reed, sine, tone, tune


def music() -> Signal:
    """Eight bouncing bars in C major."""
    eighth = 0.21
    roots = (48, 45, 41, 43, 48, 45, 43, 48)
    melody = [72, 0, 76, 79, 0, 76, 79, 0, 81, 0, 79, 76, 0, 72, 0, 0]  # 0 is a rest
    melody += [77, 0, 81, 84, 0, 81, 77, 0, 79, 0, 74, 76, 77, 76, 74, 0]
    melody += [72, 0, 76, 79, 0, 76, 84, 0, 81, 0, 84, 81, 0, 76, 0, 0]
    melody += [79, 77, 74, 71, 0, 74, 79, 0, 76, 0, 74, 72, 0, 0, 0, 0]
    parts = []
    for step, pitch in enumerate(melody):
        at, root = (step + 0.2 * (step % 2)) * eighth, roots[step // 8]
        if step % 2:
            parts += [(at, 0.12 * note(bell, root + each, 0.14)) for each in (12, 19)]
        else:
            parts.append((at, 0.4 * note(reed, root - 5 * (step % 4 == 2), 0.26, 2)))
            parts.append(
                (at, 0.15 * noise(0.07, 2) if step % 4 else 0.5 * tone(sine, 140, 50, 0.1))
            )
        if pitch:
            parts.append((at, 0.36 * note(bell, pitch, 0.42)))
    return mix(*parts, loop=len(melody) * eighth)


def sounds() -> dict[str, tuple[Signal, float]]:
    """Each sound by name, with its peak as a fraction of full scale."""
    return {
        "jump": (tone(reed, 280, 720, 0.13, 2), 0.18),
        "coin": (tune(bell, (88, 93), 0.06, 0.2), 0.25),
        "stomp": (mix((0, noise(0.06, 5)), (0.02, tone(reed, 160, 520, 0.14))), 0.35),
        "hurt": (mix((0, noise(0.12, 4)), (0, tone(reed, 620, 90, 0.45, 2))), 0.4),
        "checkpoint": (tune(bell, (79, 84, 88, 91), 0.07, 0.35), 0.35),
        "music": (music(), 0.3),
    }
