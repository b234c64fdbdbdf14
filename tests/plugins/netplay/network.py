"""Bad networks for tests: one in memory on a simulated clock, and a proxy on 127.0.0.1."""

import asyncio
import random
import threading
import time
from collections import deque
from contextlib import suppress
from urllib.parse import urlsplit

from plugins.net.client.relay import RelayClient
from plugins.net.client.relay_event import RelayEvent


class SimulatedRelay:
    """Stands in for `RelayClient` and its relay. The host is at the relay; guests are far away."""

    HOST, EVERYONE, MAX_BYTES = RelayClient.HOST, RelayClient.EVERYONE, RelayClient.MAX_BYTES

    def __init__(self, round_trip=0.15, jitter=0.03, seed=0):
        self.now, self.links = 0.0, []
        self.round_trip, self.jitter, self.random = round_trip, jitter, random.Random(seed)
        self.members = {}

    def __call__(self, url):
        return SimulatedLink(self, host=False)

    def host(self, **settings):
        return SimulatedLink(self, host=True)

    def pass_time(self, seconds):
        self.now += seconds
        for link in self.links:
            while link.up and link.up[0][0] <= self.now and not link.stalled:
                link.up.popleft()[1]()


class SimulatedLink:
    url = "ws://127.0.0.1:1/room"

    def __init__(self, relay, host):
        self.relay, self.is_host = relay, host
        self.up, self.down = deque(), deque()
        self.stalled, self.number, self.bytes_sent = False, None, 0
        relay.links.append(self)
        self.connect()

    def connect(self):
        members = self.relay.members
        self.number = 0 if self.is_host else min(set(range(1, 99)) - members.keys())
        members[self.number] = self
        self._arrive(RelayEvent("connected", self.number))
        self._announce("arrived")

    def cut(self):
        self.up.clear()
        self.down.clear()
        self._leave()
        self._arrive(RelayEvent("retrying", reason="there is no answer"))

    def has_room_for(self, size=0):
        return True

    def send(self, member, data):
        def deliver():
            for number, link in self.relay.members.items():
                if link is not self and member in (number, RelayClient.EVERYONE):
                    link._arrive(RelayEvent("message", self.number, data))

        self.bytes_sent += len(data)
        if self.number is not None:
            self.up.append((self._due(), deliver))

    def receive(self):
        events = []
        while self.down and self.down[0][0] <= self.relay.now and not self.stalled:
            events.append(self.down.popleft()[1])
        return events

    def close(self):
        self.up.append((self._due(), self._leave))

    def _leave(self):
        if self.relay.members.pop(self.number, None):
            self._announce("gone")
        self.number = None

    def _announce(self, kind):
        for number, link in self.relay.members.items():
            if link is not self and 0 in (number, self.number):
                link._arrive(RelayEvent(kind, self.number))

    def _arrive(self, event):
        self.down.append((self._due(), event))

    def _due(self):
        relay = self.relay
        delay = relay.round_trip / 2 + relay.random.uniform(-relay.jitter, relay.jitter)
        return relay.now + (0 if self.is_host else max(delay, 0))


class Proxy:
    """A TCP proxy before a room on 127.0.0.1. Each way has half the round trip, give or take."""

    def __init__(self, url, round_trip=0.15, jitter=0.03):
        self._target = urlsplit(url)
        assert self._target.hostname == "127.0.0.1"
        self._delay, self._jitter, self._random = round_trip / 2, jitter, random.Random(0)
        self._stalled_until, self._writers = 0.0, []
        self.bytes = {"up": 0, "down": 0}
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._accept, "127.0.0.1", 0)
        )
        self.url = f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}{self._target.path}"
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def stall(self, seconds):
        self._stalled_until = time.monotonic() + seconds

    def cut(self):
        self._loop.call_soon_threadsafe(self._cut)

    def close(self):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(10)

    def _work(self):
        async def run():
            await self._stop.wait()
            self._server.close()
            self._cut()
            await asyncio.sleep(0)

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(run())

    def _cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def _accept(self, reader, writer):
        self._writers.append(writer)
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target.port)
            self._writers.append(far_writer)
            await asyncio.gather(
                self._carry(reader, far_writer, "up"), self._carry(far_reader, writer, "down")
            )
        writer.close()

    async def _carry(self, reader, writer, way):
        queue = asyncio.Queue()

        async def deliver():
            while True:
                due, data = await queue.get()
                while (wait := max(due, self._stalled_until) - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        delivering, data = asyncio.create_task(deliver()), b"."
        while data:
            try:
                data = await reader.read(65536)
            except OSError:
                data = b""
            self.bytes[way] += len(data)
            delay = self._delay + self._random.uniform(-self._jitter, self._jitter)
            queue.put_nowait((time.monotonic() + delay, data))
        await delivering
