"""Calling a system: its parameters are filled from a world by their types."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from types import NoneType, UnionType
from typing import Any, Protocol, TypeAlias, TypeVar, Union, get_args, get_origin

import esper

from engine.columns.batch import Batch
from engine.columns.handle import Handle
from engine.ecs.events import EventQueue, EventReader, Events
from engine.ecs.mistakes import refuse_class
from engine.ecs.query import Query
from engine.ecs.resources import AutoResource, Resources, State, missing
from engine.ecs.store import Store
from engine.ecs.time import Time
from engine.errors import EngineError

T = TypeVar("T")

System: TypeAlias = Callable[..., Any] | esper.Processor

_REQUIRED = inspect.Parameter.empty


def name_of(system: System) -> str:
    """A function's name, or the class name of any other system."""
    return getattr(system, "__name__", type(system).__name__)


def parameters_of(system: System) -> list[inspect.Parameter]:
    """The parameters that the world has to fill. Refuses what cannot be a system."""
    if isinstance(system, esper.Processor):
        return []
    refuse_class(system, "system")
    if not callable(system):
        raise EngineError(f"{system!r} is not a system; pass the function itself, without ()")
    name = name_of(system)
    if inspect.isgeneratorfunction(system) or inspect.iscoroutinefunction(system):
        raise EngineError(f"system {name!r} would never run; make it a plain function")
    try:
        parameters = inspect.signature(system, eval_str=True).parameters.values()
    except NameError as error:
        raise EngineError(
            f"system {name!r} has an annotation that cannot be found ({error}); "
            "define or import it at the top of the module"
        ) from None
    for each in parameters:
        if each.annotation is _REQUIRED and each.default is _REQUIRED:
            raise EngineError(
                f"parameter {each.name!r} of system {name!r} has no type annotation; say what "
                f"it is, as in `{each.name}: World` or `{each.name}: Query[Transform]`"
            )
    return [each for each in parameters if each.annotation is not _REQUIRED]


class WorldData:
    """What a world holds. The engine's tools work on this, and games on the `World` around it.

    Systems run inside a `with` on it. Leaving that makes the changes that wait for a tick's end.
    """

    def __init__(self) -> None:
        self.store = Store()
        self.entities = self.store.entities
        self.resources = Resources()
        self.queues: defaultdict[type, EventQueue[Any]] = defaultdict(EventQueue)
        self.bound: dict[Any, BoundSystem] = {}
        """The systems that have been given to `world.run`."""
        self.run_readers: dict[str, EventReader[Any]] = {}
        """Their event readers, by a name that is the same in another process."""
        self.unclaimed_readers: dict[str, tuple[int, tuple[Any, ...]]] = {}
        """From a snapshot: the position and backlog of such readers that are yet to be made."""
        self.busy = 0
        """Above 0 while systems run: the depth of `with` statements on this object."""

    def __enter__(self) -> None:
        self.store.context.__enter__()
        self.busy += 1
        try:
            self.store.notice_raw_calls()
        except BaseException as error:
            self.__exit__(type(error))
            raise

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        try:
            if error is None and self.busy == 1:
                if self.store.context.to_delete:
                    self._delete_marked()
                if self.resources.pending:
                    self.resources.apply_pending()
        finally:
            self.busy -= 1
            self.store.context.__exit__()

    def adopt(self, key: object, system: BoundSystem) -> None:
        """Keep a system for `world.run`."""
        self.bound[key] = system
        for reader in system.readers:
            names = (f"run {system.name} {reader.kind.__name__} {n}" for n in count(1))
            name = next(name for name in names if name not in self.run_readers)
            self.run_readers[name] = reader
            reader.position, backlog = self.unclaimed_readers.pop(name, (0, ()))
            reader.backlog += backlog

    def _delete_marked(self) -> None:
        to_delete = self.store.context.to_delete
        for entity in sorted(to_delete):
            if entity in self.entities:
                self.store.despawn(entity)
        to_delete.clear()


class Host(Protocol):
    """What a system needs of its `World`."""

    data: WorldData

    def resource(self, kind: type[T]) -> T: ...


