"""Build the platformer's pixel font: `uv run --with fonttools -m scripts.art.platformer.font`.

Its em is 9 pixels, so it is sharp at sizes 9, 18, 27 and so on. Small letters are capitals.
"""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.ttProgram import Program

from scripts.art.platformer import ASSETS

UNIT = 128
"""Font units to a pixel."""
GLYPHS = {
    "ABCDEFGHIJKLM": """
        .####. #####. .####. #####. ##### ##### .####. ##..## #### ...## ##..## ##... ##...##
        ##..## ##..## ##..## ##..## ##... ##... ##.... ##..## .##. ...## ##.##. ##... ###.###
        ##..## #####. ##.... ##..## ####. ##... ##.### ###### .##. ...## ####.. ##... #######
        ###### ##..## ##.... ##..## ##... ####. ##..## ##..## .##. ...## ####.. ##... ##.#.##
        ##..## ##..## ##..## ##..## ##... ##... ##..## ##..## .##. ##.## ##.##. ##... ##...##
        ##..## #####. .####. #####. ##### ##... .##### ##..## #### .###. ##..## ##### ##...##
    """,
    "NOPQRSTUVWXYZ": """
        ##..## .####. #####. .####. #####. .##### ###### ##..## ##..## ##...## ##..## ##..## ######
        ###.## ##..## ##..## ##..## ##..## ##.... ..##.. ##..## ##..## ##...## .####. ##..## ...##.
        ###### ##..## ##..## ##..## ##..## .####. ..##.. ##..## ##..## ##.#.## ..##.. .####. ..##..
        ##.### ##..## #####. ##..## #####. ....## ..##.. ##..## ##..## ####### ..##.. ..##.. .##...
        ##..## ##..## ##.... ##.##. ##.##. ....## ..##.. ##..## .####. ###.### .####. ..##.. ##....
        ##..## .####. ##.... .##.## ##..## #####. ..##.. .####. ..##.. ##...## ##..## ..##.. ######
    """,
    "0123456789": """
        .####. ..##.. .####. #####. ##..## ###### .####. ###### .####. .####.
        ##..## .###.. ##..## ....## ##..## ##.... ##.... ....## ##..## ##..##
        ##.### ..##.. ...##. ..###. ##..## #####. #####. ...##. .####. ##..##
        ###.## ..##.. ..##.. ....## ###### ....## ##..## ..##.. ##..## .#####
        ##..## ..##.. .##... ....## ....## ....## ##..## ..##.. ##..## ....##
        .####. .####. ###### #####. ....## #####. .####. ..##.. .####. .####.
    """,
    " .,:;!?'\"-+=_/%()<>": """
        .. .. .. .. .. ## ####. ## ##.## .... .... .... .... ...## ##..## .## ##. ..## ##..
        .. .. .. ## ## ## ...## ## ##.## .... .##. #### .... ..##. ##.##. ##. .## .##. .##.
        .. .. .. ## ## ## .###. .. ..... #### #### .... .... ..##. ..##.. ##. .## ##.. ..##
        .. .. ## .. .. ## .##.. .. ..... #### #### #### .... .##.. ..##.. ##. .## ##.. ..##
        .. ## ## ## ## .. ..... .. ..... .... .##. .... .... .##.. .##.## ##. .## .##. .##.
        .. ## #. ## #. ## .##.. .. ..... .... .... .... #### ##... ##..## .## ##. ..## ##..
    """,
    "\0": "#####\n#...#\n#...#\n#...#\n#...#\n#####",
}


def main() -> None:
    glyphs, metrics = {}, {}
    codes: dict[int, str] = {}
    for letters, drawing in GLYPHS.items():
        lines = [line.split() for line in drawing.strip().splitlines()]
        for letter, rows in zip(letters, zip(*lines, strict=True), strict=True):
            name = ".notdef" if letter == "\0" else f"uni{ord(letter):04X}"
            inked = [(x, y) for y, row in enumerate(rows) for x, on in enumerate(row) if on == "#"]
            pen = TTGlyphPen(None)
            for x, y in inked:
                left, top = x * UNIT, (len(rows) - y) * UNIT
                pen.moveTo((left, top))
                for across, down in ((1, 0), (1, 1), (0, 1)):
                    pen.lineTo((left + across * UNIT, top - down * UNIT))
                pen.closePath()
            glyphs[name] = pen.glyph()
            metrics[name] = (len(rows[0]) + 1) * UNIT, min((x for x, _ in inked), default=0) * UNIT
            codes |= {} if letter == "\0" else {ord(letter): name, ord(letter.lower()): name}
    font = FontBuilder(9 * UNIT)
    font.setupGlyphOrder(sorted(glyphs))
    font.setupCharacterMap(codes)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=8 * UNIT, descent=-2 * UNIT)
    font.setupNameTable({"familyName": "Foxtrot", "styleName": "Regular"})
    font.setupOS2(usWinAscent=8 * UNIT, usWinDescent=2 * UNIT)
    font.setupPost()
    # FreeType hints a font that has no program of its own, which would move some pixels.
    font.font["prep"] = newTable("prep")
    font.font["prep"].program = Program()
    font.font["prep"].program.fromAssembly(["PUSHB[ ] 0", "POP[ ]"] * 3)
    font.font["maxp"].maxStackElements = 1
    (ASSETS / "fonts").mkdir(parents=True, exist_ok=True)
    font.save(ASSETS / "fonts" / "pixel.ttf")


if __name__ == "__main__":
    main()
