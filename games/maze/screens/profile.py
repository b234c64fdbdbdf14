"""What the game remembers about its player."""

from dataclasses import dataclass, field

from .catalog import Play


@dataclass
class Profile:
    """Kept in `profile.json` by the saves plugin. Levels are known by `key_of`."""

    size: str = "10x10"
    """The size of a new maze."""
    snap: str = "Off"
    show_ghost: bool = True
    last: Play | None = None
    """The level that was played last."""
    best: dict[str, float] = field(default_factory=dict)
    """The best time for each level, in seconds."""
    ghosts: dict[str, str] = field(default_factory=dict)
    """The positions during that run, as `x y x y ...`, oldest record first."""
