"""`App`: a world, and the plugins that fill it and act on it."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from engine.ecs.systems import System
from engine.ecs.time import Time
from engine.ecs.world import World
from engine.errors import EngineError
from engine.resources.assets import Assets
from engine.resources.input import Input
from engine.resources.players import Players
from engine.resources.rng import Rng
from engine.resources.window import Canvas, Window
from engine.runtime.options import make_options
from engine.runtime.runner import Observer, Runner
from engine.runtime.schedule import (
    BUILT_IN_ORDER,
    TICK,
    Enter,
    Exit,
    Moment,
    Place,
    Scheduled,
    Stage,
    in_order,
)
from engine.runtime.snapshot import Snapshot
from engine.runtime.sources import built_in_plugin

if TYPE_CHECKING:
    from pygame import Surface

    from engine.resources.gpu_frame import GpuFrame
    from engine.runtime.snapshotter import Snapshotter

Plugin: TypeAlias = "ModuleType | Callable[[App], object]"
States: TypeAlias = Enum | Iterable[Enum]


class App:
    """A game: plugins register resources and systems with it, and `step` runs them."""

    def __init__(self, seed: int = 0, tick_rate: float = 60) -> None:
        if not 0 < tick_rate < math.inf:
            raise EngineError(f"the tick rate is {tick_rate}; give ticks a second, above 0")
        self.world = World()
        self.observers: list[Observer] = []
        """Tools that watch each tick and system."""
        self.checking = False
        """Whether `CHECK` systems run after each tick, as they do under `engine check`."""
        self.runner = Runner(self.world, self.observers)
        self.entries: list[Scheduled] = []
        self.plugins: dict[object, list[Scheduled]] = {}
        self._using: list[Any] = [None]
        self.started = False
        """Whether `START` has run, or a snapshot has been restored."""
        self._snapshots: Snapshotter | None = None
        self._adopted = False
        self._top_level: list[Any] = []
        """The plugins that were given to `use` from outside any plugin."""
        self._permanent: set[type] = set()
        keys = Input()
        self.insert(Time(1 / tick_rate), keys, Players(keys), Rng(seed), Window())

    @property
    def input(self) -> Input:
        """The world's `Input`, for a test to press keys on."""
        return self.world.resource(Input)

    @property
    def players(self) -> Players:
        """The world's `Players`: `app.players[1].press("left")`."""
        return self.world.resource(Players)

    def use(self, *plugins: Plugin, when: States = ()) -> None:
        """Run each plugin, unless it has been used already.

        With `when`, these plugins' systems from `INPUT` to `REACT` run in those states only.
        The plugins that they use in turn are not affected.
        """
        for plugin in map(function_of, plugins):
            if plugin not in self.plugins:
                self.plugins[plugin] = []
                self._add_assets_beside(plugin)
                if len(self._using) == 1:
                    self._top_level.append(plugin)
                    self._insert_default_options(plugin)
                self._using.append(plugin)
                try:
                    store = self.world.data.store
                    with store.context:  # a Processor may call esper as it is made
                        plugin(self)
                        store.notice_raw_calls()
                finally:
                    self._using.pop()
            if when != ():
                for entry in self.plugins[plugin]:
                    if entry.moment in TICK:
                        entry.gates.append(_states(when))
                self._adopted = False

    def insert(self, *resources: object) -> None:
        """Add resources, each in place of any of the same type. An enum member is a state."""
        for resource in resources:
            self.world.insert(resource)

    def add(
        self,
        stage: Moment,
        *systems: System,
        when: States = (),
        before: System | Iterable[System] = (),
        after: System | Iterable[System] = (),
        place: Place = None,
        always: bool = False,
    ) -> None:
        """Schedule systems in a stage, or on `Enter(state)` or `Exit(state)`.

        They run in the order added, unless `before` or `after` names other systems, or `place`
        puts them "first" or "last" in the stage. `when` is the state or states that they run in.
        With `always`, they go on while the game is paused.
        """
        if not isinstance(stage, Stage | Enter | Exit) or not systems:
            raise EngineError("app.add takes a stage and systems, as in app.add(Stage.UPDATE, fly)")
        if stage is Stage.START and self.started:
            raise EngineError("START is over; add the system earlier, or call world.run(system)")
        if place not in ("first", "last", None):
            raise EngineError(f"place is {place!r}; give 'first' or 'last'")
        plugin = self._using[-1]
        order = _several(before), _several(after), place, always, _rank(plugin)
        for system in systems:
            gates = [] if when == () else [_states(when)]
            entry = Scheduled(system, stage, _name(plugin), gates, *order)
            self.entries.append(entry)
            self.plugins.setdefault(plugin, []).append(entry)
        self._adopted = False

    def pause(self, *states: Enum) -> None:
        """Have the world stand still while one of these states is current.

        No system from `INPUT` to `REACT` runs then, except those whose `when=` names that state
        and those added with `always=True`. `Time.tick` counts on, and frames are still drawn.
        """
        if not states or not all(isinstance(state, Enum) for state in states):
            raise EngineError("app.pause takes one or more states, as in app.pause(Pause.ON)")
        self.runner.pause_states += states
        self._adopted = False

    def defer(self, action: Callable[[], object]) -> None:
        """Call `action` once the current tick is over, where it may take or restore a snapshot."""
        self.runner.deferred.append(action)

    def step(self, ticks: int = 1) -> None:
        """Run this many ticks, after `START` if that is still to come."""
        if ticks < 0:
            raise EngineError(f"cannot step {ticks} ticks; time only goes forward")
        self._prepare()
        for _ in range(ticks):
            self.runner.tick(check=self.checking)

    def state(self) -> dict[str, Any]:
        """The tick, entities and resources as JSON data, keyed by class name."""
        from engine.runtime.state import state_of

        self._prepare()
        return state_of(self.world)

    def snapshot(self) -> Snapshot:
        """The whole state between two ticks. It runs `START` first if that is still to come."""
        self._prepare()
        return self.snapshots.take()

    def restore(self, snapshot: Snapshot | bytes, *, keep: Collection[type] = ()) -> None:
        """Go back, or forward, to a snapshot, or to the bytes of one of the same game.

        No `START`, `Enter` or `Exit` system runs. The resources whose classes are in `keep` stay as
        they are. If the bytes are refused, the app is left untouched.
        """
        self.snapshots.restore(snapshot, keep)
        self.started = True

    @property
    def snapshots(self) -> Snapshotter:
        """What takes and restores this app's snapshots."""
        self._adopt()
        if self._snapshots is None:
            from engine.runtime.identity import identity_of
            from engine.runtime.snapshotter import Snapshotter

            identity = identity_of(self.entries, self.plugins, self._top_level)
            self._snapshots = Snapshotter(self.runner, identity, self._permanent)
        return self._snapshots

    def screenshot(self, renderer: str = "cpu") -> Surface:
        """The latest tick, drawn on a new surface of the `Window`'s size. It needs no display.

        With `renderer="gpu"` it is drawn through an off-screen OpenGL context.
        """
        self._prepare()
        canvas = self.world.resource(Canvas)
        self.draw(canvas.offscreen(renderer))
        return canvas.surface

    def schedule(self) -> list[Scheduled]:
        """Every system, in the order of running."""
        return in_order(self.entries)

    def close(self) -> None:
        """Close the world, and with it any connection or process that a plugin holds."""
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def draw(self, target: Surface | GpuFrame | None = None, alpha: float = 1.0) -> None:
        """Draw a frame that lies `alpha` of the way from the tick before to the latest."""
        self._prepare()
        canvas = self.world.resource(Canvas)
        canvas.begin(target, alpha)
        self.runner.run(Stage.DRAW)
        canvas.finish()

    def _adopt(self) -> None:
        if not self._adopted:
            self.runner.adopt(self.schedule())
            self._adopted, self._snapshots = True, None
            if not self.started:
                self._permanent.update(self.world.data.resources.by_kind)

    def _prepare(self) -> None:
        self._adopt()
        if not self.started:
            self.started = True
            self.runner.start()

    def take_systems(self, other: App) -> None:
        """Go on with the systems of another copy of this game, which has newer code."""
        self.entries, self.plugins = other.entries, other.plugins
        self.runner.pause_states = other.runner.pause_states
        self.runner.replace(self.schedule())
        self._top_level, self._snapshots = other._top_level, None

    def _insert_default_options(self, plugin: Callable[[App], object]) -> None:
        """A test that uses a game's plugin gets the `Options` that `engine run` would give."""
        kind: Any = getattr(sys.modules.get(plugin.__module__), "Options", None)
        if is_dataclass(kind) and kind not in self.world.data.resources.by_kind:
            with suppress(EngineError):  # one with no default is for the test to insert
                self.insert(make_options(cast(type, kind), {}))

    def _add_assets_beside(self, plugin: Callable[[App], object]) -> None:
        if file := getattr(sys.modules.get(plugin.__module__), "__file__", None):
            folder, folders = Path(file).parent / "assets", self.world.resource(Assets).folders
            if folder not in folders and folder.is_dir():
                folders.insert(-1, folder)


