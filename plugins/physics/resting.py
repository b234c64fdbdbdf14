"""Having collision's systems rest while this plugin is paused."""

from plugins.collision import Walls


def rest_walls(walls: Walls) -> None:
    """Runs in every tick."""
    walls.paused = True


def wake_walls(walls: Walls) -> None:
    """Undoes that at once, unless the plugin is paused."""
    walls.paused = False
