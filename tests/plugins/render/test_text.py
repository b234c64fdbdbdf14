import pygame
import pytest

from engine import EngineError
from plugins.movement import Transform
from plugins.render import Fonts, Text
from tests.plugins.render.pixels import area, box, centre, shot

XIANGQI = "帥帅將将仕士相象傌馬马俥車车炮砲兵卒楚河漢汉界一二三四五六七八九１９進进退平前中後后"


@pytest.fixture
def fonts(world):
    return world.resource(Fonts)


def glyph(fonts, character, font=None):
    return pygame.image.tobytes(fonts.render(Text(character, font=font)), "RGBA")


@pytest.mark.parametrize(("font", "more"), [(None, "Aé←→★胡榮華ŁłДж"), ("serif.otf", "Aé")])
def test_each_character_has_a_glyph_of_its_own(fonts, font, more):
    characters = XIANGQI + more + "\u3000\U0002000b"  # a blank, and one that no subset has
    assert len({glyph(fonts, each, font) for each in characters}) == len(characters)


def test_text_without_a_transform_starts_at_its_place_on_the_screen(app, world, fonts):
    world.spawn(text := Text("Score", at=(20, 30), color="red"))
    expected = pygame.Surface((200, 200))
    expected.blit(fonts.render(text), (20, 30))
    assert area(shot(app)) > 100
    assert abs(shot(app) - pygame.surfarray.array3d(expected)).max() <= 1


@pytest.mark.parametrize("font", [None, "serif.otf"])
@pytest.mark.parametrize("angle", [0, 30, 180])
def test_text_with_a_transform_is_centred_on_it(app, world, font, angle):
    world.spawn(Text("十", size=60, font=font), Transform(100, 100, angle))
    left, top, right, bottom = box(shot(app))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((100, 100), abs=3)


def test_lines_align_as_the_anchor_does(app, world):
    world.spawn(Text("HHHHHH\nH", at=(190, 0), anchor=(1, 0)))
    pixels = shot(app)
    assert box(pixels[:, :30])[2] == box(pixels[:, 30:])[2] == pytest.approx(190, abs=3)


def test_a_change_shows_in_the_next_frame(app, world):
    world.spawn(text := Text("I", at=(10, 10)))
    one = area(shot(app))
    text.text = "I I"
    assert area(shot(app)) == pytest.approx(2 * one, rel=0.05)
    text.opacity = 0.5
    assert area(shot(app)) == pytest.approx(one, rel=0.05)
    text.at = (110, 10)
    assert centre(shot(app))[0] > 110


def test_wrapping_breaks_lines_within_the_width(fonts):
    width, height = fonts.measure(Text("one two three", wrap=70))
    assert width <= 70
    assert height == fonts.measure(Text("one\ntwo\nthree"))[1]


def test_windows_line_ends_read_as_plain_ones(fonts):
    assert glyph(fonts, "a\r\nb") == glyph(fonts, "a\nb")


@pytest.mark.parametrize("words", ["", " ", "\n", "\0", "\u200b", "\ud800"])
def test_text_with_nothing_to_show_draws_nothing(app, world, words):
    world.spawn(Text(words), Transform(100, 100, 10))
    assert not shot(app).any()


def test_text_goes_on_after_pygame_has_quit(fonts):
    width, _ = fonts.measure(Text("將"))
    pygame.font.quit()
    assert fonts.measure(Text("將將"))[0] == 2 * width


@pytest.mark.parametrize(
    ("text", "message"),
    [(Text("x" * 20_001), "over 20,000 characters"), (Text("x" * 999, size=999), "too large")],
)
def test_text_past_the_limits_is_refused(fonts, text, message):
    with pytest.raises(EngineError, match=message):
        fonts.measure(text)


def test_a_misspelt_font_suggests_the_nearest_without_any_drawing(app, world):
    world.spawn(Text("Hi", font="serif.ttf"))
    with pytest.raises(EngineError, match=r"serif\.otf"):
        app.step()


@pytest.mark.parametrize("content", [b"", b"not a font" * 50])
def test_a_broken_font_is_named(app, world, assets, content):
    (assets / "bad.ttf").write_bytes(content)
    world.spawn(Text("Hi", font="bad.ttf"))
    with pytest.raises(EngineError, match=r"cannot read the font .*bad\.ttf"):
        app.step()