class BoundSystem:
    """A system with its arguments from one world. Run it inside `with world.data`."""

    def __init__(self, system: System, parameters: list[inspect.Parameter], world: Host) -> None:
        self.readers: list[EventReader[Any]] = []
        self.name, self._world = name_of(system), world
        self._store, self._resources = world.data.store, world.data.resources
        self._context = self._store.context
        self._arguments: dict[str, Any] = {}
        self._wanted: list[tuple[str, type, Any]] = []
        """For each resource: the parameter, the type, and what to pass in its absence."""
        self._states: list[type] = []
        self._automatic: list[type] = []
        self._not_unpacked: list[type] = []
        """The plain components that its batches list."""
        self._version = -1
        if isinstance(system, esper.Processor):
            esper.add_processor(system, system.priority)
            self._call: Callable[..., Any] = lambda: system.process(world.resource(Time).dt)
        else:
            self._call = system
        for parameter in parameters:
            self._bind(parameter.name, parameter.annotation, parameter.default)

    def run(self) -> Any:
        """Call the system, and return its result."""
        if self._version != self._resources.version:
            self._look_up_resources()
        for reader in self.readers:
            reader.advance()
        try:
            return self._call(**self._arguments)
        except ValueError as error:
            if self._not_unpacked and str(error).startswith("not enough values to unpack"):
                names = " and ".join(kind.__name__ for kind in self._not_unpacked)
                error.add_note(
                    f"a Batch unpacks into its @columnar components only, and {names} is not one; "
                    "make it @columnar, or ask for a Query"
                )
            raise
        finally:
            if self._context.was_disturbed():
                self._context.make_current()
                self._store.notice_raw_calls()

    def asks_for(self, kind: type) -> bool:
        """Whether this resource is one of its parameters."""
        return any(wanted is kind for _, wanted, _ in self._wanted)

    def keep_events(self) -> None:
        """Show this system the events sent so far, however many ticks pass before it runs."""
        for reader in self.readers:
            reader.keep()

    def skip_events(self) -> None:
        """Never show this system the events sent since `keep_events`."""
        for reader in self.readers:
            reader.skip()

    def drop_events(self) -> None:
        """Never show this system the events sent so far."""
        for reader in self.readers:
            reader.advance()

    def read_on_from(self, other: BoundSystem) -> None:
        """Show this system the events that `other` has not seen."""
        old = {reader.kind: reader for reader in other.readers}
        for reader in self.readers:
            if reader.kind in old:
                reader.position = old[reader.kind].position
                reader.backlog += old[reader.kind].backlog

    def _bind(self, name: str, hint: Any, default: Any) -> None:
        world, form, terms = self._world, get_origin(hint), get_args(hint)
        if hint is type(world):
            self._arguments[name] = world
        elif form in (Query, Batch):
            self._arguments[name] = self._store.view(form, terms)
            if form is Batch:
                kinds = (term for term in terms if isinstance(term, type))
                self._not_unpacked += [kind for kind in kinds if not issubclass(kind, Handle)]
        elif form is Events:
            if not isinstance(kind := terms[0], type):
                raise EngineError(f"Events takes one class, not {kind!r}; add a parameter for each")
            self.readers.append(EventReader(kind, world.data.queues[kind]))
            self._arguments[name] = Events(self.readers[-1])
        elif form is State:
            self._arguments[name] = State(terms[0], self._resources)
            self._states.append(terms[0])
        elif form in (Union, UnionType) and terms[1:] == (NoneType,):
            self._wanted.append((name, terms[0], None))
        elif isinstance(hint, type) and hint not in (Query, Batch, Events, State):
            self._wanted.append((name, hint, default))
            if issubclass(hint, AutoResource):
                self._automatic.append(hint)
                world.resource(hint)  # now, so that the state is the same if this never runs
        else:
            raise EngineError(
                f"parameter {name!r} of system {self.name!r} is a {hint}, which the world cannot "
                "fill; use World, Query[...], Batch[...], Events[...], State[...] or a resource"
            )

    def _look_up_resources(self) -> None:
        resources = self._resources
        for kind in self._automatic:  # a cache may have been dropped
            self._world.resource(kind)
        needed = [kind for _, kind, default in self._wanted if default is _REQUIRED]
        for kind in (*self._states, *needed):
            if kind not in resources.by_kind:
                error = missing(kind, f"system {self.name!r}")
                spawned = any(kind in own for own in self._store.entities.values())
                if spawned and not issubclass(kind, Handle):
                    raise EngineError(f"{error}, or ask for the components: Query[{kind.__name__}]")
                raise error
        for name, kind, default in self._wanted:
            self._arguments[name] = resources.by_kind.get(kind, default)
        self._version = resources.version
