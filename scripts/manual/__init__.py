"""What makes the manual's site and pictures."""

from scripts import ROOT

IMAGES = ROOT / "docs/images"
