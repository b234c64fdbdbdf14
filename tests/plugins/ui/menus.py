"""Putting a menu on the screen."""

from plugins.ui import Menu


def show(app, *widgets, **options):
    app.world.spawn(menu := Menu(*widgets, **options))
    app.step()
    return menu
