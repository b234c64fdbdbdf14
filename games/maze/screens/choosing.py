"""Going to the level that the player chooses, after asking about unsaved edits."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine import EngineError, Entity, Events, Outside, Query, Rng, World
from plugins.ui import Button, FileChosen, Label, Menu, Row, Title

from .. import saving
from ..hud import Notice
from ..levels import Level, generate
from ..options import Options, open_level
from ..saving import LevelFile
from .catalog import SIZES, Kind, Play, bundled
from .profile import Profile
from .session import Session, adopt, panel_zoom, replace_level


@dataclass
class Prompt:
    """Tags the menu that asks about unsaved edits."""

    then: Play


@dataclass(frozen=True)
class Answer:
    """Event: what to do with them. None keeps them on the screen."""

    save: bool | None


def begin(options: Options, level: Level, outside: Outside, world: World) -> None:
    """Take over the level that the options chose."""
    if (file := options.level) is not None:
        path = outside.fetch("level path", lambda: str(file.expanduser().resolve()))
        source = Play(Kind.FILE, file.stem, path or str(file))
    elif options.generate is not None:
        source = Play(Kind.NEW_MAZE, options.generate.strip())
    else:
        source = Play(Kind.CANVAS)
    adopt(level, source, world)


def choose(
    requests: Events[Play],
    files: Events[FileChosen],
    answers: Events[Answer],
    prompts: Query[Entity, Prompt],
    session: Session,
    world: World,
) -> None:
    """Change the level, unless that would lose work."""
    for answer in answers:
        for entity, prompt in prompts:
            world.despawn(entity)
            if answer.save is False or (answer.save and world.run(saving.save)):
                _play(prompt.then, world)
    wanted = [*requests, *(Play(Kind.FILE, Path(file.path).stem, file.path) for file in files)]
    if wanted and not len(prompts):
        if session.unsaved:
            world.spawn(Prompt(wanted[-1]), _prompt(panel_zoom(world.resource(Level))))
        else:
            _play(wanted[-1], world)


def _prompt(zoom: float) -> Menu:
    return Menu(
        Title("Save your changes?", size=28),
        Label("This level has edits that are not saved."),
        Row(
            Button("Save", Answer(save=True)),
            Button("Discard", Answer(save=False)),
            Button("Cancel", Answer(save=None), keys=("escape", "pad_b")),
        ),
        width=440,
        scale=zoom,
    )


def _play(source: Play, world: World) -> None:
    if source.kind is Kind.NEW_MAZE:
        size = world.resource(Profile).size
        source = replace(source, name=size if size in SIZES else SIZES[0])
    try:
        level, file = _load(source, world)
    except EngineError as error:
        world.send(Notice(f"Not opened: {error}"))
        return
    movement = world.resource(Options).movement or level.movement
    replace_level(replace(level, movement=movement), file, source, world)


def _load(source: Play, world: World) -> tuple[Level, LevelFile]:
    match source.kind:
        case Kind.CANVAS:
            return Level(), LevelFile()
        case Kind.NEW_MAZE:
            return generate(source.name, world.resource(Rng)), LevelFile()
        case Kind.BUNDLED:
            return bundled(source.name), LevelFile(Path(f"{source.name.lower()}.json"))
    path = Path(source.path)
    level, file = open_level(path, world.resource(Outside).read(path))
    return level, file if source.kind is Kind.FILE else LevelFile()
