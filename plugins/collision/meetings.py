"""Which moving circles of one group meet which of another.

A leg is a circle going straight for part of a tick: time, x and y at each end, then its radius.
"""

from math import inf

import numpy as np

from engine import kernel
from plugins.collision.geometry import entry_to_disc, unit
from plugins.collision.grid import Floats, Ints


def meetings(ours: Floats, theirs: Floats) -> Floats:
    """For each two legs that meet: their indices, when, and 1 if they touch as the tick ends."""
    legs = np.concatenate((ours, theirs))
    low = np.minimum(legs[:, 1:3], legs[:, 4:6]) - legs[:, 6:]
    high = np.maximum(legs[:, 1:3], legs[:, 4:6]) + legs[:, 6:]
    # Sort and sweep: of two boxes that overlap, one begins within the other. Take the longer axis.
    along = int(np.ptp(low[:, 1]) > np.ptp(low[:, 0]))
    split = len(ours)
    order = np.concatenate((low[:split, along].argsort(), low[split:, along].argsort() + split))
    begin, end = low[order, along], high[order, along]
    us, them = begin[:split], begin[split:]
    first = np.concatenate((them.searchsorted(us) + split, us.searchsorted(them, "right")))
    last = np.concatenate(
        (them.searchsorted(end[:split], "right") + split, us.searchsorted(end[split:], "right"))
    )
    met = _meet(legs[order], low[order, 1 - along], high[order, 1 - along], first, last)
    met[:, :2] = np.sort(order[met[:, :2].astype(np.int64)], axis=1) - (0, split)
    return met


@kernel(large=400)
def _meet(legs: Floats, low: Floats, high: Floats, first: Ints, last: Ints) -> Floats:
    """Try each leg with those from its `first` to its `last`, if they overlap on the other axis."""
    met = [(0.0, 0.0, 0.0, 0.0)]  # only to tell numba the type
    for a in range(len(legs)):
        bottom, top = low[a], high[a]
        for b in range(first[a], last[a]):
            if (low[b] <= top) & (high[b] >= bottom):
                when, lasting = _encounter(legs, a, b)
                if when < inf:
                    met.append((float(a), float(b), when, 1.0 if lasting else 0.0))
    return np.array(met)[1:]


def _encounter(legs: Floats, a: int, b: int) -> tuple[float, bool]:
    """When two legs first touch (infinity for never), and whether they do as the tick ends."""
    begin, end = max(legs[a, 0], legs[b, 0]), min(legs[a, 3], legs[b, 3])
    if begin >= end:
        return inf, False
    reach = legs[a, 6] + legs[b, 6]
    x, y = _gap(legs, a, b, begin)
    end_x, end_y = _gap(legs, a, b, end)
    ends_touching = unit(end_x, end_y)[0] <= reach
    lasting = ends_touching and end == 1
    if unit(x, y)[0] <= reach:
        return begin, lasting
    length, ux, uy = unit(x - end_x, y - end_y)
    travel = entry_to_disc(x, y, ux, uy, reach)
    if travel < length:
        return begin + (end - begin) * travel / length, lasting
    return (end if ends_touching else inf), lasting


def _gap(legs: Floats, a: int, b: int, time: float) -> tuple[float, float]:
    (ax, ay), (bx, by) = _place(legs, a, time), _place(legs, b, time)
    return bx - ax, by - ay


def _place(legs: Floats, leg: int, time: float) -> tuple[float, float]:
    if time == legs[leg, 3]:  # exactly, so that the next tick begins as this one ended
        return legs[leg, 4], legs[leg, 5]
    share = (time - legs[leg, 0]) / (legs[leg, 3] - legs[leg, 0])
    x, y = legs[leg, 1], legs[leg, 2]
    return x + share * (legs[leg, 4] - x), y + share * (legs[leg, 5] - y)
