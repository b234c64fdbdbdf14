"""A ready settings screen: volumes, full screen and key bindings, saved between runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine import (
    Display,
    EngineError,
    Entity,
    Events,
    Input,
    KeyMap,
    Outside,
    Players,
    Query,
    Transient,
    World,
)
from plugins.audio import Volume
from plugins.input import Actions
from plugins.ui.menu import Changed, Clicked, Menu
from plugins.ui.widgets import Button, KeyField, Label, Row, Slider, Title, Toggle, keys_of_chord

KEYS_IN_A_ROW = 2


@dataclass(frozen=True)
class OpenSettings:
    """Send this event, as in `Button("Settings", OpenSettings())`, to open the settings screen."""


@dataclass
class PlayerSettings(Transient):
    """What this machine's player has chosen. None leaves the game's own value."""

    sounds: float | None = None
    music: float | None = None
    fullscreen: bool | None = None
    keys: dict[str, str] = field(default_factory=dict)
    """From a key that the game reads to the key that the player presses for it."""


@dataclass
class SettingsScreen(Transient):
    """What the game asked of `add_settings`."""

    keys: dict[str, str] | None
    options: dict[str, Any]
    applied: dict[str, str] | None = None
    """The bindings that are in the `KeyMap`. None until the saved settings have taken effect."""


@dataclass
class SettingsMenu:
    """Marks the entity of the settings screen's `Menu`."""

    defaults: dict[str, str]
    """The key that the game reads, for the name of each `KeyField`."""
    bound: dict[str, str]
    """What each `KeyField` showed before this tick."""


def checked_keys(keys: Mapping[str, str]) -> dict[str, str]:
    """The labels and keys that a game lists. Refuses unknown keys, and one key listed twice."""
    if not isinstance(keys, Mapping):
        raise EngineError(f"the keys to rebind are {keys!r}; label each, as in {{'Jump': 'space'}}")
    for label, key in keys.items():
        if not _is_key(key):
            raise EngineError(f"{label!r} cannot be rebound from {key!r}; give one key, as 'space'")
    if len(set(map(_place, keys.values()))) < len(keys):
        raise EngineError(f"two settings have the same key in {keys}; list each key once")
    return dict(keys)


def require_settings(requests: Events[OpenSettings], screen: SettingsScreen | None) -> None:
    """Refuse a request for a screen that the game has not added."""
    if screen is None and len(requests):
        raise EngineError("OpenSettings has no screen to open; call ui.add_settings(app) first")


def restore_volume(settings: PlayerSettings, volume: Volume) -> None:
    """Give `Volume` the saved values."""
    if settings.sounds is not None:
        volume.sounds = _level(settings.sounds)
    if settings.music is not None:
        volume.music = _level(settings.music)


def apply_settings(
    menus: Query[Menu],
    settings: PlayerSettings,
    screen: SettingsScreen,
    key_map: KeyMap,
    display: Display,
    world: World,
) -> None:
    """Keep the window and the `KeyMap` in step with the settings. It changes no game state."""
    if screen.applied is None and settings.fullscreen is not None:
        fullscreen = settings.fullscreen
        world.resource(Outside).act(lambda: setattr(display, "fullscreen", fullscreen))
    if display.fullscreen != bool(settings.fullscreen) or settings.fullscreen is not None:
        settings.fullscreen = display.fullscreen  # F11 is remembered too
    if screen.applied != settings.keys:
        screen.applied = dict(settings.keys)
        rebound = _rebound(settings, _default_keys(screen, world))
        pairs = [(old, "") for old in rebound] + [(new, old) for old, new in rebound.items()]
        key_map.keys = {key: seen for pressed, seen in pairs for key in _both_sides(pressed)}
    key_map.enabled = not any(menu.modal for menu in menus)


