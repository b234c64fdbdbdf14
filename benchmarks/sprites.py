"""Drawing, beside what pygame's own calls take. Our side is a tick and an interpolated frame."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

from benchmarks.harness import Row, Times, at_most, faster, in_turn, scaling
from engine import App, Assets, Canvas, Events, Rng, Stage, Window
from plugins import particles, render
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.render import Camera, Line, Sprite

# isort: split
import pygame  # after the engine, which keeps its greeting out of the table
from pygame import Surface

SIZE = WIDTH, HEIGHT = 1280, 720
DT = 1 / 60
Frame = Callable[[], object]


@dataclass(slots=True)
class Spinner:
    image: Surface
    x: float
    y: float
    angle: float
    spin: float


def spinners(count: int, images: int = 1, span: float = 1) -> list[Spinner]:
    """Missiles of 32x10 pixels in different colours, over `span` screens each way."""
    missile = pygame.image.load(Assets().find("missile.png")).convert_alpha()
    art = [missile.copy() for _ in range(images)]
    for number, image in enumerate(art):
        image.fill((255 - number % 100, 255 - number // 100, 255), None, pygame.BLEND_RGB_MULT)
    within = Random(0).uniform
    return [
        Spinner(
            art[n % images],
            within(0, WIDTH * span),
            within(0, HEIGHT * span),
            within(0, 360),
            within(60, 360),
        )
        for n in range(count)
    ]


def frames_of(app: App) -> Frame:
    """What the window's loop does in a frame, short of showing it."""
    app.insert(Window(*SIZE))
    app.world.resource(Canvas).live = True
    screen = Surface(SIZE).convert()

    def frame() -> None:
        app.step()
        app.draw(screen, 0.5)

    return frame


def our_sprites(scene: list[Spinner]) -> Frame:
    app = App()
    app.use(render)
    for each in scene:
        place = Transform(each.x, each.y, each.angle)
        app.world.spawn(Sprite(each.image), place, Velocity(spin=each.spin))
    return frames_of(app)


def pygame_sprites(scene: list[Spinner]) -> Frame:
    screen, rotate = Surface(SIZE).convert(), pygame.transform.rotate

    def frame() -> None:
        screen.fill("black")
        for each in scene:
            each.angle += each.spin * DT
            if -32 < each.x < WIDTH + 32 and -32 < each.y < HEIGHT + 32:
                turned = rotate(each.image, -each.angle)
                screen.blit(turned, turned.get_rect(center=(each.x, each.y)))

    return frame


def lattice(count: int, cell: float) -> list[tuple[float, float, float, float]]:
    """Walls as in a maze of about 16 by 9."""
    columns, choose = round((count * 16 / 9) ** 0.5), Random(0).choice
    corners = ((n % columns * cell, n // columns * cell) for n in range(count))
    return [(x, y, *choose([(x + cell, y), (x, y + cell)])) for x, y in corners]


def our_lines(cell: float, *, scroll: bool = False, edit: bool = False) -> Frame:
    app, reach = App(), cycle(range(100, 600))
    app.use(render)
    for ends in lattice(100_000, cell):
        app.world.spawn(Line(*ends))
    app.world.spawn(edited := Line(50, 50, 100, 200, "red"))

    def change(camera: Camera) -> None:
        camera.x += 3 * scroll
        if edit:
            edited.x2 = next(reach)

    app.add(Stage.UPDATE, change)
    return frames_of(app)


def pygame_lines(cell: float) -> Frame:
    screen, walls = Surface(SIZE).convert(), lattice(100_000, cell)

    def frame() -> None:
        screen.fill("black")
        for x1, y1, x2, y2 in walls:
            if x1 < WIDTH and y1 < HEIGHT:
                pygame.draw.aaline(screen, (255, 255, 255), (x1, y1), (x2, y2))

    return frame


def our_particles() -> Frame:
    """About 10,000 at a time, once a second has gone by."""

    def burst(bursts: Events[Burst], rng: Rng) -> None:
        for _ in range(5):
            x, y = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
            bursts.send(Burst(x, y, 45, ["gold", "orange", "red"], seconds=1))

    app = App()
    app.use(particles)
    app.add(Stage.UPDATE, burst)
    app.step(60)
    return frames_of(app)


def zooming(zooms: list[float]) -> tuple[Frame, Frame]:
    """A new zoom in each frame over a large image, and `smoothscale` of just what shows of it."""
    image = pygame.transform.smoothscale(pygame.image.load(Assets().find("ship.png")), (3072, 2304))
    image = image.convert()
    app, ours, theirs = App(), cycle(zooms), cycle(zooms)
    app.use(render)
    app.insert(camera := Camera(0, 0))
    app.world.spawn(Sprite(image), Transform())
    draw = frames_of(app)

    def frame() -> None:
        camera.zoom = next(ours)
        draw()

    def scale() -> None:
        zoom = next(theirs)
        part = pygame.Rect(0, 0, WIDTH / zoom, HEIGHT / zoom).move_to(center=(1536, 1152))
        pygame.transform.smoothscale(image.subsurface(part), SIZE)

    return frame, scale


def settled(frame: Frame) -> tuple[Frame, Times]:
    """The frame after a second of play, and the times of that second, in which caches fill."""
    [first] = in_turn(frame, rounds=1, calls=60)
    return frame, first


def measure() -> Iterator[Row]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.set_mode(SIZE)
    for work, scene, target in (
        ("Draw 10,000 spinning 32x10 sprites at 1280x720", spinners(10_000), 5),
        ("Draw 1,000 spinning sprites", spinners(1_000), None),
        (
            "Draw 10,000 spinning sprites of a thousand different images",
            spinners(10_000, images=1000),
            None,
        ),
        (
            "Draw 10,000 spinning sprites in a world a million pixels wide",
            spinners(10_000, span=1e6 / WIDTH),
            None,
        ),
    ):
        frame, first = settled(our_sprites(scene))
        ours, theirs = in_turn(frame, pygame_sprites(scene))
        row = faster(work, ours, theirs, target)
        yield replace(row, detail=f"{row.detail}; frames 2 to 61 {first}")
    yield scaling("Draw 10,000 spinning sprites", lambda n: our_sprites(spinners(n)), 10_000)
    for work, cell, change in (
        ("Draw 100,000 still lines, all in view", 3, {}),
        ("Draw 100,000 lines, with one edited every tick", 3, {"edit": True}),
        ("Scroll over 100,000 lines, 1,000 in view", 30, {"scroll": True}),
    ):
        ours, theirs = in_turn(our_lines(cell, **change), pygame_lines(cell), rounds=4, calls=5)
        yield faster(work, ours, theirs)
    for low, high in ((0.5, 1), (1, 2)):
        ours, theirs = in_turn(*zooming([low + (high - low) * n / 102 for n in range(1, 102)]))
        yield at_most(f"Zoom from {low} to {high} over a 3072x2304 image", ours, theirs, 1.5)
    [ours] = in_turn(our_particles())
    yield Row("A frame of 10,000 particles", str(ours))
