"""`Touch` and `TouchEnded` events for the colliders that asked for them."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from engine import AutoResource, Batch, EngineError, Events
from plugins.collision.components import Collider, Touch, TouchEnded
from plugins.collision.geometry import Bools, Floats, Ints
from plugins.collision.paths import BEGIN_TIME, BEGIN_X, END_TIME, END_X, END_Y, Paths
from plugins.collision.segments import read_only
from plugins.collision.sweep_and_prune import FIRST, LASTING, SECOND, WHEN, find_impacts
from plugins.collision.walls import Walls
from plugins.movement import Transform

E = TypeVar("E", Touch, TouchEnded)

MAX_IMPACTS = 5_000_000
"""In one tick. Two colliders that both ask for each other count twice."""

_SMALL = 400  # colliders


class Touching(AutoResource):
    """The colliders that touched when the latest tick ended."""

    __state__ = None

    def __init__(self) -> None:
        self.pairs: Ints = np.zeros((0, 2), np.int64)
        """The two entities as their `Touch` gave them, in order of `_keys`."""


def detect_touches(
    colliders: Batch[Transform, Collider],
    walls: Walls,
    paths: Paths,
    touching: Touching,
    began: Events[Touch],
    ended: Events[TouchEnded],
) -> None:
    """Send `Touch` for colliders that met anywhere along this tick's moves, and `TouchEnded`."""
    if walls.paused or not (len(touching.pairs) or any(colliders[Collider].touches.values)):
        return
    before, impacts = touching.pairs, _impacts(colliders, paths)
    if not len(before) and not len(impacts):
        return
    pairs = impacts[:, FIRST : SECOND + 1].astype(np.int64)
    keys = _keys(pairs)
    fresh = np.flatnonzero(~_contains(_keys(before), keys))
    known = before
    if len(fresh):
        # Each entity's touches come in order of time, and a pair only the first time that it does.
        fresh = fresh[np.lexsort((pairs[fresh, 1], impacts[fresh, WHEN], pairs[fresh, 0]))]
        by_key = keys[fresh].argsort(kind="stable")
        firsts = by_key[np.diff(keys[fresh[by_key]], prepend=-1) != 0]
        new = pairs[fresh[np.sort(firsts)]]
        began.send_all(_events(Touch, new))
        known = np.concatenate((before, new))
        known = known[_keys(known).argsort()]
    lasting = _contains(np.sort(keys[impacts[:, LASTING] != 0]), _keys(known))
    touching.pairs, parted = read_only(known[lasting]), known[~lasting]
    if len(parted):
        ended.send_all(_events(TouchEnded, parted[np.lexsort((parted[:, 1], parted[:, 0]))]))


def _events(kind: type[E], pairs: Ints) -> Iterator[E]:
    for entity, other in pairs.tolist():
        yield kind(entity, other)


def _keys(pairs: Ints) -> Ints:
    """One number for each pair, whichever of the two comes first."""
    keys: Ints = np.minimum(pairs[:, 0], pairs[:, 1]) << 32 | np.maximum(pairs[:, 0], pairs[:, 1])
    return keys


def _contains(ascending: Ints, keys: Ints) -> Bools:
    if not len(ascending):
        return np.zeros(len(keys), bool)
    found: Bools = ascending.take(ascending.searchsorted(keys), mode="clip") == keys
    return found


