import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import EngineError, load
from games import maze
from games.maze.levels import Level, read_level, to_json
from tests.command import engine
from tests.games.maze.playing import SAMPLES

TEXT = (SAMPLES / "hook.txt").read_text()
JSON = (SAMPLES / "level-1.json").read_text()


def read(text, encoding="utf-8"):
    return read_level(text.encode(encoding), Path("mine.level"))


def with_line(text, number, line):
    lines = text.splitlines()
    lines[number - 1] = line
    return "\n".join(lines)


def test_a_level_of_version_1_reads_and_is_written_back_the_same():
    walls = ((200, 120, 200, 400, 5), (360.5, 0, 480, 250.25, 8))
    assert read(JSON) == Level((720, 400), (60, 340), 15, 12, "glide", ((600, 40, 80, 60),), walls)
    assert to_json(read(JSON)).decode() == JSON


def test_numbers_may_be_quoted_or_have_a_point():
    respelt = JSON.replace("[720, 400]", '[720.0, "400"]').replace(": 1,", ': "1",')
    assert to_json(read(respelt)).decode() == JSON


def test_what_a_level_leaves_out_is_as_on_the_empty_canvas():
    level = read('{"version": 1, "walls": [[1, 2, 3, 4, 5]]}')
    assert (level.size, level.start, level.walls) == ((900, 350), (100, 100), ((1, 2, 3, 4, 5),))


@pytest.mark.parametrize("text", [TEXT, JSON], ids=["text", "json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("end", ["\r\n", "\r", "  \n", "\n\n", "\n    "])
def test_encodings_line_ends_and_spacing_make_no_difference(text, encoding, end):
    assert read(end + text.replace("\n", end), encoding) == read(text)


@pytest.mark.parametrize(
    "text",
    [
        f"Großes Finale - 2019\n=====\n\n{TEXT}\nSource: a club's records\n",
        f"```\n{TEXT}```",
        TEXT.rstrip(),
        TEXT.replace("o", "+"),
        TEXT.lower(),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
        TEXT.replace("|         G", "|\t  G"),
        TEXT.replace("| S ", "|S  "),
        TEXT.replace("S", " "),
    ],
)
def test_a_text_maze_as_people_keep_it_reads_like_a_clean_one(text):
    assert read(text, "cp1252" if "ß" in text else "utf-8") == read(TEXT)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "the file is empty"),
        ("Dear diary\n", 1, "neither a saved level"),
        ("// my level\n" + JSON, 1, "begins with '// my level"),
        (with_line(TEXT, 1, "x---o---o---o"), 1, "'x---o' at column 1"),
        (with_line(TEXT, 1, "o---o   o---o"), 1, "top wall has a gap"),
        (with_line(TEXT, 3, "o   o-- o---o"), 3, "'o-- o' at column 5"),
        (with_line(TEXT, 4, "|   | X     |"), 4, "'| X  ' at column 5"),
        (with_line(TEXT, 4, "|   |"), 4, "5 characters long and the first is 13"),
        (with_line(TEXT, 4, "    |       |"), 4, "outer wall has a gap"),
        (with_line(TEXT, 4, ""), 5, "should be a row like '| S     |'"),
        (with_line(TEXT, 4, "| S |       |"), 6, "second S"),
        (with_line(TEXT, 7, ""), 6, "without a whole bottom wall"),
        ("A title\n\n" + TEXT[:70], 7, "without a whole bottom wall"),
        (TEXT + "\n" + TEXT, 9, "should be a row like"),
        (JSON[:-20], 13, "broken JSON"),
        (with_line(JSON, 5, '"radius": 15'), 6, "broken JSON at column 3"),
        ('{"walls": []}', 1, 'lacks "version": 1'),
        (with_line(JSON, 2, '"version": 2,'), 2, "version 2, and this game reads version 1"),
        (with_line(JSON, 3, '"size": [0, 400],'), 3, "write size as [width, height]"),
        (with_line(JSON, 4, '"start": [5, 5],'), 4, "not wholly on the canvas"),
        (with_line(JSON, 5, '"radios": 15,'), 5, "did you mean 'radius'?"),
        (with_line(JSON, 6, '"walls": [],'), 11, "'walls' is given twice"),
        (with_line(JSON, 7, '"movement": "fly",'), 7, '"step" or "glide"'),
        (with_line(JSON, 13, "[1, 2, 3]"), 13, "walls[1]: Expected `array` of length 5"),
        (with_line(JSON, 13, '[1, 2,\n"x", 4, 5]'), 14, "walls[1][2]: Expected `float`"),
        (with_line(JSON, 12, "[NaN, 2, 3, 4, 5],"), 12, "walls[0][0]"),
        (with_line(JSON, 12, "[1e999, 2, 3, 4, 5],"), 12, "walls[0][0]"),
        (with_line(JSON, 12, "[1, 2, 3, 4, -5],").replace("\n", "\r"), 12, "walls[0][4]"),
        pytest.param('{"walls": ' + "[" * 100_000, 1, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_level_is_told_with_its_file_line_and_cause(text, line, cause):
    with pytest.raises(EngineError) as caught:
        read(text)
    assert str(caught.value).startswith(f"mine.level, line {line}: ")
    assert cause in str(caught.value)


@given(st.sampled_from([TEXT, JSON]), st.integers(0, 240), st.integers(0, 9), st.text(max_size=4))
def test_any_damage_gives_a_level_that_can_be_saved_or_a_message(text, at, cut, put):
    at %= len(text)
    try:
        level = read(text[:at] + put + text[at + cut :])
    except EngineError as error:
        assert str(error).startswith("mine.level, line ")
    else:
        assert read(to_json(level).decode()) == level


def test_more_than_100_000_walls_are_refused_in_either_format():
    def saved(count):
        return json.dumps({"version": 1, "walls": [[0, 0, 1, 1, 5]] * count})

    assert len(read(saved(100_000)).walls) == 100_000
    posts, cells = "o---" * 300 + "o\n", "|   " * 300 + "|\n"
    tall = "o---o\n" + "|   |\no   o\n" * 60_000 + "|   |\no---o\n"
    for text in (saved(100_001), (posts + cells) * 300 + posts, tall):
        with pytest.raises(EngineError, match="over the limit of 100,000"):
            read(text)


def test_a_file_over_16_megabytes_is_refused():
    Path("big.txt").write_text(TEXT.ljust(16 * 2**20 + 1))
    with pytest.raises(EngineError, match=r"big\.txt is over the limit of 16 MB"):
        load(maze, level="big.txt")


def test_the_command_reports_a_broken_level_without_a_traceback(tmp_path):
    Path("cut.txt").write_text(TEXT[:-8])
    done = engine("run", "maze", "--headless", "--ticks", 1, "--level", "cut.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("engine: cut.txt, line 7: ")
