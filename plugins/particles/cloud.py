"""The live particles. Each stores only how it was emitted; its position follows from its age."""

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
"""Replaces a drag of 0, so that one formula serves for all."""


class Particles(AutoResource):
    """The particles that are alive. `len()` counts them."""

    def __init__(self) -> None:
        self._columns: Columns = {}
        """Replaced and never changed. The arrays are read-only, so a snapshot shares them."""
        self._clock = self._old_clock = 0.0

    def __len__(self) -> int:
        return len(self._columns.get("born", ()))

    def __state__(self) -> dict[str, int]:
        return {"count": len(self)}

    def clear(self) -> None:
        """Remove them all, as when a level ends."""
        self._columns = {}

    def remember_clock(self) -> None:
        """Keep the time from before the tick, to draw between the two."""
        self._old_clock = self._clock

    def emit_and_age(self, bursts: list[Burst], seconds: float, rng: Rng) -> None:
        """Add the particles of these bursts, then age all by `seconds`."""
        columns = self._columns
        if bursts:
            columns = {
                name: np.concatenate([columns.get(name, values[:0]), values])[-MAX_PARTICLES:]
                for name, values in _emitted(bursts, self._clock, rng).items()
            }
        self._clock += seconds
        if columns and not (alive := self._clock - columns["born"] < columns["seconds"]).all():
            columns = _rows(columns, alive) if alive.any() else {}
        if columns is not self._columns:
            for values in columns.values():
                values.flags.writeable = False
            self._columns = columns

    def draw_with(self, pen: Pen, alpha: float) -> None:
        """Draw them as they are `alpha` of the way through the latest tick."""
        now = self._clock - (1 - alpha) * (self._clock - self._old_clock)
        columns, hud = self._columns, self._columns["hud"] > 0
        with np.errstate(invalid="ignore", over="ignore"):  # what is at no number is not drawn
            _draw(_rows(columns, ~hud) if hud.any() else columns, now, pen, False)
            if hud.any():
                _draw(_rows(columns, hud), now, pen, True)


def remember_clock(particles: Particles) -> None:
    """Keep the particles' time from before the tick, to draw between the two."""
    particles.remember_clock()


def emit_particles(bursts: Events[Burst], particles: Particles, time: Time, rng: Rng) -> None:
    """Add the particles of each `Burst`, and age them all by a tick."""
    particles.emit_and_age(list(bursts), time.dt, rng)


def draw_particles(particles: Particles, canvas: Canvas, pen: Pen) -> None:
    """Draw each particle where its age has brought it."""
    if particles:
        particles.draw_with(pen, canvas.alpha)


def _emitted(bursts: list[Burst], now: float, rng: Rng) -> Columns:
    origin = np.arange(len(bursts)).repeat([int(burst.count) for burst in bursts])[-MAX_PARTICLES:]
    new = {name: np.array([getattr(b, name) for b in bursts], float)[origin] for name in _INHERITED}
    draws = np.frombuffer(rng.randbytes(8 * len(origin)), "<u2").reshape(4, -1) / 2**16
    with np.errstate(invalid="ignore"):
        heading = np.radians(new.pop("angle") + new.pop("spread") * (draws[0] - 0.5))
        speed = new.pop("speed") * (1 - 0.8 * draws[1])
        new["vx"], new["vy"] = speed * np.cos(heading), speed * np.sin(heading)
    new["seconds"] *= 1 - 0.5 * draws[2]
    new["drag"] = np.maximum(new["drag"], _LEAST_DRAG)
    new["born"] = np.full(len(origin), now)

    palettes = list(map(palette_of, bursts))
    sizes = np.array(list(map(len, palettes)))
    chosen = (sizes.cumsum() - sizes)[origin] + (draws[3] * sizes[origin]).astype(int)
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
