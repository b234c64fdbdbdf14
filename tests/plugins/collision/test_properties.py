"""Random scenes: against brute force, plain against compiled, and custom against pymunk."""

from cmath import rect
from math import tau
from random import Random

import numpy as np
import pytest
from pytest import approx

from plugins import collision, physics
from plugins.collision import Response, Touch, Wall, raycast
from plugins.movement import Transform
from tests.plugins.collision.arena import Arena


def pair(point):
    return point.real, point.imag


def anywhere(rng, within=200):
    return complex(rng.uniform(-within, within), rng.uniform(-within, within))


def random_wall(rng):
    start = anywhere(rng)
    end = start + rect(rng.choice([0, 1, 40, 40, 150, 1e5]), rng.uniform(0, tau))
    return *pair(start), *pair(end), rng.choice([0, 0, 3, 12])


def clearance(points, walls):
    """The distance from each point, as x + yj, to the nearest wall's surface."""
    x1, y1, x2, y2, width = np.array(walls).T
    offset, line = np.reshape(points, (-1, 1)) - (x1 + 1j * y1), (x2 - x1) + 1j * (y2 - y1)
    share = ((offset * line.conj()).real / np.maximum(abs(line) ** 2, 1e-30)).clip(0, 1)
    return (abs(offset - share * line) - width / 2).min(axis=1)


def marched(start, move, radius, walls):
    """Where a circle first touches a wall, found by stepping its clearance time and again."""
    gone = 0
    while gone < abs(move):
        room = clearance(start + move / abs(move) * gone, walls)[0] - radius
        if room < 1e-9:
            break
        gone += room
    return start + move / abs(move) * min(gone, abs(move))


def free_place(rng, radius, walls):
    while clearance(place := anywhere(rng), walls)[0] < radius + 0.01:
        pass
    return place


@pytest.mark.parametrize("seed", range(6))
def test_circles_and_rays_stop_where_brute_force_does_as_the_walls_change(arena, seed):
    rng, walls = Random(seed), {}
    for _ in range(5):
        for wall in rng.sample(sorted(walls), len(walls) // 3):
            del walls[wall]
            arena.world.despawn(wall)
        for wall in rng.sample(sorted(walls), len(walls) // 3):
            walls[wall] = random_wall(rng)
            arena.world.add(wall, Wall(*walls[wall]))
        walls |= {arena.wall(*fields): fields for fields in (random_wall(rng) for _ in range(12))}
        shapes, expected = list(walls.values()), {}
        for _ in range(12):
            radius = rng.choice([0.01, 2, 15])
            start, move = free_place(rng, radius, shapes), anywhere(rng, rng.choice([5, 50, 500]))
            end = marched(start, move, radius, shapes)
            expected[arena.circle(pair(start), pair(move), radius, Response.STOP)] = end
            hit = raycast(arena.world, pair(start), pair(start + move), radius)
            assert (hit.distance if hit else abs(move)) == approx(abs(end - start), abs=1e-4)
        arena.step()
        for circle, end in expected.items():
            assert arena.place(circle) == approx(pair(end), abs=1e-4)
            arena.world.despawn(circle)


@pytest.mark.parametrize("origin", [0, 9e7])
@pytest.mark.parametrize("seed", range(4))
def test_nothing_leaves_a_jagged_pen_or_sinks_into_its_walls(arena, seed, origin):
    rng = Random(seed)
    corners = [origin + rect(rng.uniform(60, 200), tau * n / 9) for n in range(9)]
    lines = list(zip(corners, np.roll(corners, -1).tolist(), strict=True))
    walls = [(*pair(a), *pair(b), seed % 2 * 3) for a, b in lines]
    for wall in walls:
        arena.wall(*wall)
    radii = [0, 0, 0, 0, 1, 1, 1, 1, 20, 20, 20, 20]
    circles = [
        arena.circle((origin, 0), (0, 0), *each)
        for each in zip(radii, [*Response] * 3, strict=True)
    ]
    for _ in range(15):
        for circle in circles:
            arena.aim(circle, pair(anywhere(rng, rng.choice([1e-7, 3, 100, 1000]))))
        arena.step()
        places = np.array([complex(*arena.place(circle)) for circle in circles])
        winding = sum(np.angle((b - places) / (a - places)) for a, b in lines)
        assert winding == approx(tau)
        assert (clearance(places, walls) > np.array(radii) - 1e-5).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_push_out_of_a_tangle_crosses_no_wall_and_goes_no_deeper(arena, seed):
    rng = Random(seed)
    walls = [random_wall(rng) for _ in range(60)]
    for wall in walls:
        arena.wall(*wall)
    starts = np.array([anywhere(rng) for _ in range(40)])
    circles = [arena.circle(pair(start), radius=8) for start in starts]
    arena.step()
    ends = np.array([complex(*arena.place(circle)) for circle in circles])
    before, after = clearance(starts, walls), clearance(ends, walls)
    assert (after >= np.minimum(before, 8) - 1e-6).all()
    assert (after > 8 - 1e-5).sum() > (before > 8).sum()
    assert (starts == ends)[before > 8].all()
    # A push may take several steps, but it cannot go round a wall that spans the whole scene.
    for x1, y1, x2, y2, _ in walls:
        line, origin = complex(x2 - x1, y2 - y1), complex(x1, y1)
        if abs(line) > 1000:
            a, b = (starts - origin) / line * abs(line), (ends - origin) / line * abs(line)
            assert not ((a.imag * b.imag < 0) & (np.minimum(a.real, b.real) > 50)).any()


def busy_scene(variant, seed):
    rng, arena = Random(seed), Arena(variant)
    arena.fence((-250, -250), (250, -250), (250, 250), (-250, 250), (-250, -250))
    walls = [arena.wall(*random_wall(rng)) for _ in range(25)]
    circles = [
        arena.circle(
            pair(anywhere(rng)),
            pair(anywhere(rng, 30)),
            rng.choice([0, 3, 9]),
            response,
            layer="ball",
            touches="ball",
        )
        for response in [*Response] * 10
    ]
    return arena, walls, circles


@pytest.mark.parametrize("seed", range(8))
def test_the_variants_agree_on_each_move_and_its_events(seed):
    (custom, _, circles), (other, _, _) = busy_scene(collision, seed), busy_scene(physics, seed)
    hits = 0
    for _ in range(8):
        custom.step()
        other.step()
        for circle in circles:
            assert other.place(circle) == approx(custom.place(circle), abs=1e-4)
            assert other.move(circle) == approx(custom.move(circle), abs=1e-4)
            # Bounces magnify any difference, so each tick starts level.
            for arena in (other, custom):
                place, move = custom.place(circle), custom.move(circle)
                arena.world.add(circle, Transform(*place))
                arena.aim(circle, move)
        met = [{(hit.entity, hit.wall) for hit in arena.hits()} for arena in (custom, other)]
        assert met[0] == met[1]
        assert custom.world.events(Touch) == other.world.events(Touch)
        hits += len(met[0])
    assert hits > 50


@pytest.mark.slow
def test_the_plain_and_the_compiled_path_agree_to_the_bit(monkeypatch):
    def play(kernels, seed):
        monkeypatch.setenv("ENGINE_KERNELS", kernels)
        arena, walls, _ = busy_scene(collision, seed)
        log = []
        for wall in walls:
            arena.world.get(wall, Wall).x1 += 7
            arena.step()
            log.append((arena.hits(), arena.world.events(Touch)))
        return arena.state(), log

    for seed in range(3):
        assert play("plain", seed) == play("compiled", seed)
