"""Write the top-down game's images and sounds: `uv run -m scripts.art.topdown`."""

from scripts.art.synth import write_sounds
from scripts.art.topdown import ASSETS
from scripts.art.topdown.images import write_images
from scripts.art.topdown.sounds import sounds

write_images()
write_sounds(sounds(), ASSETS)
