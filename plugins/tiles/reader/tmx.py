"""Converting Tiled's XML formats (TMX, TSX and TX) to the shape of its JSON formats."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from engine import EngineError
from plugins.tiles.reader.limits import MAX_DEPTH, MAX_ELEMENTS

_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}


def parse_xml(data: bytes, encoding: str | None) -> dict[str, Any]:
    """The document as JSON data, with the root's tag as `type`. Numbers stay strings."""
    parser, builder = expat.ParserCreate(encoding), _Builder()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.tree.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(data, True)
    except EngineError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: its encoding
        raise EngineError(f"it is not valid XML ({error}); save it again from Tiled") from None
    root = builder.tree.close()
    return _convert(root) | {"type": root.tag}


def _refuse_declaration(*_: object) -> None:
    """A few of these can expand to gigabytes, or name another file to read."""
    raise EngineError(
        "it declares an XML entity or attribute list, which Tiled never does; remove its DOCTYPE"
    )


class _Builder:
    """Builds the element tree within the limits. Cells saved as elements become CSV text."""

    def __init__(self) -> None:
        self.tree = TreeBuilder()
        self._open: list[str] = []
        self._elements = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._is_cell(tag):
            self.tree.data(f"{attributes.get('gid', 0)},")
        else:
            self.tree.start(tag, attributes)
            self._elements += 1
        self._open.append(tag)
        if self._elements > MAX_ELEMENTS:
            raise EngineError(f"it has over {MAX_ELEMENTS:,} elements; split the map")
        if len(self._open) > MAX_DEPTH:
            raise EngineError(f"it is nested over {MAX_DEPTH} deep; use fewer groups")

    def end(self, tag: str) -> None:
        self._open.pop()
        if not self._is_cell(tag):
            self.tree.end(tag)

    def _is_cell(self, tag: str) -> bool:
        return tag == "tile" and self._open[-1:] in (["data"], ["chunk"])


def _convert(element: Element) -> dict[str, Any]:
    found: dict[str, Any] = {}
    lists: dict[str, list[Any]] = {}
    for child in element:
        match child.tag:
            case "tileset" | "object" if element.tag == "template":
                found[child.tag] = _convert(child)
            case "objectgroup" if element.tag == "tile":
                found[child.tag] = _convert(child)
            case tag if tag in _LISTS:
                lists.setdefault(_LISTS[tag], []).append(_convert(child))
            case tag if tag in _LAYERS:
                lists.setdefault("layers", []).append(_convert(child) | {"type": _LAYERS[tag]})
            case "properties":
                lists.setdefault("properties", []).extend(map(_property, child))
            case "data":
                chunks = [each.attrib | {"data": each.text or ""} for each in child.iter("chunk")]
                found |= child.attrib | {"data": child.text or "", "chunks": chunks}
            case "image":
                if child.find("data") is not None:
                    raise EngineError("it has an embedded image; save the image as a file")
                found["image"] = child.get("source", "")
                found["transparentcolor"] = child.get("trans", "")
            case "animation":
                found[child.tag] = [frame.attrib for frame in child]
            case "tileoffset" | "grid":
                found[child.tag] = child.attrib
            case "ellipse" | "capsule" | "point":
                found[child.tag] = True
            case "polygon" | "polyline":
                pairs = (pair.partition(",") for pair in child.get("points", "").split())
                found[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
            case "text":
                found[child.tag] = {"text": child.text or ""}
    return element.attrib | found | lists


def _property(element: Element) -> dict[str, Any]:
    kind = element.get("type", "string")
    value: object = element.get("value", element.text or "")  # text with line breaks is the body
    if kind == "class":
        value = [_property(member) for member in element.iterfind("properties/property")]
    elif kind == "list":
        value = [_property(item) for item in element.iterfind("item")]
    return {"name": element.get("name", ""), "type": kind, "value": value}
