"""Where a map's layers go among the layers of sprites."""

from plugins.tiles.model import Layer, MapData

PROPERTY = "sprite_layer"
STEP = 2**-10
"""Small enough for all of a map's layers to fit between two whole numbers."""


def stated_depth(layer: Layer) -> float | None:
    value = layer.properties.get(PROPERTY)
    return value if type(value) in (int, float) else None


def depths(data: MapData, lowest: float) -> dict[Layer, float]:
    """Each layer is a step above the one before, unless it has the property `sprite_layer`."""
    found, depth = {}, lowest
    for layer in data.layers:
        stated = stated_depth(layer)
        found[layer] = depth if stated is None else stated
        depth = found[layer] + STEP
    return found
