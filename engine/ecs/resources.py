"""The one object of each type that a world holds, and the states among them."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, get_args, get_origin

from engine.columns.handle import Handle
from engine.ecs.mistakes import example_of, refuse_class
from engine.errors import EngineError

S = TypeVar("S", bound=Enum)


class AutoResource:
    """Base of a resource that the world makes when it is first asked for.

    A system that needs only such resources runs alone with no set-up.
    """

    __slots__ = ()

    @classmethod
    def create(cls, world: Any) -> Self:
        """Make the instance for this `World`. Override this if the constructor takes arguments."""
        return cls()


class Transient:
    """Base of a resource or component that is not game state, such as a connection.

    `state()` and snapshots leave it out, and `app.restore` leaves it alone. So nothing in it that
    changes may decide a later tick.
    """

    __slots__ = ()


class Cache(AutoResource, Transient):
    """Base of a resource that holds only what can be worked out again from the state.

    It may be thrown away between any two ticks, and is then made anew. It outlives `app.restore`,
    so it must check itself against what the world holds, and never against the tick number.
    """

    __slots__ = ()

    def after_restore(self, world: Any) -> None:
        """Called with the `World` once a snapshot has been restored into it."""


class Resources:
    """Resources by type. A change of state waits in `pending` until the tick is over."""

    def __init__(self) -> None:
        self.by_kind: dict[type, Any] = {}
        self.pending: dict[type, Enum] = {}
        self.version = 0
        """Goes up with each insertion, so that systems know to look their resources up again."""

    def put(self, resource: object) -> None:
        refuse_class(resource, "resource")
        if type(resource).__module__ == "builtins":
            name = type(resource).__name__
            raise EngineError(f"a {name} cannot be a resource; wrap it in a dataclass")
        self.by_kind[type(resource)] = resource
        self.version += 1

    def replace(self, by_kind: dict[type, Any], pending: dict[type, Enum]) -> None:
        """Have exactly these resources, and these changes of state to come."""
        if len(by_kind) != len(self.by_kind) or any(
            self.by_kind.get(kind) is not resource for kind, resource in by_kind.items()
        ):
            self.by_kind.clear()
            self.by_kind.update(by_kind)
            self.version += 1
        self.pending.clear()
        self.pending.update(pending)

    def drop_caches(self) -> None:
        """Throw away each `Cache`."""
        for kind in [kind for kind in self.by_kind if issubclass(kind, Cache)]:
            del self.by_kind[kind]
        self.version += 1

    def apply_pending(self) -> None:
        for state in self.pending.values():
            self.put(state)
        self.pending.clear()


class State(Generic[S]):
    """A system parameter to read and change the state of type `S`."""

    def __init__(self, kind: type[S], resources: Resources) -> None:
        self._kind, self._resources = kind, resources

    @property
    def current(self) -> S:
        """The state during this tick."""
        state: S = self._resources.by_kind[self._kind]
        return state

    def set(self, state: S) -> None:
        """Change to `state` once this tick is over. The last call in a tick wins."""
        if not isinstance(state, self._kind):
            name = self._kind.__name__
            raise EngineError(f"State[{name}] cannot be set to {state!r}; give a member of {name}")
        self._resources.pending[self._kind] = state

    if not TYPE_CHECKING:  # so that a type checker still refuses the comparison

        def __eq__(self, other):
            if isinstance(other, Enum):
                raise EngineError(f"a State is never equal to {other}; compare its `.current`")
            return NotImplemented

        __hash__ = object.__hash__


def not_a_kind(asked: object) -> EngineError:
    """The error for asking `world.resource` for what is no class."""
    fix = "give its class, as in world.resource(Time)"
    if get_origin(asked) is State:
        name = get_args(asked)[0].__name__
        fix = f"world.resource({name}) reads the state, and world.insert changes it"
    elif get_origin(asked) is not None:
        fix = "outside a system's parameters, use world.query, world.batch or world.events"
    return EngineError(f"{asked!r} is not a resource class; {fix}")


def missing(kind: type, asker: str) -> EngineError:
    """The error for a resource that nobody inserted."""
    name = kind.__name__
    fix = f"call app.insert({example_of(kind)})"
    if issubclass(kind, Handle):
        fix = f"it is a component, so ask for Query[{name}]"
    elif getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        fix += f", or if it is an event ask for Events[{name}]"
    elif kind.__module__ == "engine.runtime.app":
        fix = "a system works on the World instead"
    return EngineError(f"{asker} asks for {name}, which no plugin inserted; {fix}")
