"""The inspector's keys, and what it shows when."""

import pygame

from engine import Entity, Time
from engine.tools import Loop, Tool
from plugins.inspector.meter import Meter
from plugins.inspector.overlay import draw_bodies, entities_at, mark
from plugins.inspector.panels import Entry, components_of, draw_panel, summary


class Inspector(Tool):
    """Shows times, counts, colliders and components over a game, and changes none of its state."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._meter: Meter | None = None
        """None while the inspector is closed, so that it then costs nothing."""
        self._selected: Entity | None = None
        self._paused_by_us = False

    @property
    def visible(self) -> bool:
        return self._meter is not None

    def handle(self, event: pygame.Event) -> bool:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_F3:
            self._toggle()
        elif self._meter is None or self._loop.driver is not None:
            return False  # online, other machines would not pause with this one
        elif key == pygame.K_F5:
            self._paused_by_us = self._loop.paused = not self._loop.paused
        elif key == pygame.K_F6:
            self._paused_by_us = True
            self._loop.step()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._select_next()
        else:
            return False
        return True

    def update(self) -> None:
        if self._meter is None:
            return
        if self._meter.app is not self._loop.app:  # `--watch` has restarted the game
            self._meter, self._selected = Meter(self._loop.app), None
        self._meter.count_frame(self._loop.frame_seconds)

    def draw(self, frame: pygame.Surface) -> None:
        if self._meter is None or self._loop.frozen:
            return
        draw_bodies(frame, self._loop.app.world)
        if self._selected is not None:
            mark(frame, self._loop.app.world, self._selected)

    def draw_panels(self, frame: pygame.Surface) -> None:
        if self._meter is None or self._loop.frozen:
            return
        world = self._loop.app.world
        figures = summary(self._meter.reading, world.resource(Time).tick, self._loop.paused)
        status = [Entry(line) for tool in self._loop.tools for line in tool.status()]
        draw_panel(frame, world, figures + status)
        if self._selected is not None:
            draw_panel(frame, world, components_of(world, self._selected), right=True)

    def _toggle(self) -> None:
        if self._meter is None:
            self._meter = Meter(self._loop.app)
            return
        self._meter.stop()
        self._meter = None
        if self._paused_by_us:
            self._paused_by_us = self._loop.paused = False

    def _select_next(self) -> None:
        """Select the nearest entity; on another click there, the one after it."""
        near = entities_at(self._loop.app.world, self._loop.mouse)
        after = near.index(self._selected) + 1 if self._selected in near else 0
        self._selected = near[after % len(near)] if near else None
