"""What makes the platformer's art, font and sounds. Its levels and tilesets are edited in Tiled."""

from scripts import ROOT

ASSETS = ROOT / "games/platformer/assets"
