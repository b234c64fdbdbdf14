"""What only the GPU back end has: an atlas, real pixels, read-back for pygame, and shaders."""

from pathlib import Path

import numpy as np
import pygame
import pytest

from engine import Assets, Canvas, EngineError, Stage, Window
from plugins import render
from plugins.movement import Transform
from plugins.render import Camera, Circle, Pen, Polygon, ScreenShader, Sprite, Text
from plugins.render.draw_list import Effect
from plugins.render.scene import Renderer
from tests.plugins.render import pixels
from tests.plugins.render.pixels import BLUE, GREEN, RED, WHITE, block, color_at, shot, stripes

pytest.importorskip("moderngl")

from plugins.render.gpu.atlas import Atlas
from plugins.render.gpu.effects import describe_errors

INVERT = """
// Inverts the upper half — and no more.
uniform sampler2D frame;
uniform float amount, unused;
in vec2 uv;
out vec4 color;
void main() {
    color = texture(frame, uv);
    if (uv.y < 0.5) color.rgb = mix(color.rgb, 1.0 - color.rgb, amount);
}
"""


@pytest.fixture(autouse=True)
def on_the_gpu(monkeypatch):
    pixels.require_gpu()
    monkeypatch.setattr(pixels, "RENDERER", "gpu")


def on_cpu(app):
    return pygame.surfarray.array3d(app.screenshot()).astype(int)


def small_atlas(app, **limits):
    shot(app)
    gpu = app.world.resource(Renderer).gpu
    gpu.quads.atlas = Atlas(gpu.context, **limits)
    return gpu.quads.atlas


def noise(rng, size):
    return pygame.surfarray.make_surface(rng.integers(0, 256, (*size, 3)))


def test_a_full_atlas_grows_overflows_and_shrinks_and_shows_the_right_images(app, world):
    atlas, rng = small_atlas(app, smallest=32, largest=128), np.random.default_rng(0)
    world.spawn(Text("Hi", size=8, layer=1), Transform(100, 100))
    sides = []
    for count in (3, 10, 120, 5, 5, *[2] * 40):
        images = [noise(rng, rng.integers(14, 36, 2)) for _ in range(count)]
        entities = [
            world.spawn(Sprite(each), Transform(*rng.integers(0, 200, 2))) for each in images
        ]
        assert abs(shot(app) - on_cpu(app)).max() <= 1
        sides.append(atlas.texture.width)
        for entity in entities:
            world.despawn(entity)
    assert max(sides) == 128
    assert min(sides[3:]) < 128
    assert atlas.generation > 2


def test_an_image_larger_than_the_atlas_or_than_any_texture_is_drawn_among_the_rest(app, world):
    shot(app)
    longest = world.resource(Renderer).gpu.quads.atlas.max_side
    strip = block((longest + 1000, 10), GREEN)
    strip.fill(WHITE, (longest + 900, 0, 100, 10))
    world.spawn(Sprite(block((50, 50), WHITE)), Transform(100, 100))
    world.spawn(Sprite(stripes(RED, BLUE, side=1100)), Transform(100, 100))
    world.spawn(Sprite(strip, (1, 0)), Transform(200, 0))
    world.spawn(Circle(5, GREEN), Transform(150, 150))
    points = [(99, 100), (100, 100), (95, 5), (105, 5), (150, 150)]
    assert [color_at(app, *point) for point in points] == [RED, BLUE, GREEN, WHITE, GREEN]


def test_a_shrunk_image_is_averaged(app, world):
    lines = block((400, 400), "black")
    for x in range(0, 400, 2):
        lines.fill(WHITE, (x, 0, 1, 400))
    world.spawn(Sprite(lines), Transform())
    world.insert(camera := Camera(0, 0))
    for camera.zoom in (0.33, 0.2, 0.11):
        assert abs(shot(app)[85:115, 100] - 128).max() < 50


