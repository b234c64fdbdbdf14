"""Best times, the ghost of the best run, and the card that a win brings up."""

from dataclasses import dataclass, field

from engine import AutoResource, Canvas, Query, Time, World
from plugins.audio import PlaySound
from plugins.movement import Transform
from plugins.render import Pen, Polygon
from plugins.timers import During
from plugins.ui import Button, Label, Menu, Row, Title

from ..levels import Level
from ..player import BLUE, Token
from ..race import Phase, Stopwatch
from .catalog import NAMES, Kind, Play, bundled_key
from .profile import Profile
from .session import Session, panel_zoom

SAMPLES_A_SECOND = 20
MAX_GHOST_SECONDS = 600
MAX_GHOSTS = 30
"""Beyond those of the bundled levels. The oldest goes first, and its time stays."""


@dataclass
class Run(AutoResource):
    """The run that is under way."""

    key: str = ""
    """The level's key when it began. A run during which the level was edited sets no record."""
    _positions: list[float] = field(default_factory=list)
    _ghost: tuple[float, ...] = ()

    def begin(self, key: str, start: Transform, ghost: str) -> None:
        self.key, self._positions = key, [start.x, start.y]
        try:
            self._ghost = tuple(map(float, ghost.split()))
        except ValueError:  # the profile was edited by hand
            self._ghost = ()

    def sample(self, seconds: float, at: Transform) -> None:
        while len(self._positions) <= 2 * int(min(seconds, MAX_GHOST_SECONDS) * SAMPLES_A_SECOND):
            self._positions += at.x, at.y

    def as_ghost(self, end: Transform) -> str:
        return " ".join(f"{each:.1f}" for each in (*self._positions, end.x, end.y))

    def ghost_at(self, seconds: float) -> tuple[float, float] | None:
        """Where the best run was at this time. It waits at its end."""
        last = len(self._ghost) // 2 - 1
        if last < 1:
            return None
        place = min(seconds * SAMPLES_A_SECOND, last)
        index = min(int(place), last - 1)
        x1, y1, x2, y2 = self._ghost[2 * index : 2 * index + 4]
        return x1 + (x2 - x1) * (place - index), y1 + (y2 - y1) * (place - index)


def record_run(
    tokens: Query[Token, Transform],
    run: Run,
    stopwatch: Stopwatch,
    session: Session,
    profile: Profile,
    time: Time,
) -> None:
    """Note where the token goes, from the tick in which the stopwatch starts."""
    _, at = tokens.single()
    if stopwatch.seconds == time.dt:
        run.begin(session.key, at, profile.ghosts.get(session.key, ""))
    elif stopwatch.seconds:
        run.sample(stopwatch.seconds, at)


def finish_run(run: Run, session: Session, profile: Profile, level: Level, world: World) -> None:
    """Keep a new record, and offer the next maze."""
    seconds, best = world.resource(Stopwatch).seconds, profile.best.get(session.key)
    if run.key != session.key or not seconds:
        verdict = "No record, as the level was edited on the way" if seconds else ""
    elif best is not None and seconds >= best:
        verdict = f"Best: {best:.2f} s"
    else:
        verdict = (
            "Run again to race your ghost"
            if best is None
            else f"A new best, by {best - seconds:.2f} s"
        )
        profile.best[session.key] = seconds
        _keep_ghost(profile, session.key, run.as_ghost(world.query(Token, Transform).single()[1]))
    following = _following(session.source)
    card = Menu(
        Title(f"Solved in {seconds:.2f} s", size=32),
        Label(verdict),
        Row(
            Button("Next maze (Enter)", following, name="Next maze", keys=("enter", "pad_a")),
            Button("Run again (R)", name="Run again"),
        ),
        x=level.size[0] / 2,
        y=max(level.size[1] / 4, 115),  # below the clock, and above a goal in the middle
        width=440,
        scale=0.9 * panel_zoom(level),
        modal=False,
    )
    world.spawn(card, During(Phase.WON))
    world.send(PlaySound("win.wav"))


def _keep_ghost(profile: Profile, key: str, ghost: str) -> None:
    profile.ghosts.pop(key, None)
    profile.ghosts[key] = ghost
    others = [each for each in profile.ghosts if each not in map(bundled_key, NAMES)]
    for oldest in others[:-MAX_GHOSTS]:
        del profile.ghosts[oldest]


def _following(source: Play) -> Play:
    """The bundled levels lead from one to the next, and all else to a new maze."""
    if source.kind is Kind.BUNDLED and source.name in NAMES[:-1]:
        return Play(Kind.BUNDLED, NAMES[NAMES.index(source.name) + 1])
    return Play(Kind.NEW_MAZE)


def draw_ghost(
    run: Run, session: Session, profile: Profile, canvas: Canvas, pen: Pen, world: World
) -> None:
    """Draw the best run as a faint token."""
    seconds, playing = world.resource(Stopwatch).seconds, world.resource(Phase) is Phase.PLAYING
    if not (profile.show_ghost and playing and seconds and run.key == session.key):
        return
    if at := run.ghost_at(max(seconds - (1 - canvas.alpha) * world.resource(Time).dt, 0)):
        _, shape = world.query(Token, Polygon).single()
        pen.polygon([(at[0] + x, at[1] + y) for x, y in shape.points], BLUE, opacity=0.3)