def inexact_state(app: App) -> str | None:
    """What the game has had that cannot be restored to the last bit, such as rigid bodies."""
    kinds = (kind for archetype in app.world.data.store.archetypes_seen for kind in archetype)
    return next((kind.__inexact__ for kind in kinds if hasattr(kind, "__inexact__")), None)


def function_of(plugin: Plugin) -> Callable[[App], object]:
    """The function that a plugin comes down to."""
    function = getattr(plugin, "plugin", None) if isinstance(plugin, ModuleType) else plugin
    if not callable(function) or isinstance(function, type):
        name = getattr(plugin, "__name__", plugin)
        raise EngineError(f"{name!r} has no `plugin`; define `def plugin(app: App) -> None` in it")
    return function


def _name(plugin: Callable[[App], object] | None) -> str:
    if plugin is None:
        return "app"
    module = plugin.__module__.removeprefix("engine._bundled.")
    name = getattr(plugin, "__name__", type(plugin).__name__)
    return module if name == "plugin" else f"{module}.{name}"


def _rank(plugin: Callable[[App], object] | None) -> int | None:
    name = built_in_plugin(plugin)
    return BUILT_IN_ORDER.index(name) if name in BUILT_IN_ORDER else None


def _several(value: Any) -> tuple[Any, ...]:
    single = isinstance(value, Enum | str) or not isinstance(value, Iterable)
    return (value,) if single else tuple(value)


def _states(when: States) -> tuple[Enum, ...]:
    states = _several(when)
    if not all(isinstance(state, Enum) for state in states):
        raise EngineError(f"when= is {when!r}; give a state such as Phase.PLAYING, or several")
    return states
