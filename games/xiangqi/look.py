"""The display settings, which are saved between runs."""

from dataclasses import dataclass
from typing import Literal

from engine import AutoResource

SURFACES = ("wood", "stone", "paper")


@dataclass
class Look(AutoResource):
    """`background` is one of `SURFACES`, or the path of the player's own image."""

    background: str = "wood"
    pieces: Literal["chinese", "latin"] = "chinese"
    notation: Literal["chinese", "wxf"] = "chinese"
    sound: bool = True
