"""Running a schedule on a world: ticks, frames, pauses and changes of state."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial
from itertools import chain

from esper import Processor

from engine.ecs.resources import missing
from engine.ecs.systems import BoundSystem
from engine.ecs.time import Time
from engine.ecs.world import World
from engine.errors import EngineError
from engine.kernels.kernel import compiling_at_once
from engine.resources.input import Input
from engine.runtime.schedule import TICK, Enter, Exit, Moment, Scheduled, Stage

_MAX_CHANGES = 100


class Observer:
    """Base of a tool that watches an app run, such as a profiler. Add it to `app.observers`."""

    def before_tick(self) -> None:
        """Called when the tick's input is complete and no system has run."""

    def after_tick(self) -> None:
        """Called when the tick and its changes of state are over."""

    def after_restore(self) -> None:
        """Called when a snapshot has been restored between two ticks."""

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        """Called in place of each system. It must call `run`."""
        run()


class Runner:
    """Runs the systems whose `when=` holds and that no pause stops, in order."""

    def __init__(self, world: World, observers: list[Observer]) -> None:
        self.world, self.observers = world, observers
        self.bound: dict[Scheduled, BoundSystem] = {}
        self.entered: dict[type, Enum] = {}
        """The states whose `Enter` systems have run."""
        self.pause_states: list[Enum] = []
        self.deferred: list[Callable[[], object]] = []
        """What to call once the current tick is over."""
        self.in_tick = False
        self._data = world.data
        self._resources = world.data.resources.by_kind
        self._version = -1
        self._enabled: dict[Scheduled, None] = {}
        self._tick_systems: list[Scheduled] = []
        self._paused_systems: list[BoundSystem] = []
        self._draw_systems: list[BoundSystem] = []

    def adopt(self, schedule: list[Scheduled]) -> None:
        """Run this schedule from now on."""
        with self._data:
            self.bound = {
                e: self.bound.get(e) or BoundSystem(e.system, e.parameters, self.world)
                for e in schedule
            }
        self.select_systems()

    def replace(self, schedule: list[Scheduled]) -> None:
        """Adopt new versions of the systems. Each reads events on from where the old one was."""
        by_name = {(entry.moment, entry.plugin, entry.name): entry for entry in self.bound}
        bound, was_enabled = self.bound, self._enabled
        pairs = [(new, by_name.get((new.moment, new.plugin, new.name))) for new in schedule]
        for new, old in pairs:
            if old and type(new.system) is type(old.system) and isinstance(new.system, Processor):
                new.system = old.system  # it may hold state, and its class has the new code
        self.adopt(schedule)
        for new, old in pairs:
            if old in was_enabled:
                self.bound[new].read_on_from(bound[old])

    def start(self) -> None:
        """Run `START`, and enter the first states."""
        self.run(Stage.START)
        self._change_states()
        for entry in self.bound:
            for state in (*chain(*entry.gates), getattr(entry.moment, "state", None)):
                if state is not None and type(state) not in self.entered:
                    raise missing(type(state), f"system {entry.name!r}")
        for state in self.pause_states:
            if type(state) not in self.entered:
                raise missing(type(state), "app.pause")

    def tick(self, *, check: bool) -> None:
        """Run one tick."""
        self._change_states()
        for observer in self.observers:
            observer.before_tick()
        self.in_tick = True
        try:
            self._simulate()
            if check:
                self.run(Stage.CHECK)
            self._resources[Time].tick += 1
            self._resources[Input].feed.end_tick()
            while self.deferred:
                self.deferred.pop(0)()
        finally:
            self.in_tick = False
            self.deferred.clear()
        for observer in self.observers:
            observer.after_tick()

    def run(self, *moments: Moment) -> None:
        """Run the enabled systems of these stages, or of entering or leaving a state."""
        self._run([e for moment in moments for e in self._enabled if e.moment == moment])

    def select_systems(self) -> None:
        """Work out which systems run in the current states."""
        current = self._resources
        was_enabled = self._enabled
        self._enabled = {
            entry: None
            for entry in self.bound
            if all(any(current.get(type(s)) is s for s in gate) for gate in entry.gates)
        }
        pauses = [state for state in self.pause_states if current.get(type(state)) is state]
        self._tick_systems, self._paused_systems, self._draw_systems = [], [], []
        for entry in self._enabled:
            system = self.bound[entry]
            if entry.moment in TICK and (not pauses or entry.runs_during(pauses)):
                self._tick_systems.append(entry)
            elif entry.moment in TICK and system.readers:
                self._paused_systems.append(system)
            elif entry.moment is Stage.DRAW and system.readers:
                self._draw_systems.append(system)
            if self._version >= 0 and entry not in was_enabled:
                system.drop_events()

    def resume(self, entered: dict[type, Enum]) -> None:
        """Go on from a snapshot that was taken in these states, without leaving or entering any."""
        self.entered = dict(entered)
        self._version = 0  # so that a change of state that was still to be made is noticed
        self.select_systems()

    def _simulate(self) -> None:
        paused = self._paused_systems
        for system in self._draw_systems + paused:
            system.keep_events()
        for queue in self._data.queues.values():
            if queue.chunks:
                queue.begin_tick()
        self._run(self._tick_systems)
        for system in paused:  # a click on the pause menu is not for the game
            system.skip_events()
        self._change_states()

    def _run(self, entries: list[Scheduled]) -> None:
        time = self._resources[Time]
        # A scene that is large from the start waits for the compiler, up to the frame that follows
        # its first tick. One that grows later plays on meanwhile.
        opening = time.tick == 0 or (time.tick == 1 and entries is not self._tick_systems)
        token = compiling_at_once.set(True) if opening else None
        try:
            with self._data:
                wrappers = self.observers and [*filter(_wraps_systems, self.observers)]
                for entry in entries:
                    try:
                        if wrappers:
                            self._run_observed(entry, wrappers)
                        else:
                            self.bound[entry].run()
                    except Exception as error:
                        error.add_note(f"in {entry.label}, tick {time.tick}")
                        raise
        finally:
            if token is not None:
                compiling_at_once.reset(token)

    def _run_observed(self, entry: Scheduled, observers: list[Observer]) -> None:
        run: Callable[[], object] = self.bound[entry].run
        for observer in observers:
            run = partial(observer.run_system, entry, run)
        run()

    def _change_states(self) -> None:
        resources = self._data.resources
        if self._version == resources.version:
            return
        for _ in range(_MAX_CHANGES):
            changed = [
                state
                for kind, state in resources.by_kind.items()
                if isinstance(state, Enum) and self.entered.get(kind) is not state
            ]
            if not changed:
                self._version = resources.version
                return
            state = changed[0]
            if (old := self.entered.get(type(state))) is not None:
                self.run(Exit(old), Exit())
            self.entered[type(state)] = state
            self.select_systems()
            self.run(Enter(state), Enter())
        raise EngineError(
            f"{type(state).__name__} never settles: its Enter systems keep changing it; "
            "change it from a system in a stage instead"
        )


def _wraps_systems(observer: Observer) -> bool:
    """One that watches only ticks, as the recorder does, must not slow each system."""
    return type(observer).run_system is not Observer.run_system
