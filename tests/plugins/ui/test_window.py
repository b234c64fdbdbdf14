from pathlib import Path

from engine import load
from plugins.ui import locate

EXAMPLE = Path(__file__).parents[3] / "examples" / "menu.py"


def test_a_real_keyboard_and_mouse_fill_in_a_menu(desktop):
    with load(EXAMPLE) as app:
        app.step()
        greet = [round(each) for each in locate(app.world, "Greet")]
    window = desktop.run(EXAMPLE)
    window.resize(800, 600)
    window.xdotool("type", "--delay", 40, "Ada Lx")
    for key in ("BackSpace", "Tab", "Right"):
        window.key(key)
    window.click(greet)
    window.key("Escape")  # quits, once all the input before it has been taken
    state = window.last_state()
    [menu] = [entity["Menu"] for entity in state["entities"].values()]
    assert menu["rows"][1]["widgets"][0]["text"] == "Hello, Ada L!"
    assert state["resources"]["Volume"]["music"] == 1
