"""Which corners a point can see, by shadow casting over the grid.

Each quadrant is scanned one line of cells at a time, keeping the ranges of slope that no wall has
hidden yet. So the cost depends on what is in view, and not on the size of the map.
"""

from plugins.navigation.corners import Corners
from plugins.navigation.obstacles import ONE_WAY, X2, Floats, Obstacles, cell_along

_NEAR = 1e-9


def corners_in_view(grid: Obstacles, corners: Corners, x: float, y: float) -> list[int]:
    """At least the corners that no wall's centre line hides from (x, y), in ascending order."""
    walls, left, top, size, columns, rows, starts, members = grid
    table, corner_starts = corners
    found = [0][:0]  # an empty list whose type numba can tell
    for quadrant in range(4):
        # u is the axis that the quadrant looks along, in the direction of `sign`; v is the other.
        axis, sign = quadrant // 2, 1 - 2 * (quadrant % 2)
        u, v, u_edge, v_edge = (y, x, top, left) if axis else (x, y, left, top)
        lines, breadth, u_step, v_step = (
            (rows, columns, 1, rows) if axis else (columns, rows, rows, 1)
        )
        pending = [(cell_along((u - u_edge) / size, lines), -1.0, 1.0)]
        while pending:
            line, low, high = pending.pop()
            far = sign * (u_edge + (line + max(sign, 0)) * size - u)
            near = max(far - size, 0.0)
            first = (v - v_edge + min(low * near, low * far)) / size - _NEAR
            last = (v - v_edge + max(high * near, high * far)) / size + _NEAR
            lit = [(low, high)]
            for place in range(cell_along(first, breadth), cell_along(last, breadth) + 1):
                cell = line * u_step + place * v_step
                for corner in range(corner_starts[cell], corner_starts[cell + 1]):
                    ahead = sign * (float(table[corner, axis]) - u)
                    if low * ahead <= float(table[corner, 1 - axis]) - v <= high * ahead:
                        found.append(corner)
                for member in range(starts[cell], starts[cell + 1]):
                    begins, ends = _shadow(walls, int(members[member]), axis, sign, u, v, far)
                    if begins < ends and begins < high and ends > low:
                        _darken(lit, begins, ends)
            if 0 <= line + sign < lines:
                for low, high in lit:
                    pending.append((line + sign, low, high))
    found.sort()
    return found


def _shadow(
    walls: Floats, wall: int, axis: int, sign: int, u: float, v: float, far: float
) -> tuple[float, float]:
    """The range of slopes hidden by the part of a wall that is at most `far` ahead."""
    u1, u2 = sign * (float(walls[wall, axis]) - u), sign * (float(walls[wall, X2 + axis]) - u)
    if max(u1, u2) <= _NEAR or min(u1, u2) > far or far <= _NEAR or walls[wall, ONE_WAY]:
        return 0.0, 0.0
    v1, v2 = float(walls[wall, 1 - axis]) - v, float(walls[wall, X2 + 1 - axis]) - v
    if u1 > u2:
        u1, v1, u2, v2 = u2, v2, u1, v1
    if u1 < _NEAR:
        u1, v1 = _NEAR, v1 + (v2 - v1) * (_NEAR - u1) / (u2 - u1)
    if u2 > far:
        u2, v2 = far, v1 + (v2 - v1) * (far - u1) / (u2 - u1)
    return min(v1 / u1, v2 / u2), max(v1 / u1, v2 / u2)


def _darken(lit: list[tuple[float, float]], begins: float, ends: float) -> None:
    """Take one range out of a list of ranges."""
    for index in range(len(lit) - 1, -1, -1):
        low, high = lit[index]
        if begins < high and ends > low:
            lit.pop(index)
            if low < begins:
                lit.append((low, begins))
            if ends < high:
                lit.append((ends, high))
