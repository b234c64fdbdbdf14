"""Starting and leaving levels, and what happens when the hero touches something."""

from dataclasses import dataclass

from engine import Entity, Events, Time, World
from plugins.audio import PlayMusic
from plugins.character import Character
from plugins.collision import Collider, Touch
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Flash, Sprite
from plugins.tiles import TileMap, Tiles
from plugins.timers import During, Timer

from .actors import Hero, effect, hero
from .state import LEVELS, Phase, Record, Run

IN_LEVEL = Phase.PLAYING, Phase.CLEARED


@dataclass(frozen=True)
class Respawn:
    checkpoint: tuple[float, float]


def start_level(world: World, run: Run, tiles: Tiles) -> None:
    level = TileMap(LEVELS[run.level - 1], solid=("Ground", "Borders"), one_way="Ledges")
    world.spawn(level, During(*IN_LEVEL))
    world.insert(Camera(follow=Hero, dead_zone=(16, 40), lag=0.12, bounds=tiles.bounds))
    world.send(PlayMusic("music.wav", 0.6))


def next_level(world: World, run: Run) -> None:
    run.cleared += 1
    if run.level < len(LEVELS):
        run.level += 1
        world.insert(Phase.PLAYING)
    else:
        world.insert(Phase.WON)


def count_time(run: Run, time: Time) -> None:
    run.seconds += time.dt


def keep_record(run: Run, record: Record) -> None:
    """Only a run through every level counts."""
    if run.cleared == len(LEVELS):
        record.best_seconds = min(run.seconds, record.best_seconds or run.seconds)


def handle_touches(touches: Events[Touch], world: World, run: Run) -> None:
    """Only the hero's collider asks for touches, so `touch.entity` is always the hero."""
    for touch in touches:
        if not (world.alive(touch.entity) and world.alive(touch.other)):
            continue
        at = world.get(touch.other, Transform)
        match world.get(touch.other, Collider).layer:
            case "coin":
                run.coins += 1
                effect(world, at, "coin.wav", "gold", "white")
                world.despawn(touch.other)
            case "beetle" if is_above(world, touch.entity, at):
                world.get(touch.entity, Velocity).y = -270
                effect(world, at, "stomp.wav", "mediumorchid", "plum")
                world.despawn(touch.other)
            case "beetle" | "hazard":
                hurt(world, touch.entity)
            case "checkpoint":
                world.get(touch.entity, Hero).checkpoint = at.x, at.y
                world.get(touch.other, Sprite).frame = 1
                world.remove(touch.other, Collider)
                effect(world, at, "checkpoint.wav", "gold", "orange")
            case "goal":
                effect(world, at, "win.wav", "red", "white", "gold")
                world.insert(Phase.CLEARED)


def is_above(world: World, entity: Entity, at: Transform) -> bool:
    return not world.get(entity, Character).on_ground and world.get(entity, Transform).y < at.y


def hurt(world: World, entity: Entity) -> None:
    effect(world, world.get(entity, Transform), "hurt.wav", "darkorange", "white")
    world.resource(Camera).shake(4)
    world.spawn(Timer(0.7, Respawn(world.get(entity, Hero).checkpoint)), During(*IN_LEVEL))
    world.despawn(entity)


def respawn(requests: Events[Respawn], world: World) -> None:
    for request in requests:
        world.spawn(*hero(*request.checkpoint), Flash(0.5), During(*IN_LEVEL))
