"""Timing our side and a baseline in turn, so that both meet the same machine."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from statistics import median, quantiles
from time import perf_counter, process_time


@dataclass(frozen=True)
class Row:
    """One line of the table."""

    work: str
    result: str
    """The figure, such as `31x as fast`."""
    target: str = ""
    met: bool | None = None
    detail: str = ""


@dataclass(frozen=True)
class Times:
    """Seconds for each call of one side."""

    samples: list[float]

    @property
    def median(self) -> float:
        return median(self.samples)

    @property
    def p99(self) -> float:
        return quantiles(self.samples, n=100, method="inclusive")[-1]

    def __str__(self) -> str:
        return f"{_milliseconds(self.median)} ms (p99 {_milliseconds(self.p99)})"


def _milliseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e3:.3g}'):,g}"


def in_turn(
    *sides: Callable[[], object],
    rounds: int = 10,
    calls: int = 10,
    clock: Callable[[], float] = perf_counter,
) -> list[Times]:
    """Time each side `calls` times in a row, `rounds` times over, after one call to warm up."""
    results = [Times([]) for _ in sides]
    for side in sides:
        side()
    for _ in range(rounds):
        for side, times in zip(sides, results, strict=True):
            for _ in range(calls):
                start = clock()
                side()
                times.samples.append(clock() - start)
    return results


def faster_when_cold(
    work: str, ours: Callable[[], object], baseline: Callable[[], object], target: float
) -> Row:
    """By processor time, changing sides every two calls, so that neither keeps the caches warm."""
    us, them = in_turn(ours, baseline, rounds=40, calls=2, clock=process_time)
    return faster(f"{work}, with cold caches", us, them, target)


def faster(work: str, ours: Times, baseline: Times, target: float | None = None) -> Row:
    """How many times as fast as the baseline we are."""
    ratio, detail = baseline.median / ours.median, f"{ours} against {baseline}"
    if target is None:
        return Row(work, f"{ratio:.1f}x as fast", detail=detail)
    return Row(work, f"{ratio:.1f}x as fast", f"{target:g}x", ratio >= target, detail)


def at_most(work: str, ours: Times, baseline: Times, limit: float | None = None) -> Row:
    """How many times the baseline's time we take."""
    ratio, detail = ours.median / baseline.median, f"{ours} against {baseline}"
    if limit is None:
        return Row(work, f"{ratio:.2f}x its time", detail=detail)
    return Row(work, f"{ratio:.2f}x its time", f"at most {limit:g}x", ratio <= limit, detail)


def scaling(work: str, make: Callable[[int], Callable[[], object]], size: int) -> Row:
    """The cost of the scene that `make` builds, at `size`, a tenth of it and ten times it."""
    sizes = (size // 10, size, size * 10)
    times = in_turn(*map(make, sizes), rounds=4, calls=5)
    growth = times[2].median / times[1].median
    detail = "; ".join(f"{n:,}: {each}" for n, each in zip(sizes, times, strict=True))
    return Row(f"{work}, at ten times the size", f"{growth:.1f}x the time", detail=detail)


def rows_of(name: str) -> list[Row]:
    """Run one benchmark."""
    return list(import_module(f"benchmarks.{name}").measure())
