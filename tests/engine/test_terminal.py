import shlex
import sys

import pytest

from engine import printable
from engine.terminal import shell_command
from tests.command import engine


def test_control_characters_are_spelled_out_and_text_is_kept():
    assert printable("a\x1b[2J\x9b\x07\r\u202eb") == r"a\x1b[2J\x9b\x07\r\u202eb"
    assert printable("象棋\tone\r\ntwo\n") == "象棋\tone\r\ntwo\n"


def test_any_error_from_a_games_file_is_printed_without_escapes(tmp_path):
    (tmp_path / "game.py").write_text(
        "raise KeyError(print('┌─象')) from OSError('\x1b[2J')", "utf-8"
    )
    done = engine("run", "game.py", cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert done.stdout == "\\u250c\\u2500\\u8c61\n"
    assert r"OSError: \x1b[2J" in done.stderr and "\x1b" not in done.stderr


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\games\a.replay", r"C:\games\a.replay"),
        (r"C:\My Games\it's.replay", '"C:\\My Games\\it\'s.replay"'),
        ("R&D", '"R&D"'),
        ("my folder\\", '"my folder\\\\"'),
        ("", '""'),
    ],
)
def test_a_command_is_quoted_for_the_platforms_shell(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_command("engine", word) == f"engine {quoted}"
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(shell_command("engine", word)) == ["engine", word]
