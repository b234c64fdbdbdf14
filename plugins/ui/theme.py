"""How menus look and sound."""

from dataclasses import dataclass

from engine import AutoResource, EngineError, Transient
from plugins.render import Color


@dataclass(kw_only=True)
class Theme(AutoResource, Transient):
    """Insert your own to restyle every menu."""

    font: str | None = None
    """A font asset. With None, the engine's own."""
    font_step: int = 1
    """Text sizes are rounded to multiples of this. A pixel font is sharp at its own size."""
    panel: Color = (24, 28, 42, 244)
    control: Color = (46, 53, 76)
    accent: Color = (255, 196, 77)
    """Titles, and whatever has the focus."""
    text: Color = (236, 239, 247)
    faint: Color = (150, 159, 184)
    """Captions, hints and disabled controls."""
    veil: Color = (6, 8, 14, 140)
    """Laid over the scene behind a modal menu."""
    corner: float = 9
    """The radius of the corners of a control."""
    sound: str | None = "click.wav"
    """Played when a control is used. With None, menus are silent."""
    double_click: float = 0
    """Seconds after a click in which a second one, on the same spot, cannot press another control.

    About 0.4 keeps a double click from also pressing a button that has just appeared there.
    """

    def __post_init__(self) -> None:
        if not isinstance(self.font_step, int) or self.font_step < 1:
            raise EngineError(f"a Theme's font_step is {self.font_step}; give a whole size, as 8")
