from tests.desktop import wait_for


def test_in_a_real_window_the_token_rests_before_a_drawn_wall(desktop, collision):
    window = desktop.run("games/maze", "--collision", collision)
    assert window.size == (1160, 600)  # the 900x350 canvas, and the menu
    window.drag((205, 20), (205, 300))
    window.key("Right", times=15)
    window.key("ctrl+s")  # input is taken in order, so the file shows that all of it has been
    wait_for((desktop.folder / "level.json").exists, "the saved level")
    entities = window.close(settle=0)["entities"].values()
    (token,) = (each["Transform"] for each in entities if "Token" in each)
    (wall,) = (each["Wall"] for each in entities if "Wall" in each)
    assert wall == {"x1": 205, "y1": 20, "x2": 205, "y2": 300, "width": 5, "one_way": False}
    assert (token["x"], token["y"]) == (180, 100)
