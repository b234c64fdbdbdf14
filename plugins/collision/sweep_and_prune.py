"""Broad and narrow phase for pairs of moving colliders, by sweep and prune.

It works on path segments, each with the columns that `paths` names and then its collider's size.
"""

from math import inf

import numpy as np

from engine import kernel
from plugins.collision.boxes import slab
from plugins.collision.components import Point
from plugins.collision.geometry import Bools, Floats, Ints, entry_to_disc, unit
from plugins.collision.paths import BEGIN_TIME, BEGIN_X, BEGIN_Y, END_TIME, END_X, END_Y

RADIUS, HALF_WIDTH, HALF_HEIGHT = range(END_Y + 1, END_Y + 4)

# The columns of an impact: two segments, the share of the tick gone, and 1 if it lasts to the end.
FIRST, SECOND, WHEN, LASTING = range(4)


def find_impacts(first: Floats, second: Floats, limit: int) -> Floats:
    """Each segment of `first` that meets one of `second`. It stops once it is past `limit`."""
    parts, split = np.concatenate((first, second)), len(first)
    begins, ends = parts[:, BEGIN_X : BEGIN_Y + 1], parts[:, END_X : END_Y + 1]
    extents = parts[:, RADIUS, None] + parts[:, HALF_WIDTH:]
    low, high = np.minimum(begins, ends) - extents, np.maximum(begins, ends) + extents
    # Of two boxes that overlap, one begins within the other. Sort along the longer axis.
    axis = int(np.ptp(low[:, 1]) > np.ptp(low[:, 0]))
    order = np.concatenate((low[:split, axis].argsort(), low[split:, axis].argsort() + split))
    begin, end = low[order, axis], high[order, axis]
    a, b = begin[:split], begin[split:]
    starts = np.concatenate((b.searchsorted(a) + split, a.searchsorted(b, "right")))
    stops = np.concatenate(
        (b.searchsorted(end[:split], "right") + split, a.searchsorted(end[split:], "right"))
    )
    low, high = low[order, 1 - axis], high[order, 1 - axis]
    # A heap has few segments and many pairs, and a kernel is compiled by its first argument's size.
    work = np.empty(min(max(len(parts), (stops - starts).sum() // 10), 100_000), bool)
    impacts = _test_pairs(work, parts[order], low, high, starts, stops, limit)
    one, other = (
        order[impacts[:, FIRST].astype(np.int64)],
        order[impacts[:, SECOND].astype(np.int64)],
    )
    impacts[:, FIRST], impacts[:, SECOND] = np.minimum(one, other), np.maximum(one, other) - split
    return impacts


@kernel(large=400)
def _test_pairs(
    work: Bools, parts: Floats, low: Floats, high: Floats, starts: Ints, stops: Ints, limit: int
) -> Floats:
    """Test each segment with those from its start to its stop that overlap on the other axis."""
    impacts, count = np.empty((len(parts), LASTING + 1)), 0
    for a in range(len(parts)):
        if count > limit:
            break
        if count + len(parts) > len(impacts):
            impacts = np.concatenate((impacts, np.empty_like(impacts)))
        bottom, top = low[a], high[a]
        for b in range(starts[a], stops[a]):
            if (low[b] <= top) & (high[b] >= bottom):
                when, lasting = _time_of_impact(parts, a, b)
                if when < inf:
                    impacts[count, FIRST], impacts[count, SECOND] = a, b
                    impacts[count, WHEN], impacts[count, LASTING] = when, lasting
                    count += 1
    return impacts[:count]


def _time_of_impact(parts: Floats, a: int, b: int) -> tuple[float, bool]:
    """When two segments first touch (infinity for never), and whether they do as the tick ends.

    Seen from one collider, the other is a point that moves towards a box with round corners.
    """
    begin = float(max(parts[a, BEGIN_TIME], parts[b, BEGIN_TIME]))
    end = float(min(parts[a, END_TIME], parts[b, END_TIME]))
    if begin >= end:
        return inf, False
    reach = float(parts[a, RADIUS] + parts[b, RADIUS])
    width = float(parts[a, HALF_WIDTH] + parts[b, HALF_WIDTH])
    height = float(parts[a, HALF_HEIGHT] + parts[b, HALF_HEIGHT])
    x, y = _offset(parts, a, b, begin)
    end_x, end_y = _offset(parts, a, b, end)
    ends_touching = unit(max(abs(end_x) - width, 0.0), max(abs(end_y) - height, 0.0))[0] <= reach
    lasting = ends_touching and end == 1
    if unit(max(abs(x) - width, 0.0), max(abs(y) - height, 0.0))[0] <= reach:
        return begin, lasting
    length, ux, uy = unit(x - end_x, y - end_y)
    travel = entry_to_disc(x + width, y + height, ux, uy, reach)
    if width > 0:
        for corner_x, corner_y in ((-width, -height), (width, -height), (-width, height)):
            travel = min(travel, entry_to_disc(x + corner_x, y + corner_y, ux, uy, reach))
        travel = min(travel, _entry_to_box(x, y, ux, uy, width + reach, height))
        travel = min(travel, _entry_to_box(x, y, ux, uy, width, height + reach))
    if travel < length:
        return begin + (end - begin) * travel / length, lasting
    return (end if ends_touching else inf), lasting


def _entry_to_box(x: float, y: float, ux: float, uy: float, across: float, down: float) -> float:
    """How far a ray from the origin goes until it meets the box around (x, y); else infinity."""
    enter_x, leave_x = slab(x - across, x + across, ux)
    enter_y, leave_y = slab(y - down, y + down, uy)
    enter = max(enter_x, enter_y, 0.0)
    return enter if enter <= min(leave_x, leave_y) else inf


def _offset(parts: Floats, a: int, b: int, time: float) -> Point:
    (ax, ay), (bx, by) = _position(parts, a, time), _position(parts, b, time)
    return bx - ax, by - ay


def _position(parts: Floats, part: int, time: float) -> Point:
    end_time, end_x, end_y = parts[part, END_TIME], parts[part, END_X], parts[part, END_Y]
    if time == end_time:  # exactly, so that the next tick begins as this one ended
        return float(end_x), float(end_y)
    share = (time - parts[part, BEGIN_TIME]) / (end_time - parts[part, BEGIN_TIME])
    x, y = parts[part, BEGIN_X], parts[part, BEGIN_Y]
    return float(x + share * (end_x - x)), float(y + share * (end_y - y))
