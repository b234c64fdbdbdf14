import pytest

from engine import App, Stage
from engine.cli.listing import print_profile
from engine.report import describe
from engine.tools import Profile


def report_of(source):
    with pytest.raises((ImportError, NameError, AttributeError)) as caught:
        exec(source, {})
    return describe(caught.value)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("from engine import Sprite", "from plugins.render import Sprite"),
        ("from plugins.render import Transform", "from plugins.movement import Transform"),
        ("from plugins.render import Rect", "from plugins.render import Rectangle"),
        ("from plugins import rendering", "from plugins import render"),
        ("from engine import tap", "from engine.testing import tap"),
        ("Velocity()", "from plugins.movement import Velocity"),
        ("timers", "from plugins import timers"),
    ],
)
def test_a_name_that_is_not_found_is_given_its_import(source, advice):
    assert report_of(source).endswith(f"; write `{advice}`")


@pytest.mark.parametrize("source", ["from json import Sprite", "from engine import zzz", "zzz"])
def test_other_names_get_no_import(source):
    assert "write" not in report_of(source)


def test_a_misspelt_attribute_is_given_the_nearest():
    assert report_of("import engine; engine.Input().is_pressed").endswith("'pressed'?")


def test_versions_of_a_system_share_a_row_of_the_profile(capsys):
    def fly(): ...

    profile = Profile()
    for ticks in (2, 3):
        with App() as app:
            app.observers.append(profile)
            app.add(Stage.UPDATE, fly)
            app.step(ticks)
    print_profile(profile)
    rows = capsys.readouterr().out.splitlines()[1:]
    assert [row.split()[:4] for row in rows] == [["fly", "UPDATE", "app", "5"]]
