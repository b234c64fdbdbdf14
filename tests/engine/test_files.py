import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine import EngineError, files, unused_path, write_atomically


def test_an_unused_path_is_numbered_from_two(tmp_path):
    for name in ("a.json", "a-2.json", "a-3.json"):
        assert unused_path(tmp_path / "a.json") == tmp_path / name
        (tmp_path / name).touch()


def test_the_next_write_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    program = (
        "import os, pathlib, engine; engine.files._flush_to_disk = lambda _: os._exit(9); "
        "engine.write_atomically(pathlib.Path('other.json'), b'half')"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 9
    assert len([*tmp_path.iterdir()]) == 1
    with (tmp_path / f".engine-{os.getpid()}-0.tmp").open("wb") as live:
        (tmp_path / ".notes.1.tmp").touch()
        write_atomically(tmp_path / "save.json", b"{}")
    kept = {"save.json", ".notes.1.tmp", Path(live.name).name}
    assert {file.name for file in tmp_path.iterdir()} == kept


@pytest.mark.skipif(sys.platform == "win32", reason="its limit is on the whole path")
def test_a_file_of_the_longest_name_can_be_written(tmp_path):
    write_atomically(tmp_path / ("x" * 255), b"data")
    assert (tmp_path / ("x" * 255)).read_bytes() == b"data"


@pytest.mark.parametrize(("refusals", "kept"), [(3, b"new"), (99, b"old")])
def test_a_replace_that_windows_refuses_is_tried_again(tmp_path, monkeypatch, refusals, kept):
    def replace(source, target, real=os.replace):
        if next(attempts) < refusals:
            raise PermissionError(13, "Access is denied")
        real(source, target)

    attempts = iter(range(99))
    (file := tmp_path / "save.json").write_bytes(b"old")
    monkeypatch.setattr(files, "_REPLACE_CAN_BE_BLOCKED", True)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(os, "replace", replace)
    try:
        write_atomically(file, b"new")
    except EngineError as error:
        assert kept == b"old" and "Access is denied" in str(error)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [kept]


def test_macos_is_asked_to_flush_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda descriptor, what: asked.append(what))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(sys, "platform", "darwin")
    write_atomically(tmp_path / "save.json", b"{}")
    assert asked == [51]


def test_a_write_whose_temporary_file_is_deleted_starts_again(tmp_path, monkeypatch):
    def replace(source, target):
        monkeypatch.undo()
        Path(source).unlink()
        Path(source).replace(target)

    monkeypatch.setattr(os, "replace", replace)
    write_atomically(tmp_path / "save.json", b"{}")
    assert (tmp_path / "save.json").read_bytes() == b"{}"
