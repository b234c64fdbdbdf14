"""The copy of each game that is kept in the player's folder."""

import pytest

from tests.games.xiangqi.player import SHORT_MATE


@pytest.fixture
def copies(tmp_path, monkeypatch):
    """Gives the moves and the result in each copy, oldest first."""
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))

    def copies():
        texts = (path.read_text() for path in sorted(tmp_path.glob("xiangqi/games/*")))
        return [" ".join(text.partition("\n\n")[2].split()) for text in texts]

    return copies


def test_a_game_has_one_copy_that_follows_its_moves_and_take_backs(copies, sit):
    player = sit(local=True)
    player.move("h2e2", "h9g7", "h0g2")
    assert copies() == ["1. H2-E2 H9-G7 2. H0-G2 *"]
    player.press("takeback", "takeback")
    player.move("b9c7")
    assert copies() == ["1. H2-E2 B9-C7 *"]


@pytest.mark.parametrize("buttons", [("rematch",), ("menu", "here")])
def test_the_next_game_leaves_the_last_ones_copy_alone(copies, sit, buttons):
    player = sit(local=True)
    player.move("h2e2")
    player.press("resign", "ok")
    player.press(*buttons)
    player.move("h2e2")
    assert copies() == ["1. H2-E2 1-0", "1. H2-E2 *"]


def test_playing_on_from_far_back_keeps_both_lines(copies, sit):
    player = sit(local=True)
    player.move("h2e2", "h9g7", "h0g2")
    player.key("home")
    player.move("c3c4")
    player.press("ok")
    assert copies() == ["1. H2-E2 H9-G7 2. H0-G2 *", "1. C3-C4 *"]


def test_a_game_that_is_only_looked_at_is_not_copied(copies, sit):
    sit(moves=" ".join(SHORT_MATE)).key("home", "end")
    assert copies() == []


def test_after_a_restart_the_menu_opens_the_last_game(copies, sit):
    first = sit(local=True)
    first.move("h2e2", "h9g7")
    first.app.close()
    second = sit()
    second.press("open", "ok")
    assert second.match.moves == ["h2e2", "h9g7"]


def test_a_copy_that_cannot_be_written_is_a_message_and_the_game_goes_on(copies, sit, tmp_path):
    (tmp_path / "xiangqi").mkdir(exist_ok=True)
    (tmp_path / "xiangqi" / "games").write_text("in the way")
    player = sit(local=True)
    player.move("h2e2", "h9g7")
    assert player.news.startswith("No copy of this game is kept: cannot write")
    assert player.match.moves == ["h2e2", "h9g7"]