def _impacts(colliders: Batch[Transform, Collider], paths: Paths) -> Floats:
    """The impacts of this tick, with the entity that asked as FIRST and the other as SECOND."""
    shape = colliders[Collider]
    asked = map(_layers, shape.touches.values)
    wants = np.array([[layer in each for layer in shape.layer.values] for each in asked], bool)
    found, room = [np.zeros((0, LASTING + 1))], MAX_IMPACTS
    if not wants.any() or _are_far_apart(colliders, paths, wants):
        return found[0]
    rows, parts = _segments(colliders, paths)
    entities, layers = colliders.owners[rows], shape.layer.whole[rows]
    for code in np.flatnonzero(wants.any(axis=1)).tolist():
        askers, targets = shape.touches.whole[rows] == code, wants[code, layers]
        if askers.any() and targets.any():
            met = find_impacts(parts[askers], parts[targets], room)
            if (room := room - len(met)) < 0:
                raise EngineError(
                    f"the colliders with touches={shape.touches.values[code]!r} bring this tick "
                    f"to more than {MAX_IMPACTS:,} touching pairs; spread them out, or have fewer "
                    "of them ask for touches"
                )
            met[:, FIRST] = entities[askers][met[:, FIRST].astype(np.int64)]
            met[:, SECOND] = entities[targets][met[:, SECOND].astype(np.int64)]
            found.append(met[met[:, FIRST] != met[:, SECOND]])
    return np.concatenate(found)


def _are_far_apart(colliders: Batch[Transform, Collider], paths: Paths, wants: Bools) -> bool:
    """A quick test for a small scene, in most of whose ticks nothing touches.

    `wants` tells for each code of `touches` whether it names each code of `layer`.
    """
    (at, shape), rows = colliders, colliders.rows
    if len(rows) > _SMALL:
        return False
    codes = shape.touches.whole[rows]
    askers = np.flatnonzero(np.take(wants.any(axis=1), codes))
    if len(askers) * len(rows) > _SMALL * 10:
        return False
    near = wants[codes[askers, None], shape.layer.whole[rows]]
    reach = shape.radius.whole[rows] + ((0 if paths.searched else paths.longest_move()) + 1)
    for places, sizes in ((at.x, shape.width), (at.y, shape.height)):
        place, half = places.whole[rows], sizes.whole[rows] / 2 + reach
        near &= abs(place[askers, None] - place) <= half[askers, None] + half
    near[np.arange(len(askers)), askers] = False
    return not near.any()


def _segments(colliders: Batch[Transform, Collider], paths: Paths) -> tuple[Ints, Floats]:
    """The row of each path segment, and the segments with their colliders' sizes.

    A collider that is not where the sweep left it has jumped, and stands still all the tick.
    """
    at, shape = colliders
    rows, x, y = colliders.rows, at.x.whole, at.y.whole
    swept = np.zeros(len(x), bool)
    part_rows, parts = np.zeros(0, np.int64), np.zeros((0, END_Y + 1))
    if not paths.searched:
        paths.searched, old = True, paths.rows
        swept[old] = (x[old] == paths.moves[:, 2]) & (y[old] == paths.moves[:, 3])
        if old is not rows:
            members = np.zeros(len(x), bool)
            members[rows] = True
            swept[old] &= members[old] & (colliders.owners[old] == paths.entities)
        numbers, parts = paths.segments()
        part_rows = old[numbers]
        if paths.carried is not None:  # spread each carry or push over the tick
            for time, place in ((BEGIN_TIME, BEGIN_X), (END_TIME, END_X)):
                parts[:, place : place + 2] -= paths.carried[numbers] * (1 - parts[:, time, None])
    still = rows[~swept[rows]]
    if len(still) or paths.rows is not rows:
        kept, zeros = swept[part_rows], np.zeros(len(still))
        stays = np.column_stack((zeros, x[still], y[still], zeros + 1, x[still], y[still]))
        part_rows, parts = np.concatenate((part_rows[kept], still)), np.vstack((parts[kept], stays))
    halves = (shape.width.whole[part_rows] / 2, shape.height.whole[part_rows] / 2)
    return part_rows, np.column_stack((parts, shape.radius.whole[part_rows], *halves))


def _layers(touches: Any) -> tuple[str, ...]:
    if not touches:
        return ()
    if not isinstance(touches, str | tuple | frozenset):
        raise EngineError(
            f"a Collider's touches is {touches!r}; give a layer's name, or a tuple of names"
        )
    return (touches,) if isinstance(touches, str) else tuple(touches)
