"""Parents and their children."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from engine import EngineError, Entity, Query, World
from plugins.movement import Transform, teleport, teleported


@dataclass
class Child:
    """Keeps the entity at an offset from `parent`, and despawns it when that has gone.

    It is given a `Transform` if it has none. Move it by these fields, as that is overwritten.
    """

    parent: Entity
    x: float = 0
    y: float = 0
    angle: float = 0
    _: KW_ONLY
    turns: bool = True
    """Whether the offset and angle turn with the parent, as a turret does and a name tag not."""

    def __post_init__(self) -> None:
        if not hasattr(self.parent, "__index__"):
            raise EngineError(f"the parent is {self.parent!r}; give what world.spawn returned")


def children(world: World, parent: Entity) -> list[Entity]:
    """The entities whose `Child` names this parent, in entity order."""
    return [entity for entity, child in world.query(Entity, Child) if child.parent == parent]


def follow_parents(family: Query[Entity, Child], world: World) -> None:
    """Despawn each child whose parent has gone, and put the others in their places."""
    for entity, child in _eldest_first(dict(iter(family))):
        if not world.alive(child.parent):
            world.despawn(entity)
        elif world.has(child.parent, Transform):
            if not world.has(entity, Transform):
                world.add(entity, Transform())
            _place(world.get(entity, Transform), child, world.get(child.parent, Transform))


def _eldest_first(waiting: dict[Entity, Child]) -> Iterator[tuple[Entity, Child]]:
    """Each child after its parent, so that no generation lags a tick."""
    for entity in list(waiting):
        line: dict[Entity, Child] = {}
        while entity in waiting:
            line[entity] = waiting.pop(entity)
            entity = line[entity].parent
        if entity in line:
            raise EngineError(f"entity {entity} is its own ancestor; remove one Child on the way")
        yield from reversed(line.items())


def _place(own: Transform, child: Child, parent: Transform) -> None:
    heading = parent.angle if child.turns else 0
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    x, y = parent.x + child.x * cos - child.y * sin, parent.y + child.x * sin + child.y * cos
    own.x, own.y, own.angle = x, y, heading + child.angle
    if teleported(parent):
        teleport(own, x, y)
