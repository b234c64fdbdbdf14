import os

import pytest


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    """Do not start the compiler in the background."""
    monkeypatch.setenv("ENGINE_KERNELS", os.environ.get("ENGINE_KERNELS", "plain"))
