import pytest


@pytest.fixture(params=["custom", "pymunk"])
def collision(request):
    return request.param


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """Levels are saved to the working folder."""
    monkeypatch.chdir(tmp_path)
