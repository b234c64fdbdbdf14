"""The walls to hide behind."""

from engine import World
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import Circle, Line

from ..pieces import Pointer

THICKNESS = 10
# Short, straight and well apart: the player slides round them, and no spot is safe from all sides.
WALLS = [
    (150, 230, 240, 140),
    (560, 140, 650, 230),
    (650, 470, 560, 560),
    (240, 560, 150, 470),
    (360, 230, 440, 230),
    (360, 470, 440, 470),
]


def build_arena(world: World) -> None:
    """Spawn the walls, and a ring that shows where the mouse is."""
    for ends in WALLS:
        world.spawn(Wall(*ends, width=THICKNESS), Line(*ends, "#7d8db0", width=THICKNESS))
    world.spawn(Pointer(), Transform(), Circle(5, "#aab4c8", outline=1.5, layer=1))
