"""Text in many scripts, with the bundled fonts. Right-to-left text is given in logical order."""

from engine import App, Stage, Window, World
from plugins import render
from plugins.render import Text

LINES = [
    "Level 12 (hard)",
    "Cấp độ 12 (khó)",
    "Уровень 12 (сложный)",
    "Επίπεδο 12 (δύσκολο)",
    "第 12 关 (困难)",
    "שלב 12 (קשה)",
    "المستوى 12 (صعب)",
    "Łódź · 北京 · القاهرة · Київ",
]


def setup(world: World) -> None:
    for row, line in enumerate(LINES):
        world.spawn(Text(line, at=(400, 90 + 60 * row), size=36, anchor=(0.5, 0.5)))


def plugin(app: App) -> None:
    app.use(render)
    app.insert(Window(title="Languages", background=(24, 28, 42)))
    app.add(Stage.START, setup)
