"""Cutting a record's text into tags, numbers, moves and results, without the comments."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from engine import EngineError

from ..notation import MOVE_PATTERN

RESULTS = {
    **dict.fromkeys(["1-0", "红胜", "紅勝", "红先胜", "紅先勝"], "1-0"),
    **dict.fromkeys(["0-1", "黑胜", "黑勝", "红先负", "紅先負"], "0-1"),
    **dict.fromkeys(["1/2-1/2", "1⁄2-1⁄2", "和棋", "和局", "红先和", "紅先和"], "1/2-1/2"),
    "*": "*",
}

BOARD = "(?:[1-9A-Za-z]{1,9}/){9}"  # how a FEN begins

# What editors put in place of a dash or leave unseen, and a semicolon that starts no PGN comment.
_PLAINER = str.maketrans("‐‑–—−；\x1a\u200b", "-----   ")

# Tried in this order. A group's name is the token's kind; unnamed matches are dropped.
_TOKEN = re.compile(
    "|".join(
        [
            r"\n+|[^\S\n]+",
            r"""(?P<tag>\[ *(?P<name>\w+)[ \t]*["“](?P<value>(?:\\.|[^\\\n]){0,2000}?)["”] *\])""",
            r"(?P<field>^(?P<key>FORMAT|GAME|EVENT|SITE|DATE|RED|BLACK|RESULT|FEN)\b:?(?P<rest>.*))",
            f"(?P<fen>^{BOARD}.*)",
            r"START\s*\{|(?P<rule>\}\s*END|={3,}|-{3,})",
            rf"(?P<doubt>;) *[0-9]+\. *(?:{MOVE_PATTERN})(?: *(?:{MOVE_PATTERN}))? *(?:[;*\d]|$)",
            r"\{[^{}]*\}|/\*(?s:.*?)\*/|;.*|^%.*",
            r"(?P<unclosed>\{|/\*)",
            r"(?P<open>\()|(?P<close>\))",
            rf"(?P<move>{MOVE_PATTERN})(?:[+#](?!\w))?",
            f"(?P<result>{'|'.join(map(re.escape, RESULTS))})(?![0-9*])",
            r"(?P<date>[0-9]{4}\.[0-9]{1,2}\.[0-9]{1,2})",
            rf"(?P<number>[0-9]{{1,6}})(?: ?[.、]|:?[ \t]+(?={MOVE_PATTERN}))",
            r"[!?.,。]+|\$[0-9]+",
            r"(?P<word>[^\s{()]+)",
        ]
    ),
    re.MULTILINE,
)


class Token(NamedTuple):
    """One item of a record: a `tag`, `number`, `move`, `result`, `rule` or other `word`."""

    kind: str
    text: str
    line: int
    name: str = ""  # of a tag


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens of the main lines, in which full-width characters are plain ones."""
    lines = text.replace("\ufeff", "").splitlines()
    text = "\n".join(map(_plain, lines))
    line = 1
    variations: list[int] = []  # the line on which each open one began
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup
        if kind == "unclosed":
            raise EngineError(f"line {line}: this comment is never closed")
        if kind == "doubt":
            raise EngineError(f"line {line}: ';' makes a comment of the moves after it; remove it")
        if kind == "tag" and variations:
            break
        if kind == "open":
            variations.append(line)
        elif kind == "close" and variations:
            variations.pop()
        elif kind and not variations:
            yield _token(kind, found, line)
        line += found[0].count("\n")
    if variations:
        raise EngineError(f"line {variations[0]}: this variation is never closed")


def _plain(line: str) -> str:
    is_tags = line.lstrip().startswith("[") and line.rstrip().endswith("]")
    return line if is_tags else unicodedata.normalize("NFKC", line.translate(_PLAINER))


def _token(kind: str, found: re.Match[str], line: int) -> Token:
    if kind == "tag":
        name, value = found["name"], re.sub(r'\\([\\"])', r"\1", found["value"])
    elif kind == "field":  # the header of a WXF file, such as `RED  name; rating;;`
        name, value = found["key"].title(), found["rest"].split(";")[0].strip()
    elif kind == "fen":
        name, value = "FEN", found[kind]
    else:
        return Token("word" if kind in ("close", "date") else kind, found[kind], line)
    return Token("tag", value, line, "FEN" if name.upper() == "FEN" else name)
