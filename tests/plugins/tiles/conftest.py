import pytest

from tests.plugins.tiles.maps import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
