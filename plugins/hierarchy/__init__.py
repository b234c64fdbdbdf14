"""Child entities, which follow a parent and go with it."""

from engine import App, Enter, Stage
from plugins import movement, timers
from plugins.hierarchy.family import Child, children, follow_parents

__all__ = ["Child", "children", "follow_parents", "plugin"]


def plugin(app: App) -> None:
    """Settle the children last thing before any frame, once their parents have moved or gone."""
    app.use(movement, timers)
    app.add(Stage.START, follow_parents, place="last")
    app.add(Stage.REACT, follow_parents, place="last", after=timers.expire_lifetimes)
    app.add(Enter(), follow_parents, place="last")
