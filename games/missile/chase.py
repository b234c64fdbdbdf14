"""The plain mode: one missile, or a swarm, after the mouse."""

from engine import App, Input, Query, Rng, Stage, Without, World
from plugins.homing import Homing
from plugins.movement import Transform, Velocity, teleport
from plugins.render import Sprite

from .options import Options
from .pieces import HEIGHT, NOSE, WIDTH, Missile, Pointer
from .trail import Trail

START = (100, 600)
SPEED = 800
SLOWEST = 0.6
"""The slowest follower's speed, as a share of the leader's. Mixed speeds string a swarm out."""


def plugin(app: App) -> None:
    """Scatter the swarm on a click. `launch` starts a chase."""
    app.add(Stage.INPUT, scatter_on_click)


def launch(world: World, options: Options, rng: Rng) -> None:
    """Spawn the target, the leading missile, and the rest of the swarm."""
    target = world.spawn(Pointer(), Transform(), Sprite("asterisk.png", layer=2))
    speed = SPEED if options.speed is None else options.speed
    world.spawn(
        Missile(),
        Homing(target, speed, options.turn_rate, lead=options.lead),
        Transform(*START),
        Velocity(),
        Sprite("missile.png", anchor=NOSE, layer=1),
        Trail(seconds=1.5),
    )
    for _ in range(options.count - 1):
        world.spawn(
            Missile(),
            Homing(target, speed * rng.uniform(SLOWEST, 1), options.turn_rate, lead=options.lead),
            Transform(rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), rng.uniform(-180, 180)),
            Velocity(),
            Sprite("dart.png", anchor=NOSE),
        )


def scatter_on_click(
    swarm: Query[Missile, Transform, Without[Trail]], keys: Input, rng: Rng
) -> None:
    """Move every missile but the leader to a random place."""
    if keys.pressed("mouse_left") or keys.pressed("space"):
        for _, at in swarm:
            teleport(at, rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT))
