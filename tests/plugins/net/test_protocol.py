import json
import re
from dataclasses import asdict

from games.xiangqi.referee import XiangqiReferee
from plugins.net.server.limits import Limits, RelayLimits
from tests.plugins.net.harness import ROOT

PAGE = (ROOT / "docs/protocol.md").read_text()


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_documented_client_plays_its_move(serve):
    names = {}
    exec(block("python"), names)
    assert names["open_as_red"](f"{serve(XiangqiReferee).url}/our-room")["moves"] == ["h2e2"]


def test_the_documented_state_is_what_the_referee_shows():
    referee = XiangqiReferee.start({"clock": "10+5"}).play("h2e2", 0).play("h9g7", 0)
    view = referee.act("black", {"type": "offer", "what": "draw"}, 1).view(2.8)
    assert {"type": "state", "revision": 3, **view} == json.loads(block("json"))


def test_the_documented_limits_are_the_defaults():
    rows = re.findall(r"\| `--max-([a-z-]+)` \| (\d+) \|", PAGE)
    assert {flag.replace("-", "_"): int(default) for flag, default in rows} == asdict(Limits())
    rows = re.findall(r"\| `--max-([a-z-]+)` \| [A-Z][^|]+ \| (\d+) \|", PAGE)
    assert {flag.replace("-", "_"): int(default) for flag, default in rows} == asdict(RelayLimits())
