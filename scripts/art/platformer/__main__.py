"""Write the platformer's images and sounds: `uv run -m scripts.art.platformer`."""

from scripts import ROOT
from scripts.art.platformer import ASSETS, scenery, sprites
from scripts.art.platformer.sounds import sounds
from scripts.art.synth import write_sounds

(ASSETS / "images").mkdir(parents=True, exist_ok=True)
for name, image in (sprites.images() | scenery.images()).items():
    image.save(ASSETS / "images" / f"{name}.png", optimize=True)
scenery.cave().save(ROOT / "examples/assets/cave.png", optimize=True)
write_sounds(sounds(), ASSETS / "sounds")
