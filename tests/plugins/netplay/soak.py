"""A long match in real time through the delaying proxy: `python -m tests.plugins.netplay.soak`."""

import sys
import time
from contextlib import closing

from plugins.netplay import Peer
from tests.plugins.netplay.arena import Match, new_app, offline_state
from tests.plugins.netplay.network import Proxy


class SixtyFramesASecond:
    def __init__(self):
        self._due = time.monotonic()

    def pass_time(self, seconds):
        self._due += seconds
        time.sleep(max(self._due - time.monotonic(), 0))


def main(ticks=10_000):
    match = Match(SixtyFramesASecond())
    with new_app() as one, new_app() as two:
        host = match.host(one, bind="127.0.0.1")
        with closing(Proxy(host.url, round_trip=0.15, jitter=0.03)) as proxy:
            match.peers.append(guest := Peer.join(two, proxy.url))
            match.until(lambda: guest.session.started)
            began, depths = time.monotonic(), []
            while guest.session.timeline.tick < ticks - 60:
                match.frame()
                depths += [peer.session.timeline.depth for peer in match.peers]
                assert time.monotonic() < began + ticks / 30, "the match has stalled"
            seconds, traffic = time.monotonic() - began, dict(proxy.bytes)
            same = match.finish(ticks) == offline_state(new_app(), 2, ticks, match.first)
            rollbacks = [depth for depth in depths if depth]
            print(f"same state as offline: {same}; repairs: {len(guest.repairs)}")
            print(f"speed: {(ticks - 60) / seconds / 60:.2%}; ping: {host.session.pings[1]} ms")
            print(f"rollbacks: {len(rollbacks)}, mean {sum(rollbacks) / len(rollbacks):.1f} ticks")
            print(
                *(f"{way}: {size / seconds:,.0f} bytes a second;" for way, size in traffic.items())
            )
            guest.close()
    return not same


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
