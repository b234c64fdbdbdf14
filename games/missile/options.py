"""The game's flags."""

from dataclasses import dataclass
from typing import Any, Literal

from engine import EngineError, option


@dataclass
class Options:
    """Each field is a flag of `engine run missile`, and a keyword of `load`."""

    speed: float | None = option(
        None, "pixels a second (default: 800, or 230 with --survive)", metavar="N"
    )
    turn_rate: float | None = option(
        None, "degrees a second at most (default: no limit, or 130 with --survive)", metavar="N"
    )
    lead: bool = option(False, "aim at where the target is going")
    count: int = option(1, "missiles in the swarm, or in each salvo with --survive", metavar="N")
    survive: bool = option(False, "dodge missiles for as long as you can")
    collision: Literal["custom", "pymunk"] = option("custom", "what computes the collisions")
    menu: bool = option(False, "show the menus even without a window, as for `engine check`")

    def __post_init__(self) -> None:
        _check("--speed", self.speed, 0, 1_000_000)
        _check("--turn-rate", self.turn_rate, 0, 1_000_000)
        _check("--count", self.count, 1, 100 if self.survive else 100_000)

    def __state__(self) -> dict[str, Any]:
        """Leave `menu` out of `state()`, which replays of version 0.1 compare field by field."""
        return {name: value for name, value in vars(self).items() if name != "menu"}


def _check(flag: str, value: float | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise EngineError(f"{flag} cannot be {value}; give {least} to {most:,}")
