"""Real-time online play by rollback, for any game that reads `Players`.

`engine play` needs no code in the game. Use this plugin to offer `Host` and `Join` in the game's
own menu, and `Peer` to play online from a program or a test.
"""

from engine import App, Stage
from plugins.netplay.menu import Host, Join, go_online
from plugins.netplay.peer import Peer

__all__ = ["Host", "Join", "Peer", "plugin"]


def plugin(app: App) -> None:
    """Answer the events `Host` and `Join`, in a pause too."""
    app.add(Stage.REACT, go_online, place="last", always=True)
