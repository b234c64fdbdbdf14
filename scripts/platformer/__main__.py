"""Write the platformer's images and sounds: `python -m scripts.platformer`."""

from scripts.make_sounds import write_sounds
from scripts.platformer import ASSETS, scenery, sprites
from scripts.platformer.sounds import sounds

(ASSETS / "images").mkdir(parents=True, exist_ok=True)
for name, image in (sprites.images() | scenery.images()).items():
    image.save(ASSETS / "images" / f"{name}.png", optimize=True)
scenery.cave().save(ASSETS.parents[2] / "examples" / "assets" / "cave.png", optimize=True)
write_sounds(sounds(), ASSETS / "sounds")
