"""Turn-based play over the network: rooms, seats, spectators, reconnection and storage.

A game gives its rules as a `Referee`, which `engine serve` runs. Its systems talk to the room
through `Network`, and hear from it as `StateArrived`, `Said` and `Refused` events.
The relay for real-time games is here too, and `plugins.netplay` uses it through `RelayClient`.
"""

from engine import App, Stage
from plugins.net.client.network import Network, Refused, Said, StateArrived, Status
from plugins.net.client.relay import RelayClient
from plugins.net.client.systems import receive, transmit
from plugins.net.protocol import DEFAULT_PORT, MAX_CHAT, MAX_NAME
from plugins.net.referee import Referee, Refusal

__all__ = [
    "DEFAULT_PORT",
    "MAX_CHAT",
    "MAX_NAME",
    "Network",
    "Referee",
    "Refusal",
    "Refused",
    "RelayClient",
    "Said",
    "StateArrived",
    "Status",
    "plugin",
    "receive",
    "transmit",
]


def plugin(app: App) -> None:
    """Receive before the game's systems run, and transmit after them."""
    app.add(Stage.INPUT, receive, place="first", always=True)
    app.add(Stage.REACT, transmit, place="last", always=True)
