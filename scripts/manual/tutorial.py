"""Doing what the tutorial says, for its test and its picture."""

import re
from pathlib import Path

from engine.cli.new import new
from scripts import ROOT

TUTORIAL = ROOT / "docs/tutorial.md"


def follow_tutorial(folder: Path) -> Path:
    """Make the tutorial's game in `folder`. Each block of code names the file that it goes in."""
    new([str(folder / "rocks")])
    text, game = TUTORIAL.read_text("utf-8"), folder / "rocks/__init__.py"
    for old, new_line in re.findall(r"```diff\n-(.*)\n\+(.*)\n```", text):
        source = game.read_text("utf-8")
        if old not in source:
            raise ValueError(f"the tutorial edits a line that the template lacks: {old}")
        game.write_text(source.replace(old, new_line), "utf-8")
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", text):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{code}")
    return folder / "rocks"
