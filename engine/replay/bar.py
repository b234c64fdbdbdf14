"""What the viewer draws over a replay: the pointer, the keys held, and the seek bar."""

import pygame

from engine.replay.player import Player
from engine.resources.window import Window

KEYS = "Space pause    Left/Right step (Shift: 5 s)    Up/Down speed    R restart    H hide"
_HEIGHT, _MARGIN, _TRACK = 34, 10, 6
_TEXT_Y = (_HEIGHT + _TRACK) // 2 + 1
_BACK, _BRIGHT, _DIM = "#101218", "#f0f2f6", "#9aa3b2"
_DONE, _LEFT, _BAD = "#4da3ff", "#39404f", "#b3261e"


class Bar:
    """A strip along the bottom of the frame."""

    def __init__(self) -> None:
        pygame.font.init()
        self._font = pygame.Font(None, 20)
        self._frame_height = 0

    def draw(self, frame: pygame.Surface, player: Player, pace: str, problem: str) -> None:
        keys, ticks = player.app.input, player.replay.ticks
        self._frame_height = frame.height
        scale = frame.width / player.app.world.resource(Window).width  # pixel art is enlarged
        mouse = keys.mouse[0] * scale, keys.mouse[1] * scale
        if mouse != (0, 0):
            pressing = any(name.startswith("mouse_") for name in keys.feed.merged.held)
            pygame.draw.circle(frame, "black", mouse, 8, 0 if pressing else 4)
            pygame.draw.circle(
                frame, _DONE if pressing else "white", mouse, 7, 0 if pressing else 2
            )

        width, top = frame.get_width(), frame.get_height() - _HEIGHT
        held = sorted(name for name in keys.feed.merged.held if not name.startswith("key_"))
        status = f"tick {player.tick:,} of {ticks:,}    {pace}    {' + '.join(held)}"
        strip, used = self._strip(width, _BACK, status)
        hint = self._font.render(KEYS, True, _DIM)
        if used + hint.get_width() + 2 * _MARGIN < width:
            strip.blit(hint, hint.get_rect(midright=(width - _MARGIN, _TEXT_Y)))
        done = width * player.tick // max(ticks, 1)
        strip.fill(_LEFT, (0, 0, width, _TRACK))
        strip.fill(_DONE, (0, 0, done, _TRACK))
        frame.blit(strip, (0, top))
        if problem:
            frame.blit(self._strip(width, _BAD, problem[:300])[0], (0, top - _HEIGHT))
        pygame.draw.circle(frame, _BRIGHT, (done, top + _TRACK // 2), _TRACK)

    def covers(self, part: float) -> bool:
        """Whether a click this far down the frame, from 0 to 1, is on the bar."""
        return part * self._frame_height >= self._frame_height - _HEIGHT - _TRACK

    def _strip(self, width: int, color: str, text: str) -> tuple[pygame.Surface, int]:
        """A strip with this text, and the width that the text takes."""
        strip = pygame.Surface((width, _HEIGHT))
        strip.fill(color)
        words = self._font.render("".join(filter(str.isprintable, text)), True, _BRIGHT)
        return strip, strip.blit(words, words.get_rect(midleft=(_MARGIN, _TEXT_Y))).right
