"""Smooth changes to the fields of any component."""

from engine import App, Stage
from plugins.tween.easing import Ease
from plugins.tween.tweens import Tween, TweenFinished, run_tweens

__all__ = ["Ease", "Tween", "TweenFinished", "plugin", "run_tweens"]


def plugin(app: App) -> None:
    """Advance each `Tween` once the game has updated, so that a new one moves in its first tick."""
    app.add(Stage.UPDATE, run_tweens, place="last")
