import os

import pytest

from engine import Assets, EngineError, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    file = tmp_path / "new" / "save.json"
    write_atomically(file, b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(EngineError, match=r"cannot write .*save.json: No space left"):
        write_atomically(file, b"new")
    assert [(each.name, each.read_bytes()) for each in file.parent.iterdir()] == [
        (file.name, b"old")
    ]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"state")
        assert (reader.read(), pipe.is_fifo()) == (b"state", True)


def test_an_asset_is_the_games_then_the_engines_then_a_path(tmp_path):
    assets = Assets()
    bundled = assets.find("ship.png")
    own = tmp_path / "images" / "ship.png"
    write_atomically(own, b"")
    assets.folders.insert(0, tmp_path)
    assert (assets.find("ship.png"), assets.find(bundled)) == (own, bundled)
    with pytest.raises(EngineError, match=r"did you mean 'ship.png'"):
        assets.find("shp.png")
