import pytest

from tests.plugins.netplay.arena import Match
from tests.plugins.netplay.network import SimulatedRelay


@pytest.fixture
def match(monkeypatch):
    """150 ms round trip with 30 ms jitter, on a simulated clock."""
    relay = SimulatedRelay()
    monkeypatch.setattr("plugins.netplay.peer.RelayClient", relay)
    for module in ("session", "host", "guest"):
        monkeypatch.setattr(f"plugins.netplay.{module}.monotonic", lambda: relay.now)
    return Match(relay)
