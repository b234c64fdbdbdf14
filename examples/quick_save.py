"""Saving anywhere: F5 saves the whole game, and F9 goes back to it."""

from engine import App, Events, Input, Query, Rng, Stage, World
from plugins import collision, render, saves
from plugins.collision import Collider, Response, Wall
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Text
from plugins.saves import GameLoaded, GameSaved, LoadGame, SaveGame, SaveProblem


def set_up(world: World, rng: Rng) -> None:
    for ends in ((0, 0, 800, 0), (800, 0, 800, 600), (800, 600, 0, 600), (0, 600, 0, 0)):
        world.spawn(Wall(*ends))
    for color in ("tomato", "gold", "skyblue") * 6:
        velocity = Velocity.along(rng.uniform(0, 360), rng.uniform(80, 240))
        world.spawn(Transform(400, 300), velocity, Collider(12, Response.BOUNCE), Circle(12, color))
    world.spawn(Text("F5 saves, F9 loads", at=(16, 16)))


def read_keys(keys: Input, world: World) -> None:
    if keys.pressed("f5"):
        world.send(SaveGame())
    if keys.pressed("f9"):
        world.send(LoadGame())


def show_result(
    saved: Events[GameSaved],
    loaded: Events[GameLoaded],
    problems: Events[SaveProblem],
    texts: Query[Text],
) -> None:
    if saved or loaded:
        texts.single().text = "Saved. F9 loads" if saved else "Loaded. F5 saves"
    for problem in problems:
        texts.single().text = problem.message


def plugin(app: App) -> None:
    app.use(collision, render, saves)
    app.add(Stage.START, set_up)
    app.add(Stage.INPUT, read_keys, show_result)
