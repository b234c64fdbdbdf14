"""Calling a system: its parameters are filled from a world by their types."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, TypeAlias, Union, get_args, get_origin

import esper

from engine.columns.batch import Batch
from engine.columns.handle import Handle
from engine.ecs.events import Events
from engine.ecs.query import Query
from engine.ecs.resources import AutoResource, State, missing
from engine.ecs.store import refuse_class
from engine.errors import EngineError
from engine.resources.time import Time

if TYPE_CHECKING:
    from engine.ecs.world import World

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


class Bound:
    """A system with its arguments from one world. Call it inside that world's context."""

    def __init__(self, system: System, world: World) -> None:
        self._world, self._name = world, name_of(system)
        self._arguments: dict[str, Any] = {}
        self._readers: list[Events[Any]] = []
        self._wanted: list[tuple[str, type, Any]] = []
        """For each resource: the parameter, the type, and what to pass in its absence."""
        self._states: list[type] = []
        self._version = -1
        if isinstance(system, esper.Processor):
            esper.add_processor(system, system.priority)
            self._call: Callable[..., Any] = lambda: system.process(world.resource(Time).dt)
        else:
            self._call = system
        for parameter in parameters_of(system):
            self._bind(parameter.name, parameter.annotation, parameter.default)

    def __call__(self) -> Any:
        world = self._world
        if self._version != world._resources.version:
            self._look_up_resources()
        for reader in self._readers:
            reader._advance()
        try:
            return self._call(**self._arguments)
        finally:
            world._store.notice_raw_calls()

    def keep_events(self) -> None:
        """Show this system the events sent so far, however many ticks pass before it runs."""
        for reader in self._readers:
            reader._keep()

    def drop_events(self) -> None:
        """Never show this system the events sent so far."""
        for reader in self._readers:
            reader._advance()

    def read_on_from(self, other: Bound) -> None:
        """Show this system the events that `other` has not seen."""
        seen = {reader._kind: reader._end for reader in other._readers}
        for reader in self._readers:
            reader._end = seen.get(reader._kind, reader._end)

    def _bind(self, name: str, hint: Any, default: Any) -> None:
        world, form, terms = self._world, get_origin(hint), get_args(hint)
        if hint is type(world):
            self._arguments[name] = world
        elif form in (Query, Batch):
            self._arguments[name] = world._store.view(form, terms)
        elif form is Events:
            self._arguments[name] = reader = Events(terms[0], world._channels[terms[0]])
            self._readers.append(reader)
        elif form is State:
            self._arguments[name] = State(terms[0], world._resources)
            self._states.append(terms[0])
        elif form in (Union, UnionType) and terms[1:] == (NoneType,):
            self._wanted.append((name, terms[0], None))
        elif isinstance(hint, type) and hint not in (Query, Batch, Events, State):
            self._wanted.append((name, hint, default))
            if issubclass(hint, AutoResource):
                world.resource(hint)  # now, so that the state is the same if this never runs
        else:
            raise EngineError(
                f"parameter {name!r} of system {self._name!r} is a {hint}, which the world cannot "
                "fill; use World, Query[...], Batch[...], Events[...], State[...] or a resource"
            )

    def _look_up_resources(self) -> None:
        resources = self._world._resources
        needed = [kind for _, kind, default in self._wanted if default is _REQUIRED]
        for kind in (*self._states, *needed):
            if kind not in resources.by_kind:
                error = missing(kind, f"system {self._name!r}")
                spawned = any(kind in own for own in self._world._store.entities.values())
                if spawned and not issubclass(kind, Handle):
                    raise EngineError(f"{error}, or ask for the components: Query[{kind.__name__}]")
                raise error
        for name, kind, default in self._wanted:
            self._arguments[name] = resources.by_kind.get(kind, default)
        self._version = resources.version
