"""The token, and how it moves."""

from dataclasses import dataclass
from itertools import product
from math import hypot

from engine import Query, Time, World
from plugins.collision import Collider, Response, Wall, overlaps
from plugins.input import Actions, KeyMovement
from plugins.movement import Transform, Velocity, teleport
from plugins.render import Polygon

from .levels import Level, Point

BLUE = (0, 0, 250)
GLIDE = 14
"""Radii a second, so that a maze feels the same at any scale."""
ARROWS = {
    "left": ("left", "pad_left", "pad_left_x-"),
    "right": ("right", "pad_right", "pad_left_x+"),
    "up": ("up", "pad_up", "pad_left_y-"),
    "down": ("down", "pad_down", "pad_left_y+"),
}

_SEARCH = 12  # how many places `make_room` tries in each direction


@dataclass
class Token:
    """The player's pentagon."""

    last_place: Point = (0, 0)
    """Where it last was wholly on the canvas."""


def spawn_token(world: World, level: Level) -> None:
    """Put the token at the start. It collides as the circle through its corners."""
    token = world.spawn(
        Token(level.start),
        Transform(*level.start),
        Velocity(),
        Collider(level.radius, Response.BLOCK if level.movement == "step" else Response.SLIDE),
        Polygon.regular(5, level.radius, angle=-36, color=BLUE, layer=1),
    )
    if level.movement == "glide":
        world.add(token, KeyMovement(GLIDE * level.radius, player=None, **ARROWS))
    world.run(make_room)


def steer(level: Level, world: World) -> None:
    """Move in the level's way. A gliding token gets its velocity from `KeyMovement`."""
    world.run(step if level.movement == "step" else brake_at_edges)


def step(tokens: Query[Token, Velocity], actions: Actions, level: Level, time: Time) -> None:
    """Take a step for each press or repeat, as one tick's velocity, so that walls can refuse it."""
    speed = level.step / time.dt
    for _, velocity in tokens:
        velocity.x = speed * (actions.repeated("right") - actions.repeated("left"))
        velocity.y = speed * (actions.repeated("down") - actions.repeated("up"))


def brake_at_edges(tokens: Query[Token, Transform, Velocity], level: Level, time: Time) -> None:
    """Shorten a glide that would leave the canvas, so that it goes on along the edge."""

    def braked(speed: float, place: float, side: float) -> float:
        low, high = level.radius - place, side - level.radius - place
        return min(max(speed, low / time.dt), high / time.dt)

    for _, at, velocity in tokens:
        velocity.x = braked(velocity.x, at.x, level.size[0])
        velocity.y = braked(velocity.y, at.y, level.size[1])


def stay_on_canvas(tokens: Query[Token, Transform], level: Level) -> None:
    """Take back a move that left the canvas. Clamping it could squeeze the token through a wall."""
    for token, at in tokens:
        if level.fits(at.x, at.y):
            token.last_place = at.x, at.y
        else:
            at.x, at.y = token.last_place


def make_room(tokens: Query[Token, Transform], walls: Query[Wall], level: Level) -> None:
    """Move a token that a wall lies across to the nearest free place, by whole steps.

    Collision would push it out too, but might push it off the canvas.
    """
    radius = level.radius
    spacing = min(max(level.step, radius / 2), 2 * radius)
    offsets = sorted(product(range(-_SEARCH, _SEARCH + 1), repeat=2), key=lambda o: hypot(*o))
    reach = radius + spacing * hypot(_SEARCH, _SEARCH)
    for token, at in tokens:
        near = [wall for wall in walls if overlaps(at.x, at.y, reach, wall)]
        for across, down in offsets:
            x, y = at.x + across * spacing, at.y + down * spacing
            # A token that rests against a wall may be a rounding error inside it.
            if level.fits(x, y) and not any(overlaps(x, y, radius - 1e-4, wall) for wall in near):
                teleport(at, x, y)
                token.last_place = x, y
                break


def halt(tokens: Query[Token, Velocity]) -> None:
    """Stop the token where it is."""
    for _, velocity in tokens:
        velocity.x = velocity.y = 0


def check_on_canvas(tokens: Query[Token, Transform], level: Level) -> None:
    """Assert that the token has not left the canvas."""
    for _, at in tokens:
        assert level.fits(at.x, at.y), f"the token is off the canvas, at ({at.x:g}, {at.y:g})"
