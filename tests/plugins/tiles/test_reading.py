"""`read_map` on maps as Tiled's versions save them."""

import codecs

import pytest
from pytest import approx

from plugins.tiles import read_map
from tests.plugins.tiles.maps import (
    H,
    element,
    layer,
    obj,
    objects,
    packed,
    properties,
    tileset,
)

CELLS = [[1, 0, 3], [H | 4, 64, 0]]
FLAT = [gid for row in CELLS for gid in row]
SHEET = {"firstgid": 1, "image": "sheet.png", "tilewidth": 16, "tileheight": 16}


def json_map(*layers, **fields):
    size = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16}
    return size | {"tilesets": [SHEET], "layers": list(layers)} | fields


def only_object(folder, *parts, **attributes):
    (found,) = read_map(folder.map(*parts, **attributes)).objects
    return found


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_base64_cells_read_alike_in_both_formats(folder, compression):
    fields = {"encoding": "base64", "compression": compression}
    text = packed(CELLS, compression)
    data = element("data", f"\n   {text[:8]}\n{text[8:]}\n  ", **fields)
    tmx = folder.map(tileset(), element("layer", data), width=3, height=2)
    tmj = folder.write("map.tmj", json_map({"type": "tilelayer", "data": text} | fields))
    assert [read_map(each).layers[0].cells.tolist() for each in (tmx, tmj)] == [CELLS, CELLS]


def test_cells_read_as_csv_as_elements_and_as_an_array(folder):
    listed = "\n".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in FLAT)
    plain = element("layer", f"<data>{listed}</data>")
    for path in (
        folder.level(CELLS),
        folder.map(tileset(), plain, name="plain.tmx", width=3, height=2),
        folder.write("map.json", json_map({"type": "tilelayer", "data": FLAT})),
    ):
        data = read_map(path)
        assert (data.size, data.layers[0].cells.tolist()) == ((48, 32), CELLS)


@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"\n\n{text}\n\n".encode(),
        lambda text: f"\ufeff\r\n{text}".encode(),
    ],
)
def test_a_file_saved_by_a_text_editor_reads_like_a_clean_one(folder, name, save):
    folder.level(CELLS, "", properties(title="Château 城"))
    listed = [{"name": "title", "type": "string", "value": "Château 城"}]
    folder.write("map.json", json_map({"type": "tilelayer", "data": FLAT}, properties=listed))
    data = read_map(folder.write(name, save((folder.path / name).read_text("utf-8"))))
    assert (data.properties, data.layers[0].cells.tolist()) == ({"title": "Château 城"}, CELLS)