def test_polygons_of_several_batches_keep_their_own_corners(app, world):
    for n in range(3, 40):
        world.spawn(Polygon.regular(n * 3, 12), Transform(n % 7 * 28 + 15, n // 7 * 28 + 15))
    for reach in (20, 40):
        triangle = [(10, 199), (10 + reach, 199), (10, 170)]
        world.resource(Pen).polygon(triangle, RED)
        found = shot(app)
        world.resource(Pen).polygon(triangle, RED)
        assert abs(found - on_cpu(app)).max() < 10


def test_pygame_code_sees_and_changes_the_frame_as_it_does_on_the_cpu(app, world):
    def under(canvas: Canvas, pen: Pen) -> None:
        canvas.surface.fill((0, 90, 0), (0, 0, 100, 200))
        pen.paint(lambda screen: screen.fill((128, 255, 64), None, pygame.BLEND_RGB_MULT), layer=1)
        pen.paint(lambda screen: pygame.draw.line(screen, (9, 9, 200, 0), (0, 0), (199, 199), 5))

    def over(canvas: Canvas) -> None:
        canvas.surface.blit(pygame.transform.flip(canvas.surface, False, True), (150, 0))

    world.insert(Window(200, 200, background=(10, 20, 30)))
    world.spawn(Sprite("ship.png"), Transform(30, 50))
    world.spawn(Sprite("ship.png", layer=2), Transform(100, 100))
    app.add(Stage.DRAW, under)
    app.add(Stage.DRAW, over, place="last", after=render.draw)
    assert abs(shot(app) - on_cpu(app)).max() <= 2


def real_pixels(app, scale):
    frame = app.world.resource(Canvas).offscreen("gpu")
    frame.fixed_resolution = 200 * scale, 200 * scale
    app.draw(frame)
    data = np.frombuffer(frame.bind().read(), np.uint8)
    return data.reshape(200 * scale, 200 * scale, 3).transpose(1, 0, 2).astype(int)


def test_a_scaled_window_is_as_sharp_as_a_larger_game_also_beside_pygames_drawing(app, world):
    world.spawn(Circle(30), Transform(60, 60))
    world.spawn(Text("Sharp"), Transform(100, 150))
    world.resource(Pen).paint(lambda screen: screen.fill(RED, (150, 0, 50, 50)), layer=1)
    scaled = real_pixels(app, 3)
    assert tuple(scaled[500, 100]) == RED
    world.insert(Window(600, 600))
    world.insert(Camera(100, 100, zoom=3))
    assert abs(scaled - on_cpu(app))[:440].max() <= 2


def test_each_screenshot_is_the_callers_to_keep(app, world):
    first = app.screenshot("gpu")
    world.insert(Window(200, 200, background="red"))
    assert (app.screenshot("gpu").get_at((0, 0))[:3], first.get_at((0, 0))[:3]) == (RED, (0, 0, 0))


def test_an_unknown_renderer_is_refused(app):
    with pytest.raises(EngineError, match="give 'cpu' or 'gpu'"):
        app.screenshot("vulkan")


@pytest.mark.parametrize(
    "data",
    [
        INVERT.encode(),
        ("\n\n#version 330 core" + INVERT).replace("\n", "\r\n").encode("utf-8-sig"),
        INVERT.encode("utf-16"),
        INVERT.encode("cp1252"),
    ],
    ids=["plain", "windows", "utf-16", "cp1252"],
)
def test_a_shader_works_on_the_whole_frame_however_it_was_saved(app, world, assets, data):
    (assets / "invert.frag").write_bytes(data)
    world.spawn(Circle(300, RED, hud=True), Transform())
    world.insert(shader := ScreenShader("invert.frag", {"amount": 1, "unused": 2}))
    assert (color_at(app, 5, 5), color_at(app, 5, 195)) == ((0, 255, 255), RED)
    assert tuple(on_cpu(app)[5, 5]) == RED
    shader.file = None
    assert color_at(app, 5, 5) == RED


def test_a_shader_gets_the_time_and_resolution_and_is_read_again_when_assets_change(
    app, world, assets
):
    world.insert(ScreenShader("fill.frag"))
    for channels, expected in (
        ("time, 0, 0", (51, 0, 0)),
        ("0, resolution / 255.0", (0, 200, 200)),
    ):
        (assets / "fill.frag").write_text(
            "uniform float time; uniform vec2 resolution; out vec4 c;\n"
            f"void main() {{ c = vec4({channels}, 1); }}"
        )
        world.resource(Assets).version += 1
        app.step(12)
        assert color_at(app, 0, 0) == expected


@pytest.mark.parametrize(("head", "line"), [("", 8), ("\n#version 330 core\n", 10)])
def test_a_compile_error_names_the_file_and_line(app, world, assets, head, line):
    (assets / "bad.frag").write_text(
        head + INVERT.replace("texture(frame", "texture(fram"), "utf-8"
    )
    world.insert(ScreenShader("bad.frag"))
    with pytest.raises(EngineError, match=rf"bad\.frag:{line}: .*fram.*\n +color = texture\(fram,"):
        shot(app)


@pytest.mark.parametrize(
    "log", ["0:3(5): error: oops", "0(3) : error C1008: oops", "ERROR: 0:3: 'x' : oops"]
)
def test_the_logs_of_other_drivers_are_understood(log):
    effect = Effect(Path("a.frag"), "one\ntwo\nthree", {}, 0)
    head, source = describe_errors(f"GLSL Compiler failed\n\n{log}\n", effect).split("\n")
    assert (head[:10], head[-4:], source.strip()) == ("a.frag:2: ", "oops", "two")


@pytest.mark.parametrize(
    ("uniforms", "message"),
    [({"amont": 1}, "did you mean 'amount'"), ({"amount": (1, 2)}, r"cannot be \(1, 2\)")],
)
def test_a_wrong_uniform_is_explained(app, world, assets, uniforms, message):
    (assets / "invert.frag").write_text(INVERT, "utf-8")
    world.insert(ScreenShader("invert.frag", uniforms))
    with pytest.raises(EngineError, match=message):
        shot(app)


def test_a_missing_shader_is_reported_without_any_drawing(app, world):
    world.insert(ScreenShader("nowhere.frag"))
    with pytest.raises(EngineError, match=r"nowhere\.frag"):
        app.step()
