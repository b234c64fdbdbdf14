"""Tools for contributors. Run one from the checkout, as `uv run -m scripts.NAME`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