def open_settings(
    requests: Events[OpenSettings], shown: Query[SettingsMenu], players: Players, world: World
) -> None:
    """Open the screen when asked. Online it would be shared by all, so only a notice opens."""
    if not len(requests) or len(shown):
        return
    screen, settings = world.resource(SettingsScreen), world.resource(PlayerSettings)
    title, back = Title("Settings", size=30), Button("Back", keys=("escape", "pad_b"))
    if players.online:
        notice = Label("Settings cannot be changed in an online game.", lines=2)
        world.spawn(Menu(title, notice, back, **screen.options), SettingsMenu({}, {}))
        return
    defaults, volume = _default_keys(screen, world), world.resource(Volume)
    rebound = world.resource(Outside).fetch("key bindings", lambda: _rebound(settings, defaults))
    fields = [
        KeyField(label, (rebound or {}).get(key, key), name=f"key {label}")
        for label, key in defaults.items()
    ]
    menu = Menu(
        title,
        Slider("Sounds", _level(volume.sounds)),
        Slider("Music", _level(volume.music)),
        Toggle("Full screen"),
        *(Row(*fields[i : i + KEYS_IN_A_ROW]) for i in range(0, len(fields), KEYS_IN_A_ROW)),
        Row(Button("Reset keys", visible=bool(fields)), back),
        **{"width": 560 if fields else 420, **screen.options},
    )
    names = {each.name: defaults[each.text] for each in fields}
    world.spawn(menu, SettingsMenu(names, {each.name: each.value for each in fields}))


def run_settings(
    shown: Query[Entity, Menu, SettingsMenu],
    changes: Events[Changed],
    clicks: Events[Clicked],
    settings: PlayerSettings,
    display: Display,
    world: World,
) -> None:
    """Act on what the player did on the screen."""
    outside = world.resource(Outside)
    for entity, menu, state in shown:
        for change in (each for each in changes if each.menu == entity):
            if change.name == "Sounds":
                settings.sounds = world.resource(Volume).sounds = change.value
            elif change.name == "Music":
                settings.music = world.resource(Volume).music = change.value
            elif change.name == "Full screen":
                outside.act(lambda on=change.value: setattr(display, "fullscreen", on))  # type: ignore[misc]
            else:
                _bind(menu, state, settings, _swapped(state.bound, change.name, change.value))
        if Clicked(entity, "Reset keys") in clicks:
            _bind(menu, state, settings, state.defaults)
        if Clicked(entity, "Back") in clicks:
            world.despawn(entity)
        for toggle in (widget for widget in menu if isinstance(widget, Toggle)):
            _follow_display(toggle, display, outside)


def _follow_display(toggle: Toggle, display: Display, outside: Outside) -> None:
    """F11 changes the window too. It is no part of the game's input, so ask through `Outside`."""
    if outside.fetch("full screen", lambda: display.fullscreen != toggle.value or None):
        toggle.value = not toggle.value


def _swapped(bound: dict[str, str], name: str, key: str) -> dict[str, str]:
    """The bindings with `key` given to `name`. Whatever had that key gets the old one of `name`."""
    taken = {other: bound[name] for other in bound if _place(bound[other]) == _place(key)}
    return bound | taken | {name: key}


def _bind(menu: Menu, state: SettingsMenu, settings: PlayerSettings, keys: dict[str, str]) -> None:
    state.bound = dict(keys)
    for name, key in keys.items():
        menu[name].value = key
    pairs = ((state.defaults[name], key) for name, key in keys.items())
    settings.keys = {old: new for old, new in pairs if old != new}


def _default_keys(screen: SettingsScreen, world: World) -> dict[str, str]:
    """The keys that the game listed, or else the first plain key of each of its `Actions`."""
    if screen.keys is not None:
        return screen.keys
    actions: Actions | None = world.run(_actions)
    labels: dict[str, str] = {}
    for action, bindings in actions.bindings.items() if actions else ():
        plain = [b for b in bindings if len(keys_of_chord(b)) == 1 and not b.startswith("pad_")]
        if plain:
            labels.setdefault(plain[0], action.replace("_", " ").capitalize())
    return {label: key for key, label in labels.items()}


def _actions(actions: Actions | None) -> Actions | None:
    return actions


def _rebound(settings: PlayerSettings, defaults: dict[str, str]) -> dict[str, str]:
    """The saved bindings, less any for keys that the game no longer lists or that do not exist."""
    listed = defaults.values()
    return {old: new for old, new in settings.keys.items() if old in listed and _is_key(new)}


def _is_key(name: str) -> bool:
    try:
        Input().held(name)
    except (EngineError, TypeError):
        return False
    return True


def _both_sides(name: str) -> list[str]:
    """The keys that a name such as "shift" stands for."""
    if name in ("ctrl", "shift", "alt", "meta"):
        return [f"left {name}", f"right {name}"]
    return ["return", "enter"] if name == "enter" else [name]


def _place(key: str) -> str:
    """The same for all names of one key, such as "w" and "key_w", or "shift" and "left shift"."""
    return _both_sides(key)[0].removeprefix("key_")


def _level(volume: float) -> float:
    return min(volume, 1) if volume > 0 else 0
