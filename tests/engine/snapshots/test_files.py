"""Snapshot files are versioned, untrusted data."""

import copy
import subprocess
import sys
import zlib
from dataclasses import dataclass, field, make_dataclass
from enum import Enum
from pathlib import Path
from random import Random

import numpy as np
import pytest

from engine import App, EngineError, Events, Stage, columnar, load
from engine.snapshots import format
from engine.snapshots.format import SIGNATURE, pack, unpack
from plugins import movement
from plugins.movement import Transform, Velocity

SAMPLES = Path(__file__).parent / "samples"
Phase = Enum("Phase", "PLAYING OVER")


@dataclass
class Chest:
    gold: object = field(default_factory=lambda: {(1, 2): [np.arange(3), {"a"}, Phase.OVER]})


@columnar
class Door:
    key: str = "red"
    phase: Phase = Phase.PLAYING


def listen(chests: Events[Chest]):
    pass


def treasure(app):
    app.use(movement)
    app.insert(Phase.PLAYING, Chest())
    app.add(Stage.UPDATE, listen)
    app.world.spawn(Transform(), Velocity(60, 0), Door(), Chest())
    app.world.despawn(app.world.spawn(Door("blue")))
    app.world.send(Chest())


@pytest.fixture
def game(app):
    app.use(treasure)
    return app


def assert_refused(app, data, words):
    app.step()
    before = app.state()
    with pytest.raises(EngineError, match=words):
        app.restore(data)
    assert app.state() == before


def test_a_file_goes_on_in_another_process(tmp_path):
    program = (
        "import engine, sys; app = engine.load('maze', generate='5x5', seed=7); "
        "app.input.press('right'); app.step(9); sys.stdout.buffer.write(bytes(app.snapshot()))"
    )
    data = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
    with load("maze", generate="5x5") as restored, load("maze", generate="5x5", seed=7) as straight:
        restored.restore(data)
        straight.input.press("right")
        restored.step(30)
        straight.step(39)
        assert restored.state() == straight.state()


def test_the_stored_sample_of_version_1_opens_whole():
    with load(SAMPLES / "orchard.py") as restored, load(SAMPLES / "orchard.py", seed=5) as straight:
        restored.restore((SAMPLES / "version-1.snapshot").read_bytes())
        restored.step(20)
        straight.step(50)
        assert restored.state() == straight.state()


def test_a_file_of_another_game_is_refused(game):
    with load("maze") as maze, App() as by_hand:
        by_hand.use(treasure)
        by_hand.add(Stage.UPDATE, lambda: None)
        for other in (maze, by_hand):
            assert_refused(game, bytes(other.snapshot()), "another game")
            assert_refused(game, other.snapshot(), "another game")


def test_any_cut_or_changed_byte_is_refused(game):
    data = bytes(game.snapshot())
    for index in [*range(40), *range(40, len(data), 97)]:
        assert_refused(game, data[:index], "snapshot")
        assert_refused(
            game, data[:index] + bytes([data[index] ^ 4]) + data[index + 1 :], "snapshot"
        )


def test_a_later_version_is_refused_as_too_new(game):
    data = bytearray(bytes(game.snapshot()))
    data[len(SIGNATURE) + 1] = 2
    assert_refused(game, data, "too new")


def test_a_small_file_that_would_expand_to_gigabytes_is_refused(game):
    for text, claimed in ((b"[" + b"[]," * 3_000_000 + b"[]]", 0), (b"{}", 2**31)):
        body = zlib.compress(text)
        header = format._HEADER.pack(1, len(text), claimed, zlib.crc32(body))
        assert_refused(game, SIGNATURE + header + body, "too large")


@pytest.mark.parametrize(
    "name", ["os:system", "subprocess:Popen", "builtins:type", "engine.runtime.app:App", "this:s"]
)
@pytest.mark.parametrize("tag", ["class", "object", "enum"])
def test_a_file_cannot_name_a_function_or_a_librarys_class(game, name, tag):
    document, data = unpack(bytes(game.snapshot()))
    document["classes"].append(name)
    number = len(document["classes"]) - 1
    node = {"class": [number], "object": [number, {}, None], "enum": [number, "x"]}[tag]
    document["objects"].append([tag, *node])
    chest = next(each for each in document["objects"] if each[0] == "object" and "gold" in each[2])
    chest[2]["gold"] = [len(document["objects"]) - 1]
    assert_refused(game, pack(document, data), "snapshot")
    assert "this" not in sys.modules


def test_a_key_that_would_take_for_ever_to_hash_is_refused(game, monkeypatch):
    monkeypatch.setattr("engine.snapshots.objects.MAX_VALUES", 10_000)
    document, data = unpack(bytes(game.snapshot()))
    nodes = document["objects"]
    keyed = next(each for each in nodes if each[1] == "dict" and each[3][0])
    for _ in range(80):
        nodes.append(["object", "tuple", {}, [[keyed[3][0][0]] * 2, None]])
        keyed[3][0][0] = [len(nodes) - 1]
    assert_refused(game, pack(document, data), "nested too deeply")


def mutate(document, random):
    places, waiting = [], [document]
    for node in waiting:
        keys = list(node) if isinstance(node, dict) else range(len(node))
        places += [(node, key) for key in keys]
        waiting += [node[key] for key in keys if isinstance(node[key], dict | list)]
    (node, key), (other, other_key) = random.sample(places, 2)
    odd = [None, -1, 0, 1, 10**30, 1.5, "", "object", [], [0], {}, copy.deepcopy(other[other_key])]
    node[key] = random.choice(odd)


def test_a_mutated_document_is_restored_or_refused_and_then_changes_nothing(game):
    good, random, refused = game.snapshot(), Random(0), 0
    before, (document, data) = game.state(), unpack(bytes(good))
    for _ in range(400):
        mutate(mutated := copy.deepcopy(document), random)
        try:
            game.restore(pack(mutated, data))
        except EngineError:
            refused += 1
        else:
            game.restore(good)
        assert game.state() == before
    assert 100 < refused < 400


def test_a_class_may_gain_fields_and_an_enum_may_be_reordered():
    def version(members, *extra):
        colour = Enum("Colour", members)
        lamp = make_dataclass("Lamp", [("watts", int, 1), *extra])
        fields = {"colour": colour} | {name: hint for name, hint, _ in extra}
        defaults = {name: value for name, _, value in extra}
        bulb = columnar(type("Bulb", (), {"__annotations__": fields, **defaults}))
        app = App()
        app.world.spawn(lamp(40), bulb(colour.GREEN))
        return app

    old, new = (
        version("RED GREEN"),
        version("GREEN BLUE RED", ("on", bool, True), ("tag", str, "x")),
    )
    new.restore(bytes(old.snapshot()))
    assert new.state()["entities"]["1"] == {
        "Lamp": {"watts": 40, "on": True, "tag": "x"},
        "Bulb": {"colour": "GREEN", "on": True, "tag": "x"},
    }
