"""Settings and fixtures for the whole suite."""

from pathlib import Path

import pytest
from hypothesis import settings

from tests.desktop import desktop as desktop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's mazes and game records, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the third-party data in ../shared is absent")
    return SHARED
