"""Hold the arena against drones that home in on you. Your shots bounce off the walls."""

from dataclasses import dataclass
from enum import Enum, auto
from math import dist

from engine import App, Enter, Entity, Events, Exit, Query, Quit, Rng, Stage, Window, World
from plugins import audio, collision, homing, input, movement, particles, render, saves, timers, ui
from plugins.audio import PlayMusic, PlaySound
from plugins.collision import Collider, Response, Touch, Wall
from plugins.homing import Arrived, Homing
from plugins.input import Actions, KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Circle, Line, Sprite, Text, View
from plugins.timers import During, Lifetime, Timer
from plugins.ui import Button, Label, Menu, Title


class Phase(Enum):
    TITLE = auto()
    PLAYING = auto()
    PAUSED = auto()
    OVER = auto()


@dataclass
class Score:
    points: int = 0


@dataclass
class Record:
    best: int = 0


EDGES = [(16, 56, 784, 56), (784, 56, 784, 584), (784, 584, 16, 584), (16, 584, 16, 56)]
COVER = [(190, 170, 270, 240), (610, 170, 530, 240), (190, 470, 270, 400), (610, 470, 530, 400)]
GATES = [(x, y) for x in (46, 400, 754) for y in (86, 554)]
IN_ROUND = During(Phase.PLAYING, Phase.PAUSED)


def build_arena(world: World) -> None:
    for ends in EDGES + COVER:
        world.spawn(Wall(*ends, width=8), Line(*ends, "steelblue", width=8))
    for gate in GATES:
        world.spawn(Transform(*gate), Circle(20, "crimson", outline=3, opacity=0.4))
    world.spawn(Text(at=(16, 28), anchor=(0, 0.5)))
    world.send(PlayMusic("theme.wav", volume=0.5))


def start_round(world: World) -> None:
    world.insert(Score())
    body = Transform(400, 320), Velocity(), Collider(14), Sprite("ship.png", layer=1)
    world.spawn(*body, KeyMovement(260), Timer(1), IN_ROUND)


def shoot(ships: Query[Transform, KeyMovement], view: View, actions: Actions, world: World) -> None:
    for ship, _ in ships:
        ship.angle = ship.angle_to(*view.mouse)
        if actions.repeated("fire"):
            flight = Transform(ship.x, ship.y), Velocity.along(ship.angle, 620)
            body = Collider(4, Response.BOUNCE, touches="drone"), Circle(4, "gold")
            world.spawn(*flight, *body, Lifetime(0.9), IN_ROUND)
            world.send(PlaySound("shoot.wav", volume=0.4))


def launch_drones(
    ships: Query[Entity, Transform, Timer], world: World, score: Score, rng: Rng
) -> None:
    # The ship's timer calls a drone from a far gate. Each point brings them sooner and faster.
    for ship, at, timer in ships:
        if timer.done:
            gate = rng.choice([gate for gate in GATES if dist(gate, (at.x, at.y)) > 220])
            chase = Homing(ship, rng.uniform(90, 150) + score.points, turn_rate=300, hit_radius=24)
            body = Transform(*gate), Velocity(), Collider(14, layer="drone"), Sprite("enemy.png")
            world.spawn(*body, chase, IN_ROUND)
            world.add(ship, Timer(30 / (30 + score.points)))


def blow_up(world: World, entity: Entity, color: str, force: int) -> None:
    at = world.get(entity, Transform)
    world.send(particles.Burst(at.x, at.y, 8 * force, [color, "gold"], speed=140 + 20 * force))
    world.send(PlaySound("explosion.wav", volume=force / 16))
    world.resource(Camera).shake(force)
    world.despawn(entity)


def score_hits(hits: Events[Touch], world: World, score: Score, record: Record) -> None:
    for hit in hits:
        if world.alive(hit.entity) and world.alive(hit.other):
            world.despawn(hit.entity)
            blow_up(world, hit.other, "crimson", force=4)
            score.points += 1
            record.best = max(record.best, score.points)


def crash(arrivals: Events[Arrived], world: World) -> None:
    for ship in {arrival.target for arrival in arrivals}:  # once, however many drones arrive
        blow_up(world, ship, "skyblue", force=16)
        world.spawn(Timer(1, Phase.OVER), IN_ROUND)


def show_score(texts: Query[Text], score: Score, record: Record) -> None:
    texts.single().text = f"Score {score.points}     Best {record.best}"


def show_result(world: World, score: Score, record: Record) -> None:
    result = Title("Game over"), Label(f"You scored {score.points}. Your best is {record.best}.")
    world.spawn(
        Menu(*result, Button("Again", Phase.PLAYING), Button("Quit", Quit())), During(Phase.OVER)
    )


def plugin(app: App) -> None:
    app.use(render, audio, ui)
    app.use(input, movement, collision, homing, timers, particles, when=Phase.PLAYING)
    actions = Actions(fire=["mouse_left", "space"])
    actions.repeat_delay = actions.repeat_interval = 0.15
    app.insert(Window(title="Ricochet", background=(14, 18, 32)), Phase.TITLE, Score(), actions)
    saves.keep(app, Record)
    ui.add_menu(
        app,
        Phase.TITLE,
        Title("Ricochet"),
        Label("Fly with WASD or the arrows.\nAim and fire with the mouse."),
        Button("Play", Phase.PLAYING),
        Button("Quit", Quit()),
    )
    ui.add_menu(
        app,
        Phase.PLAYING,
        Button("Pause (Esc)", Phase.PAUSED, keys="escape"),
        x=732,
        y=26,
        width=140,
        scale=0.8,
        panel=False,
        modal=False,
    )
    ui.add_menu(
        app,
        Phase.PAUSED,
        Title("Paused"),
        Button("Resume", Phase.PLAYING, keys="escape"),
        Button("Quit", Quit()),
    )
    app.add(Stage.START, build_arena)
    app.add(Exit(Phase.TITLE), start_round)
    app.add(Exit(Phase.OVER), start_round)
    app.add(Stage.UPDATE, shoot, launch_drones, when=Phase.PLAYING)
    app.add(Stage.REACT, score_hits, crash, show_score)
    app.add(Enter(Phase.OVER), show_result)
