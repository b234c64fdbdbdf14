import re

import pygame

from engine import Assets
from plugins.movement import Transform
from plugins.render import Sprite
from tests.plugins.render.pixels import box, shot


def test_the_bundled_images_are_those_listed_at_the_sizes_listed():
    [folder] = Assets().folders
    rows = re.findall(
        r"`(\w+\.png)` \| (\d+)x(\d+)( a frame)?", (folder / "README.md").read_text("utf-8")
    )
    listed = {name: (int(w) * (8 if sheet else 1), int(h)) for name, w, h, sheet in rows}
    assert listed == {file.name: pygame.image.load(file).size for file in folder.glob("images/*")}


def test_the_missiles_red_tip_is_at_the_middle_of_its_right_edge(app, world):
    world.spawn(Sprite("missile.png", anchor=(1, 0.5)), Transform(100, 100))
    pixels = shot(app)
    red, green, _ = pixels[97, 100]
    assert box(pixels)[2] == 100
    assert red > 2 * green
