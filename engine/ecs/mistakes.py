"""Errors for the common mistakes with entities, components and resources."""

from engine.errors import EngineError


def refuse_class(value: object, role: str) -> None:
    """Catch the commonest mistake: a class where an instance of it belongs."""
    if isinstance(value, type):
        raise EngineError(
            f"the {role} {value.__name__} is a class, not an instance; "
            f"did you mean {example_of(value)}?"
        )


def example_of(kind: type) -> str:
    """How an instance is written: a call, or an enum's first member."""
    members = getattr(kind, "__members__", None)
    return f"{kind.__name__}.{next(iter(members))}" if members else f"{kind.__name__}()"


def check_components(components: tuple[object, ...]) -> None:
    """Refuse what cannot be the components of one entity."""
    kinds = tuple(map(type, components))
    for component, kind in zip(components, kinds, strict=True):
        refuse_class(component, "component")
        if kind.__module__ == "builtins":
            fix = "unpack it with *" if kind in (list, tuple) else "wrap it in a dataclass"
            raise EngineError(f"a {kind.__name__} cannot be a component; {fix}")
        if kinds.count(kind) > 1:
            raise EngineError(f"an entity has one {kind.__name__} at most; spawn a second one")


def check_entity(value: object) -> None:
    """None passes, as the entity that nothing has: a target not yet chosen, say."""
    if value is not None and not hasattr(value, "__index__"):
        raise not_an_entity(value)


def check_component_class(value: object) -> None:
    if not isinstance(value, type):
        name = type(value).__name__
        raise EngineError(f"{value!r} is not a component class; give {name} itself, without ()")


def not_an_entity(value: object) -> EngineError:
    return EngineError(
        f"{value!r} is not an entity; use what spawn returned, or list Entity in the query"
    )


def already_attached(component: object) -> EngineError:
    name = type(component).__name__
    return EngineError(f"this {name} is already on an entity; give each entity a {name} of its own")
