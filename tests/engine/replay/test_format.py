"""Files that are cut, damaged, too new or too large."""

import json
import subprocess
from pathlib import Path

import pytest

from engine import EngineError
from engine.replay import recorder
from engine.replay.format import MAX_BYTES, MAX_CONTAINERS, SIGNATURE, encode, pack, unpack
from engine.replay.player import Player
from engine.replay.reading import parse_replay, read_replay
from engine.testing import tap
from tests.command import ENGINE

FILE = Path("run.replay")


@pytest.fixture
def content(project):
    project.game()
    project.record(lambda app: [tap(app, "right", ticks=49) for _ in range(4)])
    return FILE.read_bytes()


def read(content):
    """From memory, as some tests read a thousand files and writing each is slow on Windows."""
    return parse_replay(content, FILE)


def records_of(content):
    return [record for text in unpack(content, "") for record in json.loads(text)]


def test_a_file_cut_anywhere_plays_up_to_its_last_whole_block(content):
    lengths = {}
    for size in range(len(content) + 1):
        try:
            replay = read(content[:size])
        except EngineError as error:
            assert not lengths and ("cut short" in str(error) or "not a replay" in str(error))
        else:
            assert replay.cut == (size < len(content))
            lengths[replay.ticks] = replay
    assert {0, 60, 120, 180, 200} <= lengths.keys() and list(lengths) == sorted(lengths)
    for ticks, replay in lengths.items():
        with Player(replay) as player:
            player.play()
            assert player.app.state()["entities"]["1"]["Dot"]["x"] == 1.5 * (ticks - ticks // 50)


def test_a_killed_run_replays_up_to_the_cut(project):
    source = """
        def die(time: Time, outside: Outside):
            if time.tick == 150:
                outside.act(lambda: os.kill(os.getpid(), 9))
    """
    project.game(source, UPDATE="die")
    killed = subprocess.run([ENGINE, "run", "game.py", "--headless", "--record", FILE])
    done = project.engine("replay", FILE, "--headless")
    assert (abs(killed.returncode), done.status) == (9, 0) and "is cut short" in done.err
    assert 120 <= read_replay(FILE).ticks <= 150


def test_any_changed_byte_is_refused(content):
    for index in range(len(content)):
        with pytest.raises(EngineError, match=r"damaged|too new"):
            read(content[:index] + bytes([content[index] ^ 0x11]) + content[index + 1 :])


def test_a_newer_version_is_refused(content):
    with pytest.raises(EngineError, match=r"too new: it has format version 3.*upgrade"):
        read(SIGNATURE + b"\0\3" + content[len(SIGNATURE) + 2 :])


def test_a_file_too_large_packed_or_unpacked_is_refused(project):
    with FILE.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(EngineError, match=r"too large.*64 MB"):
        read_replay(FILE)
    with pytest.raises(EngineError, match=r"too large.*64 MB"):
        read(pack([b" " * (MAX_BYTES + 1)]))
    with pytest.raises(EngineError, match=r"too large.*lists and objects"):
        read(pack([b"[" + b"[]," * MAX_CONTAINERS + b"[]]"]))


@pytest.mark.parametrize(
    "record",
    [
        ["end", 10**12, None],
        ["end", -1, None],
        ["end", 1, "crash"],
        ["input", 0, [["mouse", "x", 1]]],
        ["input", 0, [["__class__"]]],
        ["answer", 0, "x", 0, "eval", "1"],
        ["answer", 0, "x", 0, "SystemExit", "1"],
        ["answer", 0, "x", 0, "json", "[" * 100_000],
        ["answer", 0, "x", 0, "bytes", "é"],
        ["state", 0, {}, [[]]],
        ["checksums", 1, 0, "00000000"],
        ["checksums", 1, 1, "000"],
        ["header", {}],
        [],
        7,
    ],
    ids=lambda record: str(record)[:40],
)
def test_a_record_outside_the_schema_is_damage(content, record):
    with pytest.raises(EngineError, match="is damaged"):
        read(pack([encode([*records_of(content), record])]))


def test_a_replay_cannot_name_a_script_that_is_no_game(project, content):
    Path("tool.py").write_text("open('ran', 'w')")
    records = records_of(content)
    records[0][1]["game"] = dict.fromkeys(records[0][1]["game"], "tool.py")
    FILE.write_bytes(pack([encode(records)]))
    assert "not here" in project.engine("replay", FILE, "--headless").err
    assert not Path("ran").exists()


@pytest.mark.parametrize(("name", "words"), [("none", "cannot read"), ("game.py", "not a replay")])
def test_what_is_no_replay_is_refused_in_one_line(project, content, name, words):
    done = project.engine("replay", name, "--headless")
    assert done.status == 1 and words in done.err and done.err.count("\n") == 1


def test_recording_destroys_no_other_file_and_no_replay_on_a_false_start(project, content):
    assert "is no replay" in project.engine("run", "game.py", "--headless", "--record=game.py").err
    project.game("def refuse():\n    raise EngineError('bad level')", START="refuse")
    assert "bad level" in project.engine("run", "game.py", "--headless", "--record", FILE).err
    assert FILE.read_bytes() == content


def test_a_recording_that_outgrows_the_limit_stops_and_stays_good(project, monkeypatch, capsys):
    monkeypatch.setattr(recorder, "_ROOM", 1000)
    project.game()
    assert project.record(lambda app: app.step(2000))["tick"] == 2000
    assert "stops here: a replay can hold no more" in capsys.readouterr().err
    assert 0 < read_replay(FILE).ticks < 2000
    assert project.engine("replay", FILE, "--headless").status == 0


def test_the_sample_of_version_1_still_plays():
    with Player(read_replay(Path(__file__).parent / "samples/version-1.replay")) as player:
        player.play()
        state = player.app.state()
    assert (state["tick"], list(state["entities"]), player.compared) == (130, ["2"], 3)
    assert state["resources"]["Tally"] == {"total": 28, "heard": ["festina lente", ["É", 0.5]]}


def test_the_sample_of_version_2_still_plays():
    replay = read_replay(Path(__file__).parent / "samples/version-2.replay")
    with Player(replay) as player:
        player.play()
        total = player.app.state()["resources"]["Tally"]["total"]
    assert (replay.version, len(replay.checksums), total) == (2, 80, 2 * 70)
