"""Events when colliders that asked for it meet."""

from typing import Any

import numpy as np

from engine import AutoResource, Batch, EngineError, Entity, Events, Transient
from plugins.collision.components import Collider, Touch, TouchEnded
from plugins.collision.grid import Floats, Ints
from plugins.collision.meetings import meetings
from plugins.collision.paths import Paths
from plugins.collision.walls import Walls
from plugins.movement import Transform

Pair = tuple[Entity, Entity]


class Touching(AutoResource, Transient):
    """The colliders that touched when the latest tick ended."""

    def __init__(self) -> None:
        self.pairs: dict[Pair, Pair] = {}
        """From the two entities, older first, to the same two as their `Touch` gave them."""


def detect_touches(
    colliders: Batch[Transform, Collider],
    walls: Walls,
    paths: Paths,
    touching: Touching,
    began: Events[Touch],
    ended: Events[TouchEnded],
) -> None:
    """Send `Touch` for colliders that met anywhere along this tick's moves, and `TouchEnded`."""
    if walls.paused or not (touching.pairs or any(colliders[Collider].touches.values)):
        return
    before, touching.pairs = touching.pairs, {}
    new: dict[Pair, Pair] = {}
    found = _meetings(colliders, paths)
    for entity, other, _, lasting in found[np.lexsort(found.T[[1, 2, 0]])].tolist():
        pair = (int(entity), int(other))
        key = pair if entity < other else pair[::-1]
        pair = before.get(key) or new.setdefault(key, pair)
        if lasting:
            touching.pairs[key] = pair
    parted = sorted(pair for key, pair in (before | new).items() if key not in touching.pairs)
    if new:
        began.send_all(Touch(*pair) for pair in new.values())
    if parted:
        ended.send_all(TouchEnded(*pair) for pair in parted)


def _meetings(colliders: Batch[Transform, Collider], paths: Paths) -> Floats:
    """Rows of the entity that asked, the one it met, when, and whether they still touch."""
    circle = colliders[Collider]
    wishes = [_layers(touches) for touches in circle.touches.values]
    rows, legs = _legs(colliders, paths)
    entities, layers = colliders.owners[rows], circle.layer.whole[rows]
    found = [np.zeros((0, 4))]
    for code, layer in enumerate(circle.layer.values):
        asks = np.array([layer in wish for wish in wishes], bool)
        if not asks.any():
            continue
        ours, theirs = asks[circle.touches.whole[rows]], layers == code
        if ours.any() and theirs.any():
            met = meetings(legs[ours], legs[theirs])
            met[:, 0] = entities[ours][met[:, 0].astype(np.int64)]
            met[:, 1] = entities[theirs][met[:, 1].astype(np.int64)]
            found.append(met[met[:, 0] != met[:, 1]])
    return np.concatenate(found)


def _legs(colliders: Batch[Transform, Collider], paths: Paths) -> tuple[Ints, Floats]:
    """Each leg's row, and the legs. A collider not where the sweep left it has jumped there."""
    at, circle = colliders
    rows, x, y = colliders.rows, at.x.whole, at.y.whole
    swept = np.zeros(len(x), bool)
    if not paths.searched:
        paths.searched, old = True, paths.rows
        swept[old] = (x[old] == paths.ends[:, 2]) & (y[old] == paths.ends[:, 3])
        if old is not rows:
            swept[old] &= colliders.find(paths.entities) == old
    numbers, legs = paths.legs()
    leg_rows, still = paths.rows[numbers], rows[~swept[rows]]
    if len(still) or paths.rows is not rows:
        kept, zeros = swept[leg_rows], np.zeros(len(still))
        stays = np.column_stack((zeros, x[still], y[still], zeros + 1, x[still], y[still]))
        leg_rows, legs = np.concatenate((leg_rows[kept], still)), np.vstack((legs[kept], stays))
    return leg_rows, np.column_stack((legs, circle.radius.whole[leg_rows]))


def _layers(touches: Any) -> tuple[str, ...]:
    if not touches:
        return ()
    if not isinstance(touches, str | tuple | frozenset):
        raise EngineError(
            f"a Collider's touches is {touches!r}; give a layer's name, or a tuple of names"
        )
    return (touches,) if isinstance(touches, str) else tuple(touches)
