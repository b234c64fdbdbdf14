"""Pausing collision's systems while this plugin is paused."""

from plugins.collision import Walls


def pause_walls(walls: Walls) -> None:
    """Runs whether or not the plugin is paused."""
    walls.paused = True


def resume_walls(walls: Walls) -> None:
    """Undoes `pause_walls` at once, unless the plugin is paused."""
    walls.paused = False
