"""Planets are children of a sun, and moons of planets. Each follows its parent and goes with it."""

from engine import App, Entity, Input, Query, Stage, Time, Window, World
from plugins import hierarchy, render
from plugins.hierarchy import Child, children
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Text

PLANETS = {"Ember": (110, "tomato"), "Moss": (-180, "seagreen"), "Frost": (250, "skyblue")}


def create(world: World) -> None:
    sun = world.spawn(Transform(400, 300), Velocity(spin=20), Circle(40, "gold"))
    for name, (distance, color) in PLANETS.items():
        planet = world.spawn(Child(sun, x=distance), Circle(14, color))
        world.spawn(Child(planet, x=28), Circle(4, "gray80"))
        world.spawn(Child(planet, y=-46, turns=False), Text(name, size=16))
    world.spawn(Text("Space removes a planet, with its moon and name.", at=(16, 12), size=18))


def spin(bodies: Query[Child, Circle], time: Time) -> None:
    for child, _ in bodies:
        child.angle += 120 * time.dt


def remove_a_planet(suns: Query[Entity, Velocity], keys: Input, world: World) -> None:
    sun, _ = suns.single()
    if keys.pressed("space") and (planets := children(world, sun)):
        world.despawn(planets[-1])


def plugin(app: App) -> None:
    app.use(hierarchy, render)
    app.insert(Window(title="Orbits", background=(16, 20, 32)))
    app.add(Stage.START, create)
    app.add(Stage.UPDATE, spin, remove_a_planet)
