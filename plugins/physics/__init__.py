"""Rigid bodies, and pymunk as the narrow phase of collision."""

from engine import App, Stage
from plugins import collision, movement
from plugins.physics.components import Body, Gravity
from plugins.physics.pausing import (
    hold_paused_bodies,
    mark_paused_bodies,
    pause_walls,
    resume_walls,
)
from plugins.physics.simulation import Simulation, apply_impulse, pymunk_body
from plugins.physics.stepping import step_bodies
from plugins.physics.syncing import sync_bodies

__all__ = [
    "Body",
    "Gravity",
    "apply_impulse",
    "plugin",
    "pymunk_body",
    "step_bodies",
]


def plugin(app: App) -> None:
    """Have pymunk compute the contacts of circles with walls, and move the rigid bodies."""
    app.use(collision)
    app.world.resource(Simulation)
    app.add(Stage.INPUT, resume_walls, after=pause_walls, place="first")
    # Directly around `move`: no system may come between, as its result for a body is overwritten.
    app.add(Stage.MOVE, sync_bodies, before=movement.move, place="last")
    app.add(Stage.MOVE, step_bodies, after=movement.move, place="first")
    app.use(pausing)


def pausing(app: App) -> None:
    """A separate plugin that `when=` does not reach, for what happens while `physics` is paused."""
    app.add(Stage.INPUT, pause_walls, place="first")
    # It follows `sync_bodies` by being added later. An `after=` would make `move` wait, and let
    # a game's system come between the two.
    app.add(Stage.MOVE, mark_paused_bodies, before=movement.move, place="last", always=True)
    app.add(Stage.MOVE, hold_paused_bodies, after=step_bodies, place="first", always=True)
