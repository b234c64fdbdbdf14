"""The level that is being played: changing it for another, and not losing edits to it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine import (
    AutoResource,
    EngineError,
    Entity,
    Events,
    Outside,
    Window,
    World,
    unused_path,
    write_atomically,
)
from plugins.collision import Wall
from plugins.input import Gestures
from plugins.render import Text

from .. import editing, hud, player, race
from ..editing import Edited, History, edited_level
from ..levels import Level, to_json
from ..saving import LevelFile, Saved
from ..tools import Editor, Grid
from .catalog import Kind, Play, key_of
from .profile import Profile

PANEL_WIDTH, PANEL_HEIGHT = 260, 600


@dataclass(frozen=True)
class LevelChanged:
    """Event: another level has begun."""


@dataclass
class Session(AutoResource):
    """What is known about the current level."""

    source: Play = Play(Kind.CANVAS)
    key: str = ""
    """The key of the level as it is now."""
    saved_key: str = ""
    """Its key when it was last opened or saved."""
    grid: Grid = Grid(0, 0, 60)

    @property
    def unsaved(self) -> bool:
        return self.key != self.saved_key


def panel_zoom(level: Level) -> float:
    """A very large level is scaled down to fit the screen, so its panel is made larger."""
    return max(1, level.size[0] / 1300, level.size[1] / 750)


def replace_level(level: Level, file: LevelFile, source: Play, world: World) -> None:
    """Take the current level away, and start this one."""
    for kind in (Wall, player.Token, Text):
        for entity, _ in world.query(Entity, kind):
            world.despawn(entity)
    for resource in (level, file, History()):
        world.insert(resource)
    world.resource(Gestures).cancel()
    world.send(LevelChanged())
    adopt(level, source, world)
    for system in (race.mark_goals, editing.build_walls, player.spawn_token, hud.spawn_hud):
        world.run(system)
    world.run(race.return_to_start)


def adopt(level: Level, source: Play, world: World) -> None:
    """Fit the window to a level, and note it as the last one played."""
    key, zoom, window = key_of(level), panel_zoom(level), world.resource(Window)
    world.insert(Session(source, key, key, Grid.of(level)))
    world.insert(Editor(area=level.size))
    window.width = level.size[0] + round(PANEL_WIDTH * zoom)
    window.height = max(level.size[1], round(PANEL_HEIGHT * zoom))
    window.title = f"Maze: {source.name}" if source.name else "Maze"
    if source.kind is Kind.NEW_MAZE:
        outside = world.resource(Outside)
        with suppress(EngineError):  # it is no reason to stop play
            if path := outside.fetch("keep maze", lambda: _keep(level, outside, "last.json")):
                world.resource(Profile).last = Play(Kind.COPY, source.name, path)
    elif source.kind is not Kind.CANVAS:
        world.resource(Profile).last = source


def follow_edits(
    edits: Events[Edited], saves: Events[Saved], session: Session, profile: Profile, world: World
) -> None:
    """Keep the session's keys up to date."""
    if list(edits):
        session.key = key_of(world.run(edited_level))
    for saved in saves:
        if Path(saved.path) == world.resource(LevelFile).path:  # else another level has begun
            session.saved_key = session.key
            profile.last = Play(Kind.FILE, Path(saved.path).stem, saved.path)


def keep_unsaved_work(session: Session, profile: Profile, outside: Outside, world: World) -> None:
    """A closing window cannot ask, so keep a copy, and offer it at the next start."""

    def keep() -> None:
        level = world.run(edited_level)
        try:
            path = _keep(level, outside, "unsaved/level.json", replace=False)
        except EngineError as error:
            print(f"The unsaved level could not be kept: {error}")
            return
        if path:
            profile.last = Play(Kind.COPY, "Unsaved work", path)
            print(f"The unsaved level is kept in {path}")

    if session.unsaved:
        outside.act(keep)


def _keep(level: Level, outside: Outside, name: str, *, replace: bool = True) -> str | None:
    """Write a level into the player's folder, if there is one, and return its path."""
    if outside.user_folder is None:
        return None
    path = outside.user_folder / name
    path = path if replace else unused_path(path)
    write_atomically(path, to_json(level))
    return str(path)
