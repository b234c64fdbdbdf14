"""Rasterising a signed distance field into anti-aliased pixels."""

from __future__ import annotations

from math import ceil, cos, floor, sin, tau
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from plugins.render.arrays import Floats
from plugins.render.colors import Rgba
from plugins.render.cpu.blits import Piece
from plugins.render.cpu.distance_fields import Figure
from plugins.render.cpu.rotation import TURN
from plugins.render.view import rotated

_SMALL = 96 * 96
"""Up to this many pixels, every one is measured. Above it, only those in tiles on an edge."""
_TILE = 8
_BAND = 32
"""A large picture is cut into bands this high, so that a slanted line is not mostly clear."""


class Raster(NamedTuple):
    """Everything that decides the pixels of a shape."""

    figure: Figure
    color: Rgba
    outline: float
    turn: int = 0
    x: float = 0
    y: float = 0
    """Where the figure's origin is within its pixel."""
    window: tuple[int, ...] | None = None
    """For a shape far larger than the screen, the left, top, right and bottom to make."""

    def picture(self) -> list[Piece]:
        """The shape in as many pieces as suits it."""
        box = self.box()
        if box.width * box.height <= _SMALL:
            return [self.whole()] if box else []
        alpha, touched = self._alpha_by_tiles(box)
        pieces = []
        for top in range(0, box.height, _BAND):
            columns = np.flatnonzero(touched[top // _TILE : (top + _BAND) // _TILE].any(axis=0))
            if len(columns):
                left, right = int(columns[0]) * _TILE, int(columns[-1] + 1) * _TILE
                band = self._colored(alpha[top : top + _BAND, left:right])
                pieces.append((band, box.left + left, box.top + top))
        return pieces

    def whole(self) -> Piece:
        """The shape on one surface."""
        box = self.box()
        x, y = np.arange(box.left + 0.5, box.right), np.arange(box.top + 0.5, box.bottom)
        return self._colored(self._alpha(self._distance(x, y[:, None]))), box.left, box.top

    def box(self) -> Rect:
        """The pixels that the shape may cover."""
        along, across = cos(self.turn * tau / TURN), sin(self.turn * tau / TURN)
        corners = self.figure.corners()
        xs = [x * along - y * across for x, y in corners]
        ys = [x * across + y * along for x, y in corners]
        left, top = floor(min(xs) + self.x), floor(min(ys) + self.y)
        right, bottom = ceil(max(xs) + self.x), ceil(max(ys) + self.y)
        if self.window is not None:
            left, top = max(left, self.window[0]), max(top, self.window[1])
            right, bottom = min(right, self.window[2]), min(bottom, self.window[3])
        return (
            Rect(left, top, right - left, bottom - top) if left < right and top < bottom else Rect()
        )

    def _distance(self, x: Floats, y: Floats) -> Floats:
        return self.figure.distance(*rotated(x - self.x, y - self.y, -self.turn * 360 / TURN))

    def _alpha(self, distance: Floats) -> NDArray[np.uint8]:
        cover = (0.5 - distance).clip(0, 1)
        if self.outline > 0:
            cover -= (0.5 - self.outline - distance).clip(0, 1)
        return np.asarray(cover * self.color[3] + 0.5, np.uint8)

    def _alpha_by_tiles(self, box: Rect) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The alpha of each pixel, and whether each tile has any."""
        x = np.arange(box.left, box.right, _TILE, dtype=np.float64)
        y = np.arange(box.top, box.bottom, _TILE, dtype=np.float64)
        middle = self._distance(x + _TILE / 2, y[:, None] + _TILE / 2)
        near = np.minimum(abs(middle), abs(middle + self.outline)) < _TILE * 0.75
        flat = self._alpha(middle)
        alpha = flat.repeat(_TILE, axis=1).repeat(_TILE, axis=0)
        rows, columns = near.nonzero()
        within = np.arange(_TILE) + 0.5
        edge = self._distance(
            x[columns, None, None] + within, y[rows, None, None] + within[:, None]
        )
        alpha.reshape(len(y), _TILE, len(x), _TILE)[rows, :, columns] = self._alpha(edge)
        return alpha, near | (flat > 0)

    def _colored(self, alpha: NDArray[np.uint8]) -> Surface:
        surface = Surface(alpha.shape[::-1], pygame.SRCALPHA)
        surface.fill(self.color)
        pygame.surfarray.pixels_alpha(surface)[...] = alpha.T
        return surface.premul_alpha()
