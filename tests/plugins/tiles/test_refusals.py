"""Damaged, incomplete and oversized maps get errors that name the cause."""

import base64
import tracemalloc
import zlib

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine import EngineError
from plugins.tiles import read_map
from tests.plugins.tiles.maps import element, layer, obj, objects, packed, properties, tileset


def refusal(path):
    with pytest.raises(EngineError) as caught:
        read_map(path)
    assert path.name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ('<tileset firstgid="1" source="gone.tsx"/>', ["gone.tsx"]),
        ('<tileset firstgid="1" source="broken.tsx"/>', ["broken.tsx", "gone.png"]),
        (tileset(image="Sheet.PNG.png"), ["Sheet.PNG.png", "did you mean 'sheet.png'"]),
        (tileset('<tile id="0"><image source="gone.png"/></tile>', image=""), ["gone.png"]),
        (tileset(image="broken.tsx"), ["cannot read the image", "broken.tsx"]),
        ('<imagelayer name="Sky"><image source="gone.png"/></imagelayer>', ["Sky", "gone.png"]),
        (objects(obj(id=9, template="gone.tx")), ["object 9", "gone.tx"]),
        ('<tileset firstgid="1" source="map.tmx"/>', ["is a map, not a Tiled tileset"]),
        ('<tileset firstgid="1" source="."/>', ["is missing"]),
    ],
)
def test_a_missing_or_wrong_file_is_named_with_the_one_that_needs_it(folder, part, named):
    folder.write("broken.tsx", tileset(image="gone.png"))
    message = refusal(folder.map(part))
    assert [each for each in named if each not in message] == []


def data_layer(text, **attributes):
    return element("layer", element("data", text, **attributes), name="Ground")


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (data_layer("1,2,3", encoding="csv"), "needs 16 cells, and its data has 3"),
        (data_layer("1,x", encoding="csv"), "not tile numbers"),
        (data_layer("-1", encoding="csv"), "not tile numbers"),
        (data_layer("!!", encoding="base64"), "base64 data is damaged"),
        (data_layer("AAAA", encoding="base64", compression="zlib"), "zlib data is damaged"),
        (data_layer("AAAAAAAA", encoding="base64", compression="zstd"), "zstd data is damaged"),
        (data_layer(packed([1] * 16, ""), encoding="base64", compression="lzma"), "lzma"),
        (layer([[0, 0], [0, 65]]), "tile 65 at column 1, row 1"),
        (objects(obj(id=3, gid=99)), "object 3: no tileset has its tile 99"),
        (objects(obj(x="nan")), "objects[0].x"),
        (layer([[1]], tintcolor="red"), "'red' is not a colour"),
        ('<properties><property name="hp" type="int" value="x"/></properties>', "'hp' is 'x'"),
        (tileset(first=70, size=0), "no tile size"),
        ("<layer>", "not valid XML"),
    ],
)
def test_damage_is_described(folder, part, cause):
    assert cause in refusal(folder.map(tileset(), part))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a Tiled map"),
        (b"\x89PNG", "not a Tiled map"),
        (b'{"width": 1', "not valid JSON"),
        (b'{"width": 1}', "missing required field `tilewidth`"),
        (b'{"type": "tileset"}', "is a tileset"),
        (b'<map tilewidth="8" tileheight="8" orientation="spiral"/>', "spiral"),
        (b'{"layers":' + b"[" * 100_000, "nested over 100 deep"),
        (b"<map>" + b"<group>" * 1000, "nested over 100 deep"),
        (b'{"layers":[' + b"{}," * 500_001, "over 500,000 elements"),
        (b'<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><map>&b;</map>', "XML entity"),
        (b'<!DOCTYPE map [<!ENTITY a SYSTEM "sheet.png">]><map>&a;</map>', "XML entity"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_what_is_not_a_map_is_refused(folder, content, cause):
    assert cause in refusal(folder.write("level.tmx", content))


def test_a_missing_map_is_named(folder):
    assert "there is no map" in refusal(folder.path / "gone.tmx")


def test_limits_on_size(folder):
    huge = folder.map(data_layer("", encoding="csv"), width=10_000, height=10_000)
    assert "the limit is 33,554,432" in refusal(huge)

    apart = "".join(element("chunk", "1", x=at, y=at, width=1, height=1) for at in (0, 10**6))
    assert "the limit is" in refusal(
        folder.map(tileset(), data_layer(apart, encoding="csv"), infinite=1)
    )
    assert "over 1,000 layers" in refusal(folder.map("<objectgroup/>" * 1001))

    with huge.open("wb") as file:
        file.truncate(65 * 2**20)
    assert "over 64 MB" in refusal(huge)


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_data_is_not_decompressed_past_the_size_of_its_layer(folder, compression):
    zeros = bytes(20_000_000)
    data = zlib.compress(zeros, 1) if compression == "zlib" else zstandard.compress(zeros)
    text = base64.b64encode(data).decode()
    path = folder.map(data_layer(text, encoding="base64", compression=compression))
    tracemalloc.start()
    try:
        assert "its data has more" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 999), st.sampled_from(["", "0", "-1", "1e99", "0.5", "x", "9999999", "."]))
def test_any_value_in_any_attribute_is_read_or_refused(folder, place, value):
    frames = '<animation><frame tileid="1" duration="9"/></animation>'
    things = objects(obj(properties(hp=1), gid=1, x=1, width=2), obj('<polygon points="0,0 1,1"/>'))
    sheet = tileset(element("tile", frames + objects(obj("<ellipse/>", width=3)), id=0), margin=0)
    path = folder.map(sheet, layer([[1]], offsetx=1, x=0), things, orientation="hexagonal")
    parts = path.read_text("utf-8").split('"')
    parts[1 + 2 * (place % (len(parts) // 2))] = value
    try:
        assert min(read_map(folder.write("map.tmx", '"'.join(parts))).size) >= 0
    except EngineError as error:
        assert "map.tmx" in str(error)
