"""Other people's maps, beside the pictures that Tiled made of them."""

import numpy as np
import pytest
from PIL import Image

from plugins.tiles import read_map
from tests.plugins.tiles.maps import BACKGROUND, pixels, show

MAPS = [
    "arcade/tiled_maps/test_map_2.json",
    "bevy/maps/orthogonal/multiple_tilesets.tmx",
    "phaser/post-2/assets/tilemaps/platformer.json",
    "phaser/post-4/assets/tilemaps/simple-map-collision-mapped.tmx",
    "pirate/data/levels/3.tmx",
    "pytiled/layer_tests/all_layer_types/map.json",
    "pytiled/map_tests/template/map.json",
    "rs-tiled/tiled_base64_gzip.tmx",
    "rs-tiled/tiled_base64_zlib_infinite.tmx",
    "rs-tiled/tiled_base64_zstandard.tmx",
    "rs-tiled/tiled_object_template.tmx",
    "sti/stag.tmx",
    "tiled/hexagonal-mini.tmx",
    "tiled/isometric_grass_and_water.tmx",
    "tiled/perspective_walls.tmx",
    "tiled/sewer_automap/sewers.tmx",
    "tiled/sticker-knight/map/sandbox.tmx",
    "tiled/test_hexagonal_tile_60x60x30.tmx",
]
RESAMPLED = {"sandbox.tmx": 0.0005, "test_hexagonal_tile_60x60x30.tmx": 0.005}
"""The share of pixels that may differ at edges, where tiles are turned by odd angles."""


@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_drawn_as_tiled_drew_it(app, shared, name):
    path = shared / "maps" / name
    picture = Image.open(f"{path}.png").convert("RGBA")
    quarter = "isometric_grass" in name
    assert read_map(path).size == tuple(side * (1 + quarter) for side in picture.size)

    size = min(picture.width, 2600), min(picture.height, 1000)
    backed = Image.new("RGBA", size, BACKGROUND)
    backed.alpha_composite(picture.crop((0, 0, *size)))
    show(app, path, size)
    wrong = abs(pixels(app) - np.array(backed)[..., :3]).max(axis=2) > 4
    if "all_layer_types" in name:  # Tiled's picture does not repeat its two images of 32 pixels
        wrong[:32, 32:] = wrong[36:, 1:33] = wrong[:4, 1:33] = False
    assert wrong.mean() <= RESAMPLED.get(path.name, 0)


def test_nested_properties(shared):
    (thing,) = read_map(shared / "maps/rs-tiled/tiled_class_property.tmx").objects
    assert thing.properties["class property"] == {"test_property_1": 3}


def test_an_object_cut_from_a_larger_image_is_animated(app, shared):
    show(app, shared / "maps/tiled/forest/forest.tmx")
    first = pixels(app)
    app.step(10)
    changed = np.argwhere((pixels(app) != first).any(axis=2))
    assert 0 < np.ptp(changed, axis=0).max() < 25
