"""What is drawn, read back from the pixels."""

import io

import numpy as np
import pygame
import pytest
from PIL import Image

from engine import EngineError
from games.xiangqi.art.discs import FRAME, GRID, Discs
from tests.games.xiangqi.player import spot

BARE = "3k5/9/9/9/9/9/9/9/9/4K4 w"
POINTS = [f"{file}{rank}" for file in "abcdefghi" for rank in range(10)]
SHEET = np.s_[696:1056, 88:394]


def pixels(player):
    return pygame.surfarray.array3d(player.app.screenshot()).astype(int)


def saved(path, image, **how):
    image.save(path, **how)
    return str(path)


@pytest.fixture
def ink(sit, tmp_path):
    """Tells whether there is a line near a pixel of a plain white board."""
    white = saved(tmp_path / "white.png", Image.new("RGB", (8, 8), "white"))
    grey = pixels(sit(fen=BARE, background=white)).mean(axis=2)
    return lambda x, y, near=1: grey[x - near : x + near + 1, y - near : y + near + 1].min() < 170


def test_only_the_outer_files_cross_the_river(ink):
    crossing = [file for file in "abcdefghi" if ink(spot(f"{file}4")[0], spot("a4")[1] - 7)]
    assert crossing == ["a", "i"]


def test_only_the_palaces_have_diagonals(ink):
    squares = [(file, rank) for file in "abcdefgh" for rank in (0, 1, 2, 3, 5, 6, 7, 8)]
    corners = {f"{file}{rank}": spot(f"{file}{rank}") for file, rank in squares}
    crossed = {name for name, (x, y) in corners.items() if ink(x + 34, y - 34)}
    assert crossed == {"d0", "e0", "d1", "e1", "d7", "e7", "d8", "e8"}


def test_the_cannon_and_soldier_points_have_corner_marks(ink):
    def is_marked(name):
        (x, y), inwards = spot(name), -1 if name[0] == "i" else 1
        return ink(x + 6 * inwards, y - 13, 0) and ink(x + 6 * inwards, y + 13, 0)

    marked = set(filter(is_marked, set(POINTS) - {"d9", "e0"}))
    assert marked == {"b2", "h2", "b7", "h7", *(f + rank for f in "acegi" for rank in "36")}


def test_each_file_is_numbered_at_both_ends(ink):
    for file in "abcdefghi":
        x, foot = spot(f"{file}0")
        assert ink(x, foot + 42, 5)
        assert ink(x, spot("a9")[1] - 42, 5)


def test_a_line_is_a_groove_with_a_lit_lip_below_it(sit):
    x, y = spot("b1")
    across = pixels(sit(fen=BARE))[x + 20 : x + 40].mean(axis=(0, 2))
    assert across[y - 1] < across[y] < across[y - 6] < across[y + 1]


