import pytest

from engine import Assets, Window
from plugins import render
from tests.plugins.render import pixels


@pytest.fixture
def app(app):
    """A black screen of 200x200."""
    app.use(render)
    app.insert(Window(200, 200))
    return app


@pytest.fixture(params=["cpu", "gpu"])
def renderer(request, monkeypatch):
    """Runs a test on each back end."""
    if request.param == "gpu":
        pixels.require_gpu()
    monkeypatch.setattr(pixels, "RENDERER", request.param)
    return request.param


@pytest.fixture
def assets(world, tmp_path):
    """The game's own assets folder."""
    world.resource(Assets).folders.insert(0, tmp_path)
    return tmp_path
