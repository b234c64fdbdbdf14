"""Cut the fonts in assets/fonts out of Noto Sans and Noto Serif CJK SC Bold.

It needs Debian's `fonts-noto-cjk`: `uv run --with fonttools scripts/make_font.py`.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SOURCES = Path("/usr/share/fonts/opentype/noto")
SIMPLIFIED_CHINESE = 2
"""Its place among the fonts of a collection."""
FONTS = Path(__file__).resolve().parents[1] / "assets" / "fonts"

LATIN_1 = range(0x20, 0x100)
PUNCTUATION = range(0x2010, 0x2200)  # with currencies and arrows
MATHEMATICS = range(0x2212, 0x2266)
SHAPES = range(0x25A0, 0x2714)  # with stars and suits
KANA = range(0x3000, 0x3100)  # with CJK punctuation
FULL_WIDTH = range(0xFF01, 0xFF5F)
XIANGQI = (
    "帥帅將将仕士相象傌馬马俥車车炮砲包兵卒楚河漢汉界"
    "〇一二三四五六七八九十１２３４５６７８９０進进退平前中後后"
    "棋國国紅红黑方先勝胜負负和軍军絕绝殺杀"
)


def common_characters(encoding: str, first: int, last: int) -> str:
    """The characters in the range that a two-byte encoding keeps for the common ones."""
    return "".join(code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))


def cut(source: str, target: str, text: str, *blocks: range) -> None:
    """Write a font with only the characters of `text` and `blocks`."""
    font = TTFont(SOURCES / source, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    options = subset.Options(
        layout_features=["kern"], hinting=False, name_IDs=["*"], notdef_outline=True
    )
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=[code for block in blocks for code in block], text=text)
    cutter.subset(font)
    # Lines of 1.25 times the size, in place of 1.45, with capitals and Chinese in the middle.
    font["hhea"].ascent, font["hhea"].descent = 1000, -250
    font["OS/2"].usWinAscent, font["OS/2"].usWinDescent = 1000, 250
    font.save(FONTS / target)


def main() -> None:
    """Write the fonts."""
    chinese = common_characters("gb2312", 0xB0A1, 0xD7F9)
    chinese += common_characters("big5", 0xA440, 0xC67E)
    blocks = LATIN_1, PUNCTUATION, MATHEMATICS, SHAPES, KANA, FULL_WIDTH
    cut("NotoSansCJK-Bold.ttc", "sans.otf", chinese + XIANGQI, *blocks)
    cut("NotoSerifCJK-Bold.ttc", "serif.otf", XIANGQI + "–—‘’“”…\u3000", LATIN_1)


if __name__ == "__main__":
    main()
