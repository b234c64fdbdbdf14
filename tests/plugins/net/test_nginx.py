import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatus

from engine import App
from plugins import net
from plugins.net import Network, Status
from plugins.net.client.relay import RelayClient
from plugins.netplay import Peer
from tests.plugins.net.harness import ROOT, eventually

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")

MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
    uwsgi_temp_path t; scgi_temp_path t; include site.conf;
}
"""


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def nginx(stack, tmp_path):
    """Runs the shipped configuration, with only its addresses and paths changed."""

    def start(first, second, tls=False):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        changes = {":8771 ": f":{first.port} ", ":8772 ": f":{second.port} "}
        changes["listen 8765;"] = "" if tls else f"listen 127.0.0.1:{port};"
        if tls:
            changes["#listen 443"] = f"listen 127.0.0.1:{port}"
            changes |= {"#ssl_": "ssl_", "/etc/ssl/rooms": str(tmp_path)}
        site = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in changes.items():
            assert old in site
            site = site.replace(old, new)
        (tmp_path / "site.conf").write_text(site)
        (tmp_path / "main.conf").write_text(MAIN)
        command = [NGINX, "-p", tmp_path, "-c", "main.conf", "-e", "stderr"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        eventually(lambda: is_open(port))
        return SimpleNamespace(url=f"{'wss' if tls else 'ws'}://127.0.0.1:{port}")

    return start


def rooms_in(path):
    with closing(sqlite3.connect(path)) as db:
        return {name for (name,) in db.execute("SELECT name FROM rooms")}


@pytest.mark.slow
def test_rooms_shard_over_two_servers_and_wait_for_their_own(nginx, launch, dial, tmp_path):
    first, second = (launch("games/xiangqi", tmp_path / name) for name in "ab")
    front, tokens = nginx(first, second), {}
    for name in (f"room-{number}" for number in range(30)):
        red, black = dial(front, name).join("red"), dial(front, name).join("black")
        assert red.move("h2e2", 0) == black.hear()
        tokens[name] = black.token
    on_first, on_second = rooms_in(tmp_path / "a"), rooms_in(tmp_path / "b")
    assert min(len(on_first), len(on_second)) > 0
    assert sorted([*on_first, *on_second]) == sorted(tokens)

    first.close()
    for name in on_first:
        with pytest.raises(InvalidStatus, match="502"):
            dial(front, name)
    launch("games/xiangqi", tmp_path / "a", port=first.port)
    for name, token in tokens.items():
        assert dial(front, name).join("black", token=token).state["moves"] == ["h2e2"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_over_tls_the_client_joins_only_if_it_trusts_the_certificate(
    nginx, serve, app, tmp_path, monkeypatch
):
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=rooms "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    front = nginx(serve(), serve(), tls=True)
    app.use(net)
    network = app.world.resource(Network)
    network.join(f"{front.url}/den", "left")
    eventually(lambda: network.status is Status.FAILED, app.step)
    assert "certificate" in network.notice
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
    network.join(f"{front.url}/den", "left")
    eventually(lambda: network.status is Status.ONLINE, app.step)


def await_event(client, kind):
    """The first event of this kind. Others that came with it are dropped."""
    found = []
    eventually(lambda: found, lambda: found.extend(e for e in client.receive() if e.kind == kind))
    return found[0]


@pytest.mark.slow
def test_relay_rooms_shard_over_two_relays_and_carry_large_messages(nginx, launch, stack):
    relays = launch(), launch()
    front, snapshot, used = nginx(*relays), bytes(range(256)) * 800, set()
    for number in range(24):
        host = stack.enter_context(closing(RelayClient.host(relay=f"{front.url}/room-{number}")))
        await_event(host, "connected")
        guest = stack.enter_context(closing(RelayClient(host.url)))
        member = await_event(guest, "connected").member
        host.send(member, snapshot)
        assert await_event(guest, "message").data == snapshot
        for relay in relays:
            with closing(RelayClient(f"{relay.url}/room-{number}")) as direct:
                events = []
                eventually(lambda: events.extend(direct.receive()) or events)  # noqa: B023
                used |= {relay.port} if events[0].kind == "connected" else set()
    assert used == {relay.port for relay in relays}


@pytest.mark.slow
def test_a_match_behind_nginx_goes_on_after_its_relay_restarts(nginx, launch, stack):
    relays = launch(), launch()
    one, two = stack.enter_context(App()), stack.enter_context(App())
    host = Peer.host(one, relay=nginx(*relays).url, timeout=60)
    guest = Peer.join(two, host.url, timeout=60)

    def advance():
        host.advance()
        guest.advance()

    guest.input.press("left")
    eventually(lambda: one.players[1].held("left"), advance)
    for relay in relays:
        relay.close()
    host.input.press("up")
    for relay in relays:
        launch(port=relay.port)
    eventually(lambda: two.players[0].held("up"), advance)
    assert (host.repairs, guest.repairs, one.players.present) == ([], [], (0, 1))
