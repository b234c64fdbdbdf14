"""Running a schedule on a world: ticks, frames and changes of state."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial
from itertools import chain

from esper import Processor

from engine.ecs.resources import missing
from engine.ecs.systems import Bound
from engine.ecs.world import World
from engine.errors import EngineError
from engine.kernels.kernel import compiling_at_once
from engine.resources.input import Input
from engine.resources.time import Time
from engine.runtime.schedule import TICK, Enter, Exit, Moment, Scheduled, Stage

_MAX_CHANGES = 100


class Observer:
    """Base of a tool that watches an app run, such as a profiler. Add it to `app.observers`."""

    def before_tick(self) -> None:
        """Called when the tick's input is complete and no system has run."""

    def after_tick(self) -> None:
        """Called when the tick and its changes of state are over."""

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        """Called in place of each system. It must call `run`."""
        run()


class Runner:
    """Runs the systems whose `when=` holds, in order."""

    def __init__(self, world: World, observers: list[Observer]) -> None:
        self._world, self._observers = world, observers
        self._bound: dict[Scheduled, Bound] = {}
        self._states: dict[type, Enum] = {}
        """The states whose `Enter` systems have run."""
        self._version = -1
        self._open: dict[Scheduled, None] = {}
        self._in_tick: list[Scheduled] = []
        self._in_frame: list[Bound] = []

    def adopt(self, schedule: list[Scheduled]) -> None:
        """Run this schedule from now on."""
        with self._world._working():
            self._bound = {e: self._bound.get(e) or Bound(e.system, self._world) for e in schedule}
        self._open_gates()

    def replace(self, schedule: list[Scheduled]) -> None:
        """Adopt new versions of the systems. Each reads events on from where its namesake was."""
        old = {(entry.moment, entry.plugin, entry.name): entry for entry in self._bound}
        bound, was_open = self._bound, self._open
        heirs = {new: old.get((new.moment, new.plugin, new.name)) for new in schedule}
        for new, namesake in heirs.items():
            if (
                namesake
                and type(new.system) is type(namesake.system)
                and isinstance(new.system, Processor)
            ):
                new.system = namesake.system  # it may hold state, and its class has the new code
        self.adopt(schedule)
        for new, namesake in heirs.items():
            if namesake in was_open:
                self._bound[new].read_on_from(bound[namesake])

    def start(self) -> None:
        self.run(Stage.START)
        self._change_states()
        for entry in self._bound:
            for state in (*chain(*entry.gates), getattr(entry.moment, "state", None)):
                if state is not None and type(state) not in self._states:
                    raise missing(type(state), f"system {entry.name!r}")

    def tick(self, *, check: bool) -> None:
        world = self._world
        self._change_states()
        for observer in self._observers:
            observer.before_tick()
        for system in self._in_frame:
            system.keep_events()
        for channel in world._channels.values():
            channel.begin_tick()
        self._run(self._in_tick)
        self._change_states()
        if check:
            self.run(Stage.CHECK)
        world.resource(Time).tick += 1
        world.resource(Input)._end_tick()
        for observer in self._observers:
            observer.after_tick()

    def run(self, *moments: Moment) -> None:
        self._run([entry for moment in moments for entry in self._open if entry.moment == moment])

    def _run(self, entries: list[Scheduled]) -> None:
        time = self._world.resource(Time)
        # A scene that is large from the start waits for the compiler, up to the frame that follows
        # its first tick. One that grows later plays on meanwhile.
        opening = time.tick == 0 or (time.tick == 1 and entries is not self._in_tick)
        token = compiling_at_once.set(True) if opening else None
        try:
            with self._world._working():
                wrappers = self._observers and [*filter(_wraps_systems, self._observers)]
                for entry in entries:
                    run: Callable[[], object] = self._bound[entry]
                    for observer in wrappers:
                        run = partial(observer.run_system, entry, run)
                    try:
                        run()
                    except Exception as error:
                        error.add_note(
                            f"in system {entry.name!r} ({entry.moment}), tick {time.tick}"
                        )
                        raise
        finally:
            if token is not None:
                compiling_at_once.reset(token)

    def _change_states(self) -> None:
        resources = self._world._resources
        if self._version == resources.version:
            return
        for _ in range(_MAX_CHANGES):
            changed = [
                state
                for kind, state in resources.by_kind.items()
                if isinstance(state, Enum) and self._states.get(kind) is not state
            ]
            if not changed:
                self._version = resources.version
                return
            state = changed[0]
            if (old := self._states.get(type(state))) is not None:
                self.run(Exit(old), Exit())
            self._states[type(state)] = state
            self._open_gates()
            self.run(Enter(state), Enter())
        raise EngineError(
            f"{type(state).__name__} never settles: its Enter systems keep changing it; "
            "change it from a system in a stage instead"
        )

    def _open_gates(self) -> None:
        was_open = self._open
        self._open = dict.fromkeys(filter(self._admits, self._bound))
        self._in_tick = [entry for entry in self._open if entry.moment in TICK]
        self._in_frame = [self._bound[entry] for entry in self._open if entry.moment is Stage.DRAW]
        if self._version >= 0:
            for entry in self._open.keys() - was_open.keys():
                self._bound[entry].drop_events()

    def _admits(self, entry: Scheduled) -> bool:
        current = self._world._resources.by_kind
        return all(any(current.get(type(s)) is s for s in gate) for gate in entry.gates)


def _wraps_systems(observer: Observer) -> bool:
    """One that watches only ticks, as the recorder does, must not slow each system."""
    return type(observer).run_system is not Observer.run_system
