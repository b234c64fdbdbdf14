"""What the objects of a map become, and how they move."""

from dataclasses import dataclass

from engine import Events, Query, Without, World
from plugins.audio import PlaySound
from plugins.character import Character, CharacterKeys, Jumped
from plugins.collision import Collider, Solid, raycast
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.render import Animation, Clip, Sprite
from plugins.tiles import MapObject, Prefabs
from plugins.tween import Ease, Tween

CLIPS = {
    "idle": Clip([0, 1, 0, 1, 2, 3], fps=3),
    "run": Clip([4, 5, 6, 7], fps=12),
    "jump": Clip([8]),
    "fall": Clip([9]),
}


@dataclass
class Hero:
    checkpoint: tuple[float, float]  # where it comes back after being hurt


def hero(x: float, y: float) -> list[object]:
    return [
        Hero((x, y)),
        Transform(x, y),
        Velocity(),
        Character(speed=125, jump_height=56, gravity=950, max_fall=340, acceleration=1100),
        CharacterKeys(),
        Collider.box(10, 14, touches=("coin", "beetle", "hazard", "checkpoint", "goal")),
        Sprite("fox.png", anchor=(0.5, 0.65), grid=(10, 1)),
        Animation(clips=CLIPS),
    ]


def beetle(obj: MapObject) -> list[object]:
    walker = Character(speed=obj.properties.get("speed", 28), move=-1)
    return [walker, Velocity(), Collider.box(12, 16, layer="beetle")]


def lift(obj: MapObject) -> list[object]:
    """It travels by the properties `dx` and `dy`, and back."""
    end = {"x": obj.x + obj.properties["dx"], "y": obj.y + obj.properties["dy"]}
    return [
        Solid.box(obj.width, obj.height, one_way=True),
        Tween(Transform, end, obj.properties["seconds"], Ease.IN_OUT_SINE, yoyo=True, repeat=True),
    ]


def trigger(layer: str, width: float, height: float) -> Collider:
    return Collider.box(width, height, layer=layer, sensor=True)


# By the class that an object or its tile has in Tiled. A tile object brings its own sprite.
PREFABS = Prefabs(
    hero=lambda obj: hero(obj.x, obj.y),
    beetle=beetle,
    lift=lift,
    coin=lambda obj: [trigger("coin", 12, 12)],
    spikes=lambda obj: [trigger("hazard", 10, 2)],
    hazard=lambda obj: [trigger("hazard", obj.width, obj.height)],
    checkpoint=lambda obj: [trigger("checkpoint", 16, 128), Sprite("posts.png", grid=(6, 1))],
    goal=lambda obj: [trigger("goal", 8, 128)],
)


def patrol(beetles: Query[Character, Transform, Sprite, Without[Hero]], world: World) -> None:
    """Turn round at a wall or at the edge of a drop."""
    for walker, at, sprite in beetles:
        ahead = at.x + 8 * walker.move
        floor = raycast(world, (ahead, at.y - 8), (ahead, at.y + 24))
        if walker.on_ground and (walker.on_wall or floor is None):
            walker.move = -walker.move
        sprite.flip_x = walker.move < 0


def animate_hero(heroes: Query[Character, Velocity, Sprite, Animation, Hero]) -> None:
    for walker, velocity, sprite, animation, _ in heroes:
        if walker.on_ground:
            animation.play("run" if walker.move else "idle")
        else:
            animation.play("jump" if velocity.y < 0 else "fall")
        if walker.move:
            sprite.flip_x = walker.move < 0


def sound_jumps(jumps: Events[Jumped], world: World) -> None:
    for _ in jumps:
        world.send(PlaySound("jump.wav"))


def effect(world: World, at: Transform, sound: str, *colors: str) -> None:
    """A sound and a puff of sparks."""
    world.send(PlaySound(sound))
    world.send(Burst(at.x, at.y, 12, list(colors), speed=90, seconds=0.45, radius=2, layer=2))
