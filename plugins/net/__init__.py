"""Turn-based play over the network: rooms, seats, spectators, reconnection and storage."""

from plugins.net.protocol import DEFAULT_PORT
from plugins.net.referee import Referee, Refusal

__all__ = ["DEFAULT_PORT", "Referee", "Refusal"]
