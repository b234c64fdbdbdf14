"""Bursts of sparks, smoke and debris. Particles are not entities, and collide with nothing."""

from engine import App, Stage
from plugins import render
from plugins.particles.burst import Burst
from plugins.particles.cloud import Particles, draw_particles, emit_particles, remember_clock

__all__ = ["Burst", "Particles", "draw_particles", "emit_particles", "plugin"]


def plugin(app: App) -> None:
    """Turn each `Burst` into particles. Pausing this plugin holds them in the air."""
    app.use(render, drawing)
    app.add(Stage.REACT, emit_particles, place="last")


def drawing(app: App) -> None:
    """What goes on in a pause. It is a separate plugin, so that `when=` does not reach it."""
    app.add(Stage.INPUT, remember_clock, place="first", always=True)
    app.add(Stage.DRAW, draw_particles)
