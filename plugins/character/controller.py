"""The character controller: intent becomes velocity before the sweep, and contacts after it.

Half of a tick's gravity is added before the move and half after. The move is then that of the
mean velocity, which follows the exact parabola at any tick rate.
"""

from math import inf, isnan, sqrt
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import Batch, Events, Time, World, kernel
from plugins.character.components import MAX_SLOPE, Character, Jumped, Landed, check_settings
from plugins.collision import Collider, Walking
from plugins.movement import Transform, Velocity

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Characters = Batch[Character, Velocity, Transform, Collider]

_JUMP_CUT = 0.5  # the share of its upward speed that a jump keeps when the button is released
_ROUNDING = 1e-9  # seconds, so that a time limit of a whole number of ticks includes the last


class _Settings(NamedTuple):
    """Whole columns of `Character` that the controller only reads."""

    speed: Floats
    jump_height: Floats
    gravity: Floats
    max_fall: Floats
    acceleration: Floats
    max_slope: Floats
    step: Floats
    coyote: Floats
    buffer: Floats
    move: Floats
    jump: Bools


class _Progress(NamedTuple):
    """Whole columns of the private fields of `Character`."""

    ground_id: Ints
    jump_was_held: Bools
    jump_allowed: Bools
    jumping: Bools
    since_press: Floats
    since_ground: Floats
    gravity_due: Floats


_settings = attrgetter(*(f"{name}.whole" for name in _Settings._fields))
_progress = attrgetter(*(f"_{name}.whole" for name in _Progress._fields))


def accelerate_characters(
    characters: Characters, walking: Walking, time: Time, world: World, jumps: Events[Jumped]
) -> None:
    """Set each character's velocity from its intent and gravity, and ask the sweep to walk it."""
    if not len(characters):
        return
    each, by, rows = characters[Character], characters[Velocity], characters.rows
    settings, progress = _Settings(*_settings(each)), _Progress(*_progress(each))
    entities = characters.entities
    jumped, bad = _accelerate(rows, settings, progress, by.x, by.y, time.dt)
    if bad >= 0:
        entity = int(entities[bad])
        check_settings(world.get(entity, Character), f"the Character of entity {entity}")
    if len(jumped):
        jumps.send_all([Jumped(entity) for entity in sorted(entities[jumped].tolist())])
    slopes, steps = settings.max_slope[rows], settings.step[rows]
    walking.request(rows, entities, slopes, steps, each.drop.whole[rows], progress.ground_id[rows])


def land_characters(
    characters: Characters, walking: Walking, time: Time, world: World, landings: Events[Landed]
) -> None:
    """Stop each character at what the sweep found in its way, and set its contact fields."""
    walkers, footing = walking.collect()
    if footing is None:
        return
    rows, entities = walkers.rows, walkers.entities
    if rows is not characters.rows:
        rows = characters.find(entities)
    each, by = characters[Character], characters[Velocity]
    contacts = (each.on_ground.whole, each.on_wall.whole, each.on_ceiling.whole)
    changed, speeds = _land(rows, *footing, _Progress(*_progress(each)), *contacts, by.x, by.y)
    if len(changed):
        grounds = footing.ground[changed].tolist()
        changes = zip(entities[changed].tolist(), grounds, speeds[changed].tolist(), strict=True)
        for entity, ground, speed in sorted(changes):
            world.get(entity, Character).ground = ground or None
            if not isnan(speed):
                landings.send(Landed(entity, speed))
        if walking.carried is not None:
            # One that drops from a sinking lift keeps the lift's speed, or it would land again.
            left = changed[walkers.drop[changed] & (footing.ground[changed] == 0)]
            left = left[by.y.whole[rows[left]] >= 0]  # not those that jumped
            by.y.whole[rows[left]] += np.maximum(walking.carried[left, 1], 0) / time.dt


