"""Bursts of sparks, smoke and debris. They are scenery: no entities, and they touch nothing."""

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
    """A plugin apart, so that it goes on when a game pauses `particles`."""
    app.add(Stage.INPUT, remember_clock, place="first")
    app.add(Stage.DRAW, draw_particles)
