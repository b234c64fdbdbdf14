"""The tokenizer for PGN and WXF text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from engine import EngineError

from ..notation import ALGEBRAIC_PATTERN, MOVE_PATTERN
from .record import RESULTS

WORD_LIMIT = 30_000  # in a game; the rules end any game within about 3,100 plies
TOKEN_LIMIT = 200_000  # with the numbers, comments, marks and brackets
ANNOTATIONS = ("comment", "mark", "variation")

BOARD = "(?:[1-9A-Za-z]{1,9}/){9}"  # how a FEN begins
WXF_KEYS = "FORMAT|GAME|EVENT|SITE|DATE|RED|BLACK|RESULT|FEN"
HEADER_LENGTH = 4000  # the most characters that come before a WXF file's `START{`

_TAG = re.compile(
    r"""(?P<tag>\[ *+(?P<name>\w{1,99}+)[ \t]*+["“](?=[^\]\n]{0,2002}+\])"""
    r"""(?P<value>(?:\\.|[^\\\n]){0,2000}?)["”] *\])"""
)
_START = re.compile(r"\bSTART\s*+\{", re.IGNORECASE)
_HEADER_LINE = re.compile(r"(?P<key>[A-Za-z_]{3,20})(?![^\s:]):?(?P<rest>.*)")
_ESCAPE = re.compile(r"&#([0-9]{2,5});")

# Tried in this order. A group's name is the token's kind.
_TOKEN = re.compile(
    "|".join(
        [
            r"(?P<space>\s+)",
            _TAG.pattern,
            rf"(?P<field>^(?:{WXF_KEYS})\b)",
            f"(?P<fen>^{BOARD}.*)",
            r"(?P<start>(?i:START)\s*+\{)|(?P<rule>\}\s*+(?i:END)|={3,}|-{3,})",
            rf"(?P<doubt>;) *[0-9]+\. *(?:{MOVE_PATTERN})(?: *(?:{MOVE_PATTERN}))? *(?:[;*\d]|$)",
            r"(?P<comment>\{[^{}]*+\}|/\*(?s:.*?)\*/|;.*)",
            r"(?P<unclosed>\{|/\*)",
            r"(?P<open>\()|(?P<close>\))",
            rf"(?P<move>{MOVE_PATTERN})(?:[+#](?!\w))?",
            rf"(?P<algebraic>{ALGEBRAIC_PATTERN})[+#]{{0,2}}(?![\w+=#-]|\.[0-9])",
            f"(?P<result>{'|'.join(map(re.escape, RESULTS))})(?![0-9*])",
            r"(?P<date>[0-9]{4}\.[0-9]{1,2}\.[0-9]{1,2})",
            rf"(?P<number>[0-9]{{1,6}})(?: ?[.、]|:?[ \t]+(?={MOVE_PATTERN}))",
            r"(?P<mark>[!?]+|[.,。…⒈-⒛]+|\$[0-9]+|^%.*)",
            r"(?P<word>[^\s{()]+)",
        ]
    ),
    re.MULTILINE,
)


class Token(NamedTuple):
    """One item of a record.

    Its kind is `tag`, `number`, `move`, `algebraic`, `result`, `rule` (a divider), any other
    `word`, or one of `ANNOTATIONS`. Inside a variation there are also `open` and `close`.
    """

    kind: str
    text: str
    line: int
    name: str = ""  # of a tag
    inner: tuple["Token", ...] = ()  # of a variation, with its own brackets


class Budget:
    """Counts a game's tokens, so that junk is refused after little work."""

    def __init__(self) -> None:
        self._words = self._tokens = 0

    def spend(self, token: Token) -> None:
        """Count a token, and refuse a game that no players could have made."""
        self._tokens += 1
        self._words += token.kind not in (*ANNOTATIONS, "number", "open", "close")
        if self._words > WORD_LIMIT or self._tokens > TOKEN_LIMIT:
            raise EngineError(
                f"line {token.line}: a game may have {WORD_LIMIT:,} moves and words at most, and "
                f"{TOKEN_LIMIT:,} items in all; is this a record?"
            )
        for each in token.inner:
            self.spend(each)


class _PlainForms(dict[int, str]):
    """For `str.translate`: the plain form of each full-width or other special character.

    One character always stays one, so that a comment can be cut from the original text.
    """

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKC", chr(code))
        self[code] = plain if len(plain) == 1 else plain[0] if plain[0] in "!?" else chr(code)
        return self[code]


# What editors put in place of a dash or leave unseen, and a semicolon that starts no PGN comment.
_SUBSTITUTES = dict(zip(map(ord, "‐‑–—−；\x1a\u200b"), "-----   ", strict=True))
_LINE_ENDS = dict.fromkeys(map(ord, "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"), "\n")


def escape_comment(text: str) -> str:
    """Return text that can stand between braces: any brace in it is written as in HTML."""
    text = re.sub("&(?=#[0-9])", "&#38;", text)
    return "".join(f"&#{ord(each)};" if _is_brace(each) else each for each in text)


def _unescape(found: re.Match[str]) -> str:
    character = chr(int(found[1]))
    return character if character == "&" or _is_brace(character) else found[0]


def _is_brace(character: str) -> bool:
    return unicodedata.normalize("NFKC", character) in ("{", "}")


def tokens(text: str) -> Iterator[Token]:
    """Yield a text's tokens. Each outermost variation is one token."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n")
    variation: list[Token] = []
    depth, begin, budget = 0, 0, Budget()
    for token, end in _Scanner(text).scan():
        if token.kind == "open" and not depth:
            variation, begin, budget = [], end - 1, Budget()
        elif not depth:
            yield token._replace(kind="word") if token.kind == "close" else token
            continue
        elif token.kind == "tag":
            break
        budget.spend(token)
        variation.append(token)
        depth += (token.kind == "open") - (token.kind == "close")
        if not depth:
            yield Token("variation", text[begin:end], variation[0].line, inner=tuple(variation))
    if depth:
        raise EngineError(f"line {variation[0].line}: this variation is never closed")


class _Scanner:
    """Matches tokens in the plain form of a text, and takes prose from the original."""

    def __init__(self, text: str) -> None:
        self._original = text
        self._plain = text.translate(_PlainForms(_SUBSTITUTES | _LINE_ENDS))
        self._at, self._line = 0, 1
        self._has_moves = False  # since the game began
        self._next_start = -1  # where the next `START{` is

    def scan(self) -> Iterator[tuple[Token, int]]:
        """Yield each token, and where it ends."""
        begins_line = True
        while found := _TOKEN.match(self._plain, self._at):
            kind, end = found.lastgroup or "", found.end()
            if kind != "space":
                is_header = kind == "field" or (kind == "word" and begins_line)
                token, end = (is_header and self._header_line(found)) or self._token(kind, found)
                if token.kind in ("move", "algebraic", "number", "result", "rule"):
                    self._has_moves = token.kind not in ("result", "rule")
                self._has_moves |= kind == "start"
                yield token, end
            breaks = self._plain.count("\n", self._at, end)
            begins_line = kind == "space" and (begins_line or breaks > 0)
            self._at, self._line = end, self._line + breaks

    def _token(self, kind: str, found: re.Match[str]) -> tuple[Token, int]:
        line, end = self._line, found.end()
        if kind == "unclosed":
            raise EngineError(f"line {line}: this comment is never closed")
        if kind == "doubt":
            raise EngineError(f"line {line}: ';' makes a comment of the moves after it; remove it")
        if kind == "tag":
            tag = _TAG.match(self._original, self._at) or found
            name, value = tag["name"], re.sub(r'\\([\\"])', r"\1", tag["value"])
            return Token(kind, value, line, "FEN" if name.upper() == "FEN" else name), tag.end()
        if kind == "fen":
            return Token("tag", found[0], line, "FEN"), end
        if kind == "comment":
            before, after = {"{": (1, 1), "/": (2, 2), ";": (1, 0)}[found[0][0]]
            prose = self._original[self._at + before : end - after]
            return Token(kind, _ESCAPE.sub(_unescape, prose), line), end
        if kind == "start":
            return Token("mark", "", line), end
        return Token("word" if kind in ("date", "field") else kind, found[kind], line), end

    def _header_line(self, word: re.Match[str]) -> tuple[Token, int] | None:
        """Read a line of a WXF header, such as `RED  name; rating;;`, if this is one.

        Before `START{`, any line that begins with a word is one. An unknown key makes a comment.
        """
        if self._next_start < self._at:
            start = _START.search(self._plain, self._at)
            self._next_start = start.start() if start else len(self._plain) + HEADER_LENGTH
        is_before_start = not self._has_moves and self._next_start - self._at < HEADER_LENGTH
        is_known = re.fullmatch(f"(?:{WXF_KEYS}):?", word[0], re.IGNORECASE * is_before_start)
        if word.lastgroup != "field" and not is_before_start and (self._has_moves or not is_known):
            return None
        if not (found := _HEADER_LINE.match(self._plain, self._at, self._next_start)):
            return None
        if not is_known:
            prose = self._original[self._at : found.end()]
            if re.search(BOARD, found[0]):
                return None
            return Token("comment", prose, self._line), found.end()
        name, rest = found["key"].title().replace("Fen", "FEN"), found["rest"][:HEADER_LENGTH]
        number = "" if name in ("Format", "Result") else r"\b1\. *"  # a name may mention a move
        if not is_before_start and re.search(f"{number}(?:{MOVE_PATTERN})", rest):
            raise EngineError(
                f"line {self._line}: the header line {found['key']} holds moves; "
                "put them on a line of their own"
            )
        return Token("tag", rest.split(";")[0].strip(), self._line, name), found.end()