@kernel(large=200)
def _accelerate(
    rows: Ints, settings: _Settings, progress: _Progress, vxs: Floats, vys: Floats, dt: float
) -> tuple[Ints, int]:
    """Returns the indices of those that jumped, and of one with a bad setting or else -1."""
    jumped, count = np.empty(len(rows), np.int64), 0
    for index in range(len(rows)):
        row = int(rows[index])
        if not _is_valid(settings, row):
            return jumped[:count], index
        target = min(max(float(settings.move[row]), -1.0), 1.0) * float(settings.speed[row])
        vx, change = float(vxs[row]), float(settings.acceleration[row]) * dt
        vxs[row] = target if isnan(change) else min(max(target, vx - change), vx + change)

        vy, gravity, held = float(vys[row]), float(settings.gravity[row]), bool(settings.jump[row])
        standing = bool(progress.ground_id[row]) and vy >= 0
        jump_speed = sqrt(2 * gravity * float(settings.jump_height[row]))
        if progress.jumping[row]:
            # Faster than it can jump, it has been thrown by the game, and that is not cut short.
            rising = -jump_speed <= vy < 0
            if rising and not held:
                vy *= _JUMP_CUT
            progress.jumping[row] = rising and held
        if _jump_begins(settings, progress, row, held, standing, dt) and jump_speed > 0:
            vy, standing, progress.jumping[row] = min(vy, -jump_speed), False, True
            jumped[count] = index
            count += 1

        if standing:
            vys[row] = progress.gravity_due[row] = 0.0
        else:
            max_fall = float(settings.max_fall[row])
            before, after = min(vy, max_fall), min(vy + gravity * dt, max_fall)
            vys[row], progress.gravity_due[row] = (before + after) / 2, (after - before) / 2
    return jumped[:count], -1


def _jump_begins(
    settings: _Settings, progress: _Progress, row: int, held: bool, standing: bool, dt: float
) -> bool:
    """Advance the timers of the jump buffer and of coyote time, and see if both allow a jump."""
    pressed = held and not progress.jump_was_held[row]
    since_press = 0.0 if pressed else float(progress.since_press[row]) + dt
    if standing or progress.jump_allowed[row]:
        since_ground = 0.0
    elif progress.ground_id[row]:  # the game has thrown it upwards
        since_ground = inf
    else:
        since_ground = float(progress.since_ground[row]) + dt
    begins = (
        since_press + since_ground < inf
        and since_press <= float(settings.buffer[row]) + _ROUNDING
        and since_ground <= float(settings.coyote[row]) + _ROUNDING
    )
    progress.jump_was_held[row], progress.jump_allowed[row] = held, False
    progress.since_press[row] = inf if begins else since_press
    progress.since_ground[row] = inf if begins else since_ground
    return begins


def _is_valid(settings: _Settings, row: int) -> bool:
    """As `check_settings`, for a kernel."""
    return bool(
        0 <= settings.speed[row] < inf
        and 0 <= settings.jump_height[row] < inf
        and 0 <= settings.gravity[row] < inf
        and 0 <= settings.step[row] < inf
        and settings.max_fall[row] >= 0
        and not settings.acceleration[row] < 0
        and settings.coyote[row] >= 0
        and settings.buffer[row] >= 0
        and 0 <= settings.max_slope[row] <= MAX_SLOPE
        and not isnan(settings.move[row])
    )


@kernel(large=200)
def _land(
    rows: Ints,
    grounds: Ints,
    wall_sides: Ints,
    ceilings: Bools,
    wedged: Bools,
    landing_times: Floats,
    progress: _Progress,
    on_ground: Bools,
    on_wall: Bools,
    on_ceiling: Bools,
    vxs: Floats,
    vys: Floats,
) -> tuple[Ints, Floats]:
    """Returns the indices of those whose ground changed, and each landing speed or else NaN."""
    changed, speeds, count = np.empty(len(rows), np.int64), np.empty(len(rows)), 0
    for index in range(len(rows)):
        row, ground, side = int(rows[index]), int(grounds[index]), int(wall_sides[index])
        if row < 0:
            continue
        vy, due = float(vys[row]), float(progress.gravity_due[row])
        if ground != progress.ground_id[row]:
            speed = max(vy + due * (2 * float(landing_times[index]) - 1), 0.0)
            speeds[index] = np.nan if progress.ground_id[row] else speed
            changed[count], progress.ground_id[row] = index, ground
            count += 1
        on_ground[row], on_wall[row], on_ceiling[row] = ground != 0, side != 0, ceilings[index]
        if side and vxs[row] * side > 0:
            vxs[row] = 0.0
        if wedged[index]:  # it would never land, so let it jump out
            progress.jump_allowed[row] = True
        vys[row] = 0.0 if ground or ceilings[index] or wedged[index] else vy + due
    return changed[:count], speeds
