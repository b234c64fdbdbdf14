"""Collision computed by pymunk, and rigid bodies."""

from engine import App, Stage
from plugins import collision, movement
from plugins.physics.components import Body, Gravity
from plugins.physics.handling import apply_impulse, pymunk_body
from plugins.physics.resting import rest_walls, wake_walls
from plugins.physics.simulation import Simulation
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
    """Have pymunk answer for the walls of `plugins.collision`, and move the rigid bodies."""
    app.use(collision, pausing)
    app.world.resource(Simulation)
    app.add(Stage.INPUT, wake_walls, after=rest_walls, place="first")
    # Right round `move`, so that no system comes between, and its guess at a body is overwritten.
    app.add(Stage.MOVE, sync_bodies, before=movement.move, place="last")
    app.add(Stage.MOVE, step_bodies, after=movement.move, place="first")


def pausing(app: App) -> None:
    """A plugin apart, which goes on: so pausing `physics` pauses the walls, as with `collision`."""
    app.add(Stage.INPUT, rest_walls, place="first")
