import pytest

from plugins import ui


@pytest.fixture
def app(app):
    app.use(ui)
    return app
