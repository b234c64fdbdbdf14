"""A ready menu for choosing a file to open or to save."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from engine import EngineError, Entity, Events, Outside, World
from plugins.ui.menu import Changed, Clicked, Menu, Submitted
from plugins.ui.theme import Theme
from plugins.ui.widgets import Button, Label, ListBox, Row, TextField, Title

MAX_LISTED = 2000
MAX_SCANNED = 100_000
PARENT = "../"


@dataclass(frozen=True)
class FileChosen:
    """The player chose a file in the browser called `name`, which has now closed."""

    name: str
    path: str
    """An absolute path. For saving, the player has agreed to replace any file that is there."""


@dataclass
class FileBrowser:
    """The state of a browser, on the entity of its `Menu`."""

    name: str
    suffixes: tuple[str, ...]
    saving: bool
    folder: str = ""
    warned: str = ""
    """The existing file that one more press of Save replaces."""


def browse_files(
    world: World,
    title: str = "Open",
    folder: str | Path = ".",
    *,
    suffixes: str | Sequence[str] = (),
    save_as: str | None = None,
    name: str = "",
    **options: Any,
) -> Entity:
    """Open a file browser, and return its entity. It sends `FileChosen`, unless it is cancelled.

    It lists the files with one of `suffixes`, or all. With `save_as`, a name to suggest, it takes
    new files too. `options` are those of `Menu`.
    """
    given = [suffixes] if isinstance(suffixes, str) else suffixes
    endings = tuple("." + suffix.lower().lstrip("*.") for suffix in given)
    browser = FileBrowser(name or title, endings, saving=save_as is not None)
    confirm = Button("Save" if browser.saving else "Open", name="confirm")
    menu = Menu(
        Title(title, size=28, name="title"),
        ListBox("", name="files", lines=8),
        TextField("", save_as or "", name="path", hint="Or type a name or a path", limit=4096),
        Label("", name="notice", size=14, lines=2, color=world.resource(Theme).accent),
        Row(Button("Cancel", keys=("escape", "pad_b")), confirm),
        **{"width": 560, "focus": "path" if browser.saving else "files", **options},
    )
    entity = world.spawn(menu, browser)
    found = _look_up(world, browser, menu, partial(_nearest_folder, str(folder), endings))
    if found:
        _show(browser, menu, found)
    return entity


def run_file_browsers(
    changes: Events[Changed], submits: Events[Submitted], clicks: Events[Clicked], world: World
) -> None:
    """Act on what the player did in a file browser."""
    events: list[Changed | Submitted | Clicked] = [*changes, *submits, *clicks]
    for event in events:
        if not world.has(event.menu, FileBrowser):
            continue
        menu, browser = world.get(event.menu, Menu), world.get(event.menu, FileBrowser)
        match event:
            case Changed(name="files", value=item) if not item.endswith("/"):
                menu["path"].set_halves(item, "")
            case Changed(name="files") if not browser.saving:
                menu["path"].value = ""
            case Submitted(name="files", value=item):
                _choose(world, event.menu, item, typed=False)
            case Submitted(name="path") | Clicked(name="confirm"):
                if text := menu["path"].value.strip().strip("\"'"):
                    _choose(world, event.menu, text, typed=text not in menu["files"].items)
                elif not browser.saving and menu["files"].value:
                    _choose(world, event.menu, menu["files"].value, typed=False)
            case Clicked(name="Cancel"):
                world.despawn(event.menu)


def _choose(world: World, entity: Entity, text: str, *, typed: bool) -> None:
    """Enter a folder, or finish with a file."""
    menu, browser = world.get(entity, Menu), world.get(entity, FileBrowser)
    target = os.path.expanduser(text) if typed else text
    found = _look_up(world, browser, menu, partial(_inspect, browser, target, typed=typed))
    if not found:
        menu.focus = "path" if typed else menu.focus
    elif "folder" in found:
        _show(browser, menu, found)
        if typed or not browser.saving:
            menu["path"].value = ""
        menu.focus = "files"
    elif browser.saving and found["exists"] and browser.warned != found["file"]:
        browser.warned, menu.focus = found["file"], "confirm"
        menu["path"].set_halves(text, "")
        menu["notice"].text = f"{found['name']} exists. Press Save again to replace it."
    else:
        world.send(FileChosen(browser.name, found["file"]))
        world.despawn(entity)


def _look_up(
    world: World, browser: FileBrowser, menu: Menu, source: Callable[[], Any]
) -> dict[str, Any] | None:
    """What the file system says. A failure is shown in the menu, and gives None."""

    def ask() -> Any:
        try:
            return source()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise EngineError(f"That cannot be opened: {reason}.") from None

    try:
        return world.resource(Outside).fetch("file browser", ask)
    except EngineError as error:
        menu["notice"].text, browser.warned = str(error), ""
        return None


def _show(browser: FileBrowser, menu: Menu, listing: dict[str, Any]) -> None:
    browser.folder, browser.warned = listing["folder"], ""
    files, folder = menu["files"], browser.folder
    files.text = folder if len(folder) <= 64 else "…" + folder[-63:]
    files.items = listing["items"]
    files.select(0)
    crowded = f"Only {MAX_LISTED:,} entries are listed. Type a name to reach another."
    menu["notice"].text = crowded if listing["more"] else ""


# The rest reads the file system, and runs only inside `Outside.fetch`.


def _nearest_folder(start: str, suffixes: tuple[str, ...]) -> dict[str, Any]:
    path = _absolute(os.path.expanduser(start))
    return _listing(next((p for p in (path, *path.parents) if p.is_dir()), Path.cwd()), suffixes)


def _inspect(browser: FileBrowser, text: str, *, typed: bool) -> dict[str, Any]:
    path = _absolute(Path(browser.folder, text))
    if path.is_dir():
        return _listing(path, browser.suffixes)
    folder = path if text.endswith(("/", os.sep)) else path.parent
    if not folder.is_dir():
        raise EngineError(f"There is no folder {folder}.")
    if typed and browser.suffixes and not path.name.lower().endswith(browser.suffixes):
        named = [path.with_name(path.name + suffix) for suffix in browser.suffixes]
        path = named[0] if browser.saving else next(filter(Path.exists, [path, *named]), path)
    if not (path.is_file() or (browser.saving and not path.exists())):
        raise EngineError(f"There is no file {path.name} in that folder.")
    return {"file": str(path), "name": path.name, "exists": path.exists()}


def _listing(folder: Path, suffixes: tuple[str, ...]) -> dict[str, Any]:
    """Folders, each with a slash, and then files. Hidden ones are left out."""
    with os.scandir(folder) as entries:
        names = [
            entry.name + "/" * os.path.isdir(entry)  # noqa: PTH112, as this one never raises
            for entry in islice(entries, MAX_SCANNED)
            if not entry.name.startswith(".") and not re.search("[\ud800-\udfff]", entry.name)
        ]
    wanted = [name for name in names if name.lower().endswith(("/", *suffixes) if suffixes else "")]
    wanted.sort(key=_natural_order)
    up = [PARENT] if folder.parent != folder else []
    return {
        "folder": str(folder),
        "items": up + wanted[:MAX_LISTED],
        "more": len(wanted) > MAX_LISTED,
    }


def _natural_order(name: str) -> tuple[bool, str, str]:
    """Folders first, in any case, and "level 2" before "level 10"."""
    padded = re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())
    return not name.endswith("/"), padded, name


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100, as `resolve` would follow links
