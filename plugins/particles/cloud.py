"""The particles in flight. Each keeps only how it set out: where it is follows from its age."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import AutoResource, Canvas, Events, Rng, Time
from plugins.particles.burst import MAX_PARTICLES, Burst, palette_of
from plugins.render import Pen

Columns: TypeAlias = dict[str, NDArray[Any]]

_INHERITED = (
    "x",
    "y",
    "speed",
    "seconds",
    "radius",
    "angle",
    "spread",
    "gravity",
    "drag",
    "layer",
    "hud",
)
_LEAST_DRAG = 1e-6
"""Stands in for none, so that one formula serves."""


class Particles(AutoResource):
    """The particles that are alive. `len()` counts them."""

    def __init__(self) -> None:
        self._columns: Columns = {}
        self._clock = self._old_clock = 0.0

    def __len__(self) -> int:
        return len(self._columns.get("born", ()))

    def __state__(self) -> dict[str, int]:
        return {"count": len(self)}

    def clear(self) -> None:
        """Remove them all, as when a level ends."""
        self._columns = {}


def remember_clock(particles: Particles) -> None:
    """Keep the particles' time from before the tick, to draw between the two."""
    particles._old_clock = particles._clock


def emit_particles(bursts: Events[Burst], particles: Particles, time: Time, rng: Rng) -> None:
    """Add the particles of each `Burst`, and age them all by a tick."""
    columns = particles._columns
    if sent := list(bursts):
        new = _launched(sent, particles._clock, rng)
        columns = {
            name: np.concatenate([columns.get(name, values[:0]), values])[-MAX_PARTICLES:]
            for name, values in new.items()
        }
    particles._clock += time.dt
    if columns and not (alive := particles._clock - columns["born"] < columns["seconds"]).all():
        columns = _rows(columns, alive) if alive.any() else {}
    particles._columns = columns


def draw_particles(particles: Particles, canvas: Canvas, pen: Pen) -> None:
    """Draw each particle where its age has brought it."""
    if not particles:
        return
    back = (1 - canvas.alpha) * (particles._clock - particles._old_clock)
    columns, hud = particles._columns, particles._columns["hud"] > 0
    with np.errstate(invalid="ignore", over="ignore"):  # what is at no number is not drawn
        _draw(_rows(columns, ~hud) if hud.any() else columns, particles._clock - back, pen, False)
        if hud.any():
            _draw(_rows(columns, hud), particles._clock - back, pen, True)


def _launched(bursts: list[Burst], now: float, rng: Rng) -> Columns:
    origin = np.arange(len(bursts)).repeat([int(burst.count) for burst in bursts])[-MAX_PARTICLES:]
    new = {name: np.array([getattr(b, name) for b in bursts], float)[origin] for name in _INHERITED}
    dice = np.frombuffer(rng.randbytes(8 * len(origin)), "<u2").reshape(4, -1) / 2**16
    with np.errstate(invalid="ignore"):
        heading = np.radians(new.pop("angle") + new.pop("spread") * (dice[0] - 0.5))
        speed = new.pop("speed") * (1 - 0.8 * dice[1])
        new["vx"], new["vy"] = speed * np.cos(heading), speed * np.sin(heading)
    new["seconds"] *= 1 - 0.5 * dice[2]
    new["drag"] = np.maximum(new["drag"], _LEAST_DRAG)
    new["born"] = np.full(len(origin), now)

    palettes = list(map(palette_of, bursts))
    sizes = np.array(list(map(len, palettes)))
    chosen = (sizes.cumsum() - sizes)[origin] + (dice[3] * sizes[origin]).astype(int)
    new["color"] = np.array([color for palette in palettes for color in palette], np.uint8)[chosen]
    return new


def _draw(columns: Columns, now: float, pen: Pen, hud: bool) -> None:
    age, drag = now - columns["born"], columns["drag"]
    coasted = -np.expm1(-drag * age) / drag
    x = columns["x"] + columns["vx"] * coasted
    y = columns["y"] + columns["vy"] * coasted + columns["gravity"] * (age - coasted) / drag
    # Sixteen stages of life, so that a burst takes few pictures.
    left = np.ceil(16 * (1 - age / columns["seconds"])) / 16
    radius, opacity = columns["radius"] * (0.4 + 0.6 * left), 1.5 * left
    pen.dots(x, y, radius, columns["color"], opacity, layer=columns["layer"], hud=hud)


def _rows(columns: Columns, wanted: NDArray[np.bool_]) -> Columns:
    rows = wanted.nonzero()[0]
    return {name: values.take(rows, axis=0) for name, values in columns.items()}
