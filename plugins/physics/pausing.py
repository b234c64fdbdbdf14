"""While this plugin is paused, so is collision; but if `move` still runs, the walls still hold."""

import numpy as np

from engine import Cache
from plugins.collision import Walls
from plugins.movement import Transform
from plugins.physics.readings import INNER_RADIUS, Floats
from plugins.physics.simulation import Simulation
from plugins.physics.syncing import Bodies, SyncedValues


class PausedPlaces(Cache):
    """Where the bodies were just before `move`, in a tick in which pymunk does not step."""

    places: Floats | None = None


def pause_walls(walls: Walls) -> None:
    """Runs whether or not the plugin is paused."""
    walls.paused = True


def resume_walls(walls: Walls) -> None:
    """Undoes `pause_walls` at once, unless the plugin is paused."""
    walls.paused = False


def mark_paused_bodies(bodies: Bodies, synced: SyncedValues, paused: PausedPlaces) -> None:
    """Note the bodies' places, unless `sync_bodies` has just run."""
    if not synced.fresh and len(bodies):
        paused.places = np.column_stack((bodies[Transform].x, bodies[Transform].y))


def hold_paused_bodies(
    bodies: Bodies, paused: PausedPlaces, simulation: Simulation, walls: Walls
) -> None:
    """Stop at the walls the bodies that `move` has moved without pymunk."""
    starts, paused.places = paused.places, None
    if starts is None or len(starts) != len(bodies):
        return
    at = bodies[Transform]
    shifts = np.column_stack((at.x, at.y)) - starts
    moved = np.flatnonzero(shifts.any(axis=1))
    if not len(moved):
        return
    entities, starts, shifts = bodies.entities[moved], starts[moved], shifts[moved]
    discs = np.array([simulation.bind(entity).disc for entity in entities.tolist()])
    offsets = (discs[:, 0] + 1j * discs[:, 1]) * np.exp(1j * np.radians(at.angle[moved]))
    centres = starts + np.column_stack((offsets.real, offsets.imag))
    radii = np.where(discs[:, INNER_RADIUS] > 0, discs[:, INNER_RADIUS], -1)  # not kinematic ones
    walls.refresh()
    shares = walls.free_shares(np.hstack((centres, centres + shifts)), radii, entities)
    held = shares < 1
    at.x[moved[held]], at.y[moved[held]] = (starts + shifts * shares[:, None])[held].T
