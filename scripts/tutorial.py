"""Doing what the tutorial says, for its test and its picture."""

import re
from pathlib import Path

from engine.cli.new import new

TUTORIAL = Path(__file__).parents[1] / "docs/tutorial.md"


def follow_tutorial(folder: Path) -> Path:
    """Make the tutorial's game in `folder`. Each block of code names the file that it goes in."""
    new([str(folder / "rocks")])
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", TUTORIAL.read_text("utf-8")):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{code}")
    return folder / "rocks"