def test_the_three_surfaces_differ_and_have_grain(sit):
    x, y = spot("a2")
    squares = [
        pixels(sit(fen=BARE, background=name))[x + 5 : x + 45, y + 5 : y + 63]
        for name in ("wood", "stone", "paper")
    ]
    assert all(square.mean(axis=2).std() > 0.5 for square in squares)
    assert len({tuple(square.mean(axis=(0, 1)) // 20) for square in squares}) == 3


@pytest.mark.parametrize(
    ("name", "mode"), [("a.png", "RGBA"), ("a.jpg", "CMYK"), ("a.webp", "RGB"), ("a.gif", "P")]
)
def test_an_own_image_fills_the_board_and_a_dark_one_gets_light_lines(sit, tmp_path, name, mode):
    path = saved(tmp_path / name, Image.new("RGB", (90, 20), (0, 0, 102)).convert(mode))
    picture, (x, y) = pixels(sit(fen=BARE, background=path)), spot("b1")
    assert abs(picture[x + 30, y + 30] - (0, 0, 102)).max() < 6
    assert picture[x + 30, y, 0] > 120


def test_a_photograph_stands_as_its_camera_was_held(sit, tmp_path):
    image, turned = Image.new("RGB", (64, 64), "red"), Image.Exif()
    image.paste("blue", (0, 0, 32, 64))
    turned[0x0112] = 6  # the left edge is the top
    path = saved(tmp_path / "a.jpg", image, exif=turned)
    picture = pixels(sit(fen=BARE, background=path))
    assert (picture[580, 110].argmax(), picture[110, 650].argmax()) == (2, 0)


def test_an_image_that_is_cut_short_or_vast_is_refused(sit, tmp_path):
    Image.effect_noise((99, 99), 50).save(whole := io.BytesIO(), "PNG")
    (tmp_path / "cut.png").write_bytes(whole.getvalue()[:2000])
    with pytest.raises(EngineError, match="not a whole PNG"):
        sit(background=str(tmp_path / "cut.png"))
    with pytest.raises(EngineError, match="pixels"):
        sit(background=saved(tmp_path / "vast.png", Image.new("1", (10_000, 10_000))))


def test_each_piece_has_a_face_of_its_own_and_clear_corners(sit):
    sheet = sit()[Discs].sheet
    frames = [
        sheet.subsurface(column * FRAME, row * FRAME, FRAME, FRAME)
        for row in range(GRID[1])
        for column in range(GRID[0])
    ]
    assert len({pygame.image.tobytes(frame, "RGBA") for frame in frames}) == 28
    alpha = pygame.surfarray.array_alpha(frames[0])
    assert not alpha[[0, -1]].any()
    assert not alpha[:, [0, -1]].any()
    assert (alpha == 255).sum() == pytest.approx(np.pi * 31**2, rel=0.04)


def test_the_lettering_and_the_notation_can_be_changed(sit):
    usual, (x, y) = pixels(sit(moves="h2e2")), spot("e2")
    latin, wxf = (
        pixels(sit(moves="h2e2", pieces="latin")),
        pixels(sit(moves="h2e2", notation="wxf")),
    )
    face = np.s_[x - 20 : x + 20, y - 20 : y + 20]
    changes = [[(p[part] != usual[part]).any() for part in (face, SHEET)] for p in (latin, wxf)]
    assert changes == [[True, False], [False, True]]


def points_tinted(player, channel, radii):
    """The points that have a mark of mostly that colour at one of these distances below them."""
    picture = pixels(player)
    lead = picture[..., channel] - np.delete(picture, channel, axis=2).max(axis=2)
    places = {name: spot(name) for name in POINTS}
    return {name for name, (x, y) in places.items() if any(lead[x + r, y + r] > 25 for r in radii)}


def test_a_chosen_piece_shows_its_legal_moves(sit):
    player = sit(local=True)
    player.click("h2")
    reach = {"h1", "h3", "h4", "h5", "h6", "h9", "c2", "d2", "e2", "f2", "g2", "i2"}
    assert points_tinted(player, 1, (3, 23)) == reach


def test_the_last_move_is_marked_at_both_ends(sit):
    assert points_tinted(sit(moves="h2e2 h9g7"), 2, (2, -24)) == {"h9", "g7"}


def test_a_general_in_check_is_lit_in_red(sit):
    x, y = spot("e9")
    calm, checked = (pixels(sit(fen=f"4k4/9/9/9/9/9/9/9/9/{row} b")) for row in ("R2K5", "3KR4"))
    assert checked[x - 25, y - 25, 1] < calm[x - 25, y - 25, 1] - 60


def test_any_name_in_a_record_can_be_drawn(sit, tmp_path):
    (tmp_path / "a.pgn").write_text(f'[Red "{"胡 Ωß" * 9000}"]\n[Black "\u200b"]\n1. C2=5', "utf-8")
    picture = pixels(sit(open=tmp_path / "a.pgn"))
    assert (picture[1056:] == picture[-1, -1]).all()
