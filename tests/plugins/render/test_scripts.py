"""Text in other scripts than English's."""

import sys
import unicodedata

import pygame
import pytest

from plugins.render import Fonts, Text
from plugins.render.text.bidi import embedding_levels, in_visual_order, is_right_to_left

ALEF, BET, LAMED, YOD, BEH = "\u05d0", "\u05d1", "\u05dc", "\u05d9", "\u0628"


@pytest.fixture
def ink(world):
    fonts = world.resource(Fonts)
    return lambda *args, **style: pygame.surfarray.array_alpha(fonts.render(Text(*args, **style)))


def system_font(name):
    pygame.font.init()
    return pygame.font.match_font(name) or pytest.skip(f"needs the font {name}")


@pytest.mark.parametrize("beside", ["", "將"])
def test_the_default_font_has_a_shape_for_each_letter(ink, beside):
    letters = "ếệộơưẮỹđșțŁğәғђάὦ" + ALEF + BET + BEH + "پ\U0002000b"
    assert len({ink(beside + letter).tobytes() for letter in letters}) == len(letters)


def test_chinese_keeps_its_shape_beside_cyrillic(ink):
    assert ink("Д將")[-24:].sum() == pytest.approx(ink("將").sum(), rel=0.02)


def test_decomposed_accents_read_as_composed_ones(ink):
    assert (ink(unicodedata.normalize("NFD", "Việt")) == ink("Việt")).all()


@pytest.mark.parametrize(
    ("logical", "visual"),  # capitals stand for Hebrew letters
    [
        ("ABC", "CBA"),
        ("ABC 123 DE", "ED 123 CBA"),
        ("say ABC DE now", "say ED CBA now"),
        ("ABC: 1,000.5%!", "!1,000.5% :CBA"),
        ("AB play it CD", "DC play it BA"),
        ("go AB 12 CD.", "go DC 12 BA."),
        ("AB book(s)", "book(s) BA"),
    ],
)
def test_mixed_lines_are_put_in_visual_order(logical, visual):
    line = "".join(chr(ord(c) - ord("A") + ord(ALEF)) if c.isupper() else c for c in logical)
    runs = zip(embedding_levels(line, is_right_to_left(line)), logical, strict=True)
    assert "".join(character for _, character in in_visual_order(list(runs))) == visual


@pytest.mark.parametrize("font", [None, "DejaVu Sans"])
def test_hebrew_begins_on_the_right_and_arabic_is_joined(ink, font):
    font = font and system_font(font)
    x, y = (ink(LAMED + YOD * 6, font=font, size=48) > 64).nonzero()
    assert x[y.argmin()] > x.max() * 0.7  # lamed is the only tall letter
    [inked] = (ink(BEH * 3, font=font, size=48) > 64).any(axis=1).nonzero()
    assert len(inked) == inked[-1] - inked[0] + 1


def test_wrapped_hebrew_has_its_first_word_on_the_first_line(ink):
    first, second = LAMED * 4, BET * 3
    wrapped = ink(f"{first} {second}", wrap=70)
    assert (wrapped == ink(f"{first}\n{second}")).all()


def test_shaping_leaves_plain_text_as_it_was(ink):
    before = ink("abc", font=system_font("DejaVu Sans"), color="red")
    ink(BEH * 3, font=system_font("DejaVu Sans"))
    assert (ink("abc", font=system_font("DejaVu Sans")) == before).all()


@pytest.mark.skipif(sys.platform == "win32", reason="its SDL_ttf is built without PNG")
@pytest.mark.parametrize("size", [12, 24, 200])
def test_colour_emoji_take_the_size_asked_for_and_letters_fall_back(ink, size):
    font = system_font("Noto Color Emoji")
    assert ink("\U0001f600", font=font, size=size).shape[1] == pytest.approx(1.25 * size, abs=1)
    assert ink("Hi", font=font, size=size).sum() == pytest.approx(ink("Hi", size=size).sum())


def test_texts_in_many_sizes_open_no_font_again(world, monkeypatch):
    fonts, opened = world.resource(Fonts), []
    heights = [fonts.measure(Text("1", size=size))[1] for size in range(8, 160)]
    monkeypatch.setattr(pygame, "Font", opened.append)
    assert [fonts.measure(Text("2", size=size))[1] for size in range(8, 160)] == heights
    assert not opened


@pytest.mark.parametrize("words", ["Hi", "a\nbcd\n", "one two three " * 9, BEH * 9 + " 12"])
@pytest.mark.parametrize("wrap", [0, 150])
def test_the_extent_is_the_size_of_the_surface(world, words, wrap):
    fonts = world.resource(Fonts)
    setting = fonts.setting(Text(words, wrap=wrap), 0.5)
    assert fonts.extent(setting) == pytest.approx(fonts.cached_surface(setting).size, rel=0.1)