def test_xml_may_declare_another_encoding(folder):
    text = folder.level(CELLS, "", properties(title="Château")).read_text("utf-8")
    path = folder.write("map.tmx", text.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    assert read_map(path).properties == {"title": "Château"}


def test_an_old_doctype_is_passed_over(folder):
    text = folder.level(CELLS).read_text("utf-8")
    doctype = '<!DOCTYPE map SYSTEM "map.dtd">\n<map'
    assert read_map(folder.write("map.tmx", text.replace("<map", doctype))).size == (48, 32)


def test_properties_have_their_types(folder):
    listed = """<properties>
        <property name="s" value="007"/><property name="lines">one\ntwo</property>
        <property name="i" type="int" value="-3"/><property name="f" type="float" value="2"/>
        <property name="b" type="bool" value="false"/><property name="o" type="object" value="7"/>
        <property name="c" type="color" value="#80ff0000"/>
        <property name="opaque" type="color" value="#ff0000"/>
        <property name="unset" type="color" value=""/>
        <property name="next" type="file" value="more\\two.tmx"/>
        <property name="k" type="class" propertytype="Door"><properties>
          <property name="in" type="class"><properties>
            <property name="n" type="int" value="1"/></properties></property>
        </properties></property>
        <property name="l" type="list"><item type="int" value="1"/><item value="a"/></property>
    </properties>"""
    found = read_map(folder.map(listed)).properties
    assert found == {
        "s": "007",
        "lines": "one\ntwo",
        "i": -3,
        "f": 2,
        "b": False,
        "o": 7,
        "c": (255, 0, 0, 128),
        "opaque": (255, 0, 0, 255),
        "unset": None,
        "next": "more/two.tmx",
        "k": {"in": {"n": 1}},
        "l": [1, "a"],
    }
    assert [type(found[name]) for name in "ifb"] == [int, float, bool]


def test_json_properties_read_in_their_new_and_old_forms(folder):
    new = [
        {"name": "f", "type": "float", "value": 2},
        {"name": "k", "type": "class", "value": {"n": 1}},
        {"name": "l", "type": "list", "value": [{"type": "color", "value": "#00ff00"}]},
    ]
    found = read_map(folder.write("new.json", json_map(properties=new))).properties
    assert found == {"f": 2, "k": {"n": 1}, "l": [(0, 255, 0, 255)]}
    assert type(found["f"]) is float

    sheet = SHEET | {"tiles": {"2": {"type": "coin"}}, "tileproperties": {"2": {"worth": 5}}}
    things = {"type": "objectgroup", "objects": [{"gid": 3, "properties": {}}]}
    old = json_map(things, tilesets=[sheet], properties={"c": "#0000ff"})
    data = read_map(folder.write("old.json", old | {"propertytypes": {"c": "color"}}))
    assert data.properties == {"c": (0, 0, 255, 255)}
    assert (data.objects[0].kind, data.objects[0].properties) == ("coin", {"worth": 5})


@pytest.mark.parametrize(
    ("fields", "alignment", "center"),
    [
        ({"gid": 1}, "unspecified", (40, 48)),
        ({"gid": 1, "rotation": 90}, "unspecified", (48, 72)),
        ({"gid": H | 1}, "unspecified", (40, 48)),
        ({"gid": 1}, "topleft", (40, 80)),
        ({"gid": 1}, "center", (32, 64)),
        ({"gid": 1}, "right", (24, 64)),
        ({}, "center", (40, 80)),
        ({"rotation": 90}, "unspecified", (16, 72)),
    ],
)
def test_an_object_is_at_its_center(folder, fields, alignment, center):
    thing = obj(x=32, y=64, width=16, height=32, **fields)
    found = only_object(folder, tileset(objectalignment=alignment), objects(thing))
    assert (found.x, found.y, found.angle) == approx((*center, fields.get("rotation", 0)))


def test_isometric_objects_are_projected_and_tiles_hang_by_their_bottom_middle(folder):
    things = objects(
        obj(gid=1, x=32, y=16, width=16, height=32),
        obj(x=0, y=0, width=16, height=16),
        obj('<polyline points="0,0 16,0"/>', x=0, y=16),
    )
    path = folder.map(tileset(), things, orientation="isometric", tilewidth=32)
    tile, box, line = read_map(path).objects
    assert [(each.x, each.y) for each in (tile, box, line)] == [(80, 8), (64, 8), (48, 8)]
    assert line.points == ((0, 0), (16, 8))


def test_a_polygon_keeps_its_origin_and_its_points_unturned(folder):
    thing = obj('<polygon points="0,0 10,0 0,-5.5"/>', id=4, name="ramp", x=3, y=4, rotation=90)
    found = only_object(folder, objects(thing, offsetx=10))
    assert (found.id, found.name, found.layer, found.shape) == (4, "ramp", "Things", "polygon")
    assert (found.x, found.y, found.points) == (13, 4, ((0, 0), (10, 0), (0, -5.5)))


def test_a_size_with_a_side_left_out(folder):
    things = objects(obj(width=10), obj(gid=1, height=40), obj(gid=1))
    found = read_map(folder.map(tileset(), things)).objects
    assert [(each.width, each.height) for each in found] == [(10, 0), (16, 40), (16, 16)]


def test_the_kind_is_the_class_or_the_type_or_the_tiles(folder):
    sheet = tileset('<tile id="0" type="coin"/><tile id="1" class="gem"/>')
    things = objects(
        obj(**{"class": "coin"}), obj(type="coin"), obj(gid=1), obj(gid=2), obj(gid=1, type="key")
    )
    kinds = [each.kind for each in read_map(folder.map(sheet, things)).objects]
    assert kinds == ["coin", "coin", "coin", "gem", "key"]


@pytest.mark.parametrize("template", ["t/bat.tx", "t/bat.tj"])
def test_an_object_overrides_its_template_which_overrides_its_tile(folder, template):
    tile = element("tile", properties(hp=1, wings=2), id=2, type="bat")
    folder.write("bats.tsx", tileset(tile))
    base = obj(properties(hp=2), name="Bat", gid=7, width=20, height=30)
    folder.write(
        "t/bat.tx", f'<template><tileset firstgid="5" source="../bats.tsx"/>{base}</template>'
    )
    base = {"name": "Bat", "gid": 7, "width": 20, "height": 30}
    base["properties"] = [{"name": "hp", "type": "int", "value": 2}]
    folder.write("t/bat.tj", {"object": base, "tileset": {"firstgid": 5, "source": "../bats.tsx"}})
    things = objects(
        obj(template=template),
        obj(properties(hp=3), template=template, name="Boss", width=40, height=60),
        obj(template=template, gid=1),
    )
    plain, boss, other = read_map(folder.map(tileset(), things)).objects
    assert (plain.name, plain.kind, plain.width) == ("Bat", "bat", 20)
    assert (plain.properties, boss.properties) == ({"hp": 2, "wings": 2}, {"hp": 3, "wings": 2})
    assert (boss.name, boss.width, boss.height) == ("Boss", 40, 60)
    assert (other.kind, other.properties) == ("", {"hp": 2})


def test_paths_are_relative_to_the_file_that_holds_them(folder):
    image = folder.sheet("sets/img/c.png")
    sound = '<properties><property name="sound" type="file" value="hit.wav"/></properties>'
    folder.write("sets/b.tsx", tileset(element("tile", sound, id=0), image="img\\c.png"))
    entry = '<tileset firstgid="1" source="..\\sets/b.tsx"/>'
    data = read_map(folder.map(entry, objects(obj(gid=1)), name="maps/a.tmx"))
    assert data.files == [folder.path / "maps/a.tmx", folder.path / "sets/b.tsx", image]
    assert data.objects[0].properties == {"sound": "../sets/hit.wav"}


def test_groups_pass_their_settings_down(folder):
    inner = layer([[1]], offsetx=4, opacity=0.5, tintcolor="#80ffff", parallaxx=0.5)
    group = element("group", element("group", inner), offsetx=10, opacity=0.5, parallaxx=0.5)
    hidden = element("group", group, tintcolor="#80ff00", visible=0)
    (found,) = read_map(folder.map(tileset(), hidden)).layers
    assert (found.offset, found.opacity, found.parallax) == ((14, 0), 0.25, (0.25, 1))
    assert (found.tint, found.visible) == ((64, 255, 0, 255), False)


def test_layer_offsets_widen_the_map(folder):
    things = objects(obj(x=0, y=0), offsetx=-4.5, offsety=2.5)
    data = read_map(folder.map(things))
    assert (data.size, data.origin) == ((69, 67), (5, 0))
    assert (data.objects[0].x, data.objects[0].y) == (0.5, 2.5)


def test_an_infinite_map_is_bounded_by_its_chunks(folder):
    cells = ",".join(["1"] + ["0"] * 255)
    chunks = "".join(element("chunk", cells, x=x, y=0, width=16, height=16) for x in (-16, 16))
    ground = element("layer", element("data", chunks, encoding="csv"), width=2, height=2)
    empty = element("layer", '<data encoding="csv"/>', width=2, height=2)
    sizes = {"width": 2, "height": 2, "tilewidth": 32, "tileheight": 32}
    data = read_map(folder.map(tileset(), ground, empty, objects(obj()), infinite=1, **sizes))
    assert (data.size, data.origin) == ((48 * 32, 16 * 32), (512, 0))
    assert data.objects[0].x == 512


def test_an_image_layer_may_be_empty(folder):
    assert len(read_map(folder.map('<imagelayer name="Sky"/>')).layers) == 1
