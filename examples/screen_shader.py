"""A fragment shader over the whole frame: `engine run screen_shader.py --renderer gpu`."""

from engine import App, Input, Stage, Window, World
from plugins import render
from plugins.movement import Transform, Velocity
from plugins.render import ScreenShader, Sprite, Text


def setup(world: World) -> None:
    for n in range(35):
        at = Transform(100 + n % 7 * 100, 140 + n // 7 * 100, angle=10 * n)
        world.spawn(Sprite("ship.png", scale=1.5), at, Velocity(spin=30))
    world.spawn(Text("On the GPU, ripples spread from the mouse", at=(400, 30), anchor=(0.5, 0)))


def aim_ripples(shader: ScreenShader, keys: Input, window: Window) -> None:
    shader.uniforms["center"] = keys.mouse[0] / window.width, keys.mouse[1] / window.height


def plugin(app: App) -> None:
    app.use(render)
    app.insert(Window(title="Screen shader", background=(20, 50, 80)), ScreenShader("ripple.frag"))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, aim_ripples)
