"""Sound and music, played by sending an event. With no window or no device the game is silent."""

from engine import App, Stage
from plugins.audio.playback import play_audio
from plugins.audio.requests import PlayMusic, PlaySound, StopMusic, Volume

__all__ = ["PlayMusic", "PlaySound", "StopMusic", "Volume", "play_audio", "plugin"]


def plugin(app: App) -> None:
    """At the end of each tick, play what was asked for."""
    app.add(Stage.REACT, play_audio, place="last", always=True)
