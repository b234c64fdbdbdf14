"""What a game says to the audio plugin."""

from dataclasses import KW_ONLY, dataclass

from engine import AutoResource, EngineError


@dataclass(frozen=True)
class PlaySound:
    """Play a WAV, Ogg, MP3 or FLAC asset once. `pan` goes from -1 (left) to 1 (right)."""

    name: str
    volume: float = 1
    _: KW_ONLY
    pan: float = 0

    def __post_init__(self) -> None:
        _check("volume", self.volume, 0, 1)
        _check("pan", self.pan, -1, 1)


@dataclass(frozen=True)
class PlayMusic:
    """Stream an asset in place of any other music, fading in for `fade` seconds.

    Asking for the loop that is already playing changes only its volume.
    """

    name: str
    volume: float = 1
    _: KW_ONLY
    loop: bool = True
    fade: float = 0

    def __post_init__(self) -> None:
        _check("volume", self.volume, 0, 1)
        _check("fade", self.fade, 0, 3600)


@dataclass(frozen=True)
class StopMusic:
    """Stop the music, fading out for `fade` seconds. A `PlayMusic` of the same tick wins."""

    fade: float = 0

    def __post_init__(self) -> None:
        _check("fade", self.fade, 0, 3600)


@dataclass
class Volume(AutoResource):
    """The player's settings, from 0 to 1. They multiply the volume in each event."""

    sounds: float = 1
    music: float = 1
    _: KW_ONLY
    muted: bool = False


def _check(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise EngineError(f"the {name} is {value}; give {least} to {most}")
