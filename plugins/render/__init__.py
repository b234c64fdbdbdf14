"""Sprites, shapes and text, in layers, seen through a camera."""

from engine import App, Enter, Stage
from plugins import movement
from plugins.render.animation import Animation, AnimationEnded, Flash, animate, fade_flashes
from plugins.render.camera import (
    Camera,
    move_camera,
    place_new_cameras,
    remember_camera,
    shake_camera,
    shake_player_cameras,
)
from plugins.render.clips import Clip
from plugins.render.colors import Color, rgba
from plugins.render.components import Circle, Line, Polygon, Rectangle, Sprite, Text, YSort
from plugins.render.lights import Ambient, Light
from plugins.render.pen import Pen
from plugins.render.scene import check_assets, draw
from plugins.render.shader import ScreenShader
from plugins.render.sprites.images import ImageSource, read_image
from plugins.render.text.fonts import Fonts
from plugins.render.view import View

__all__ = [
    "Ambient",
    "Animation",
    "AnimationEnded",
    "Camera",
    "Circle",
    "Clip",
    "Color",
    "Flash",
    "Fonts",
    "ImageSource",
    "Light",
    "Line",
    "Pen",
    "Polygon",
    "Rectangle",
    "ScreenShader",
    "Sprite",
    "Text",
    "View",
    "YSort",
    "animate",
    "check_assets",
    "draw",
    "move_camera",
    "plugin",
    "read_image",
    "rgba",
    "shake_camera",
]


def plugin(app: App) -> None:
    """Draw every frame. Pausing this plugin stops animations and the camera's following."""
    app.use(movement, drawing)
    app.add(Stage.UPDATE, animate, fade_flashes)
    app.add(Stage.REACT, move_camera, place="last")


def drawing(app: App) -> None:
    """What goes on in a pause. It is a separate plugin, so that `when=` does not reach it."""
    app.add(Stage.START, check_assets, move_camera, place="last")
    app.add(Enter(), place_new_cameras, place="last")
    app.add(Stage.INPUT, remember_camera, place="first", always=True)
    shaking = shake_camera, shake_player_cameras
    app.add(Stage.REACT, *shaking, check_assets, place="last", always=True)
    app.add(Stage.DRAW, draw, place="last")
