"""What comes from outside is in the replay, and a replay reaches nothing outside."""

from pathlib import Path

import pytest

from engine import EngineError, Outside

LISTENER = """
    from plugins import saves

    @dataclass
    class Options:
        level: Path = Path("level.txt")

    @dataclass
    class Heard:
        things: list = field(default_factory=list)
        runs: int = 0

    def refuse():
        raise EngineError("no luck")

    def start(heard: Heard, outside: Outside, options: Options):
        heard.runs += 1
        heard.things.append(outside.read(options.level).hex())
        try:
            outside.fetch("luck", refuse)
        except EngineError as error:
            heard.things.append(str(error))

    def listen(heard: Heard, outside: Outside, time: Time):
        for turn in range(3):
            if news := outside.fetch("clock", lambda: (clock.time(), turn) if turn == 1 else None):
                heard.things[2:] = [news]
        outside.act(lambda: Path("trace").touch())

    def plugin(app):
        saves.keep(app, Heard)
        app.add(START, start)
        app.add(UPDATE, listen)
"""


@pytest.mark.parametrize("flag", ["--headless", "--update"])
def test_answers_are_played_back_and_no_file_is_read_or_written(project, flag):
    project.game(LISTENER)
    Path("level.txt").write_bytes(b"\xff\x00")
    project.record(lambda app: app.step(3))
    heard = project.record(lambda app: app.step(70))["resources"]["Heard"]
    assert heard["runs"] == 2 and "ff00" in heard["things"] and "no luck" in heard["things"]
    (save,) = (project.folder / "user").rglob("heard.json")
    save.write_text("another save")
    Path("level.txt").unlink()
    Path("trace").unlink()

    assert project.engine("replay", "run.replay", flag).status == 0
    assert project.engine("replay", "run.replay", "--headless").status == 0
    assert save.read_text() == "another save" and not Path("trace").exists()


def test_an_answer_comes_back_as_json_holds_it_and_other_objects_are_refused():
    assert Outside().fetch("x", lambda: {1: (2, 3)}) == {"1": [2, 3]}
    with pytest.raises(EngineError, match="return None, bytes or JSON data"):
        Outside().fetch("x", object)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    for path in (tmp_path / "level", tmp_path, "~no-such-user/level", "a\0b", "\ud800"):
        with pytest.raises(EngineError, match="cannot read"):
            Outside().read(path)
    (tmp_path / "level").write_bytes(b"12345")
    assert Outside().read(tmp_path / "level", limit=5) == b"12345"
    with pytest.raises(EngineError, match="over the limit"):
        Outside().read(tmp_path / "level", limit=4)
