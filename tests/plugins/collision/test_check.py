"""The CHECK system. It also runs in every other test of this folder, and stays silent there."""

from math import inf

import pytest

from engine import Stage
from plugins.collision import Response, Wall, Walls
from plugins.collision.casting import Contact
from plugins.movement import Transform


class Leaky:
    """A variant with a planted fault: it sees no wall."""

    def update_walls(self, walls):
        pass

    def circle_distance(self, x, y, segment, half):
        return inf, 0, 0

    def cast_circle(self, x, y, ux, uy, length, radius, segment, half):
        return inf, 0, 0


@pytest.mark.parametrize("move", [30, 20], ids=["across", "onto the line"])
def test_a_sweep_that_leaks_is_caught(arena, move):
    arena.world.resource(Walls).delegate(Leaky())
    wall, circle = arena.wall(100, -50, 100, 50), arena.circle((80, 0), (move, 0))
    with pytest.raises(AssertionError, match=f"entity {circle} crossed the wall of entity {wall} "):
        arena.step()


def test_a_bounce_round_a_wall_is_no_crossing(arena):
    arena.wall(100, -500, 100, 500)
    arena.wall(-20, 100, 20, 100)  # between where the tick begins and where it ends
    circle = arena.circle((0, 0), (198, 198), 1, Response.BOUNCE)
    arena.step()
    assert arena.place(circle) == pytest.approx((0, 198))


def test_a_teleport_is_no_crossing(arena):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0), (1, 0))
    arena.step()
    arena.world.get(circle, Transform).x = 300
    arena.step()
    assert arena.place(circle) == (301, 0)


def test_a_wall_that_jumps_over_a_circle_is_no_crossing(arena):
    wall = arena.world.get(arena.wall(100, -50, 100, 50), Wall)
    circle = arena.circle((0, 0), (1, 0))
    arena.step()
    wall.x1 = wall.x2 = -100
    arena.step()
    assert arena.place(circle) == (2, 0)


def test_a_wall_drawn_across_the_way_that_a_circle_has_just_come_is_no_crossing(arena):
    circle = arena.circle((0, 0), (100, 0))

    def draw_behind() -> None:
        x, _ = arena.place(circle)
        arena.wall(x - 5, -50, x - 5, 50)

    arena.add(Stage.REACT, draw_behind)
    arena.step(2)
    assert arena.place(circle) == pytest.approx((205, 0))


def test_a_push_that_leaks_is_caught(arena, monkeypatch):
    monkeypatch.setenv("ENGINE_KERNELS", "plain")
    nothing = Contact(0, 0, 0, 0, 0, 0)
    monkeypatch.setattr("plugins.collision.depenetration.first_contact", lambda *_: nothing)
    wall, circle = arena.wall(100, -50, 100, 50), arena.circle((80, 0))
    arena.solid((50, 0), (10, 50), (60, 0))
    with pytest.raises(AssertionError, match=f"entity {circle} crossed the wall of entity {wall} "):
        arena.step()
