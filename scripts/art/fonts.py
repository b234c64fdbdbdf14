"""Cut the fonts in assets/fonts out of the Noto fonts.

It needs Debian's `fonts-noto-cjk` and `fonts-noto-core`:
`uv run --with fonttools -m scripts.art.fonts`.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from scripts import ROOT

SOURCES = Path("/usr/share/fonts")
SIMPLIFIED_CHINESE = 2
"""Its place among the fonts of a collection."""
USE_TYPO_METRICS = 1 << 7
FONTS = ROOT / "assets/fonts"

LATIN_1 = range(0x20, 0x100)
PUNCTUATION = range(0x2010, 0x2200)  # with currencies and arrows
MATHEMATICS = range(0x2212, 0x2266)
SHAPES = range(0x25A0, 0x2714)  # with stars and suits
KANA = range(0x3000, 0x3100)  # with CJK punctuation
FULL_WIDTH = range(0xFF01, 0xFF5F)
ALPHABETS = range(0x100, 0x530), range(0x1E00, 0x2000)  # extended Latin, Greek and Cyrillic
HEBREW = range(0x590, 0x600)
ARABIC = range(0x600, 0x700)  # with Persian and Urdu
JOINERS = range(0x200C, 0x200E)
XIANGQI = (
    "帥帅將将仕士相象傌馬马俥車车炮砲包兵卒楚河漢汉界"
    "〇一二三四五六七八九十１２３４５６７８９０進进退平前中後后"
    "棋國国紅红黑方先勝胜負负和軍军絕绝殺杀"
)


def common_characters(encoding: str, first: int, last: int) -> str:
    """The characters in the range that a two-byte encoding keeps for the common ones."""
    return "".join(code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))


def cut(
    source: str,
    target: str,
    text: str,
    *blocks: range,
    features: tuple[str, ...] = ("kern",),
    line: tuple[int, int] = (1000, 250),
) -> None:
    """Write a font with only the characters of `text` and `blocks`.

    `line` is the ascent and descent in thousandths of the size. Noto's own lines are taller.
    """
    font = TTFont(SOURCES / source, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    options = subset.Options(
        layout_features=list(features), hinting=False, name_IDs=["*"], notdef_outline=True
    )
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=[code for block in blocks for code in block], text=text)
    cutter.subset(font)
    font["hhea"].ascent, font["hhea"].descent = line[0], -line[1]
    font["OS/2"].usWinAscent, font["OS/2"].usWinDescent = line
    font["OS/2"].fsSelection &= ~USE_TYPO_METRICS
    font.save(FONTS / target)


def main() -> None:
    """Write the fonts."""
    chinese = common_characters("gb2312", 0xB0A1, 0xD7F9)
    chinese += common_characters("big5", 0xA440, 0xC67E)
    blocks = LATIN_1, PUNCTUATION, MATHEMATICS, SHAPES, KANA, FULL_WIDTH
    cut("opentype/noto/NotoSansCJK-Bold.ttc", "sans.otf", chinese + XIANGQI, *blocks)
    cut("opentype/noto/NotoSerifCJK-Bold.ttc", "serif.otf", XIANGQI + "–—‘’“”…\u3000", LATIN_1)
    noto, shaping = "truetype/noto/NotoSans{}-Bold.ttf", tuple(subset.Options().layout_features)
    latin = LATIN_1, range(0x2010, 0x2040), range(0x20A0, 0x20C0), *ALPHABETS
    cut(noto.format(""), "sans-latin.ttf", "", *latin, features=("kern", "mark", "mkmk", "ccmp"))
    cut(noto.format("Hebrew"), "sans-hebrew.ttf", " ", HEBREW, features=shaping)
    arabic = noto.format("Arabic")
    cut(arabic, "sans-arabic.ttf", " ", ARABIC, JOINERS, features=shaping, line=(1000, 450))


if __name__ == "__main__":
    main()
