"""What makes the platformer's art, font and sounds. Its levels and tilesets are edited in Tiled."""

from pathlib import Path

ASSETS = Path(__file__).resolve().parents[2] / "games" / "platformer" / "assets"
