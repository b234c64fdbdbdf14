"""What makes the top-down game's art and sounds. Its arena and tileset are edited in Tiled."""

from scripts import ROOT

ASSETS = ROOT / "games/topdown/assets"
