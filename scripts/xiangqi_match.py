"""Measure the strength of xiangqi's built-in opponent by a match, one game at a time.

    uv run -m scripts.xiangqi_match 5 stockfish --games 40
    uv run -m scripts.xiangqi_match 3 2 --games 10

A player is a level, or `stockfish`: Debian's Fairy-Stockfish at depth 8. Time is processor time, so
a busy machine does not change the result. Each opening is played twice, with the sides swapped.
A player resigns once both have scored its game as lost for three moves each.
"""

import argparse
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TypeAlias

from games.xiangqi.computer.levels import LEVELS
from games.xiangqi.computer.root import Searcher
from games.xiangqi.opponent import command_words
from games.xiangqi.rules import DRAW, UNFINISHED, Game, Move, win_for

OPENING_PLIES = 4
LOST = 700  # well over a horse for nothing
LEVEL = 50  # after ply 80, a game that both score within this for ten moves each is drawn

Player: TypeAlias = Callable[[Game], tuple[Move, int]]
"""Gives its move, and the score for its own side."""


@contextmanager
def stockfish() -> Iterator[Player]:
    """Run Fairy-Stockfish over UCCI."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command_words("fairy-stockfish"), stdin=pipe, stdout=pipe, text=True
    ) as process:

        def play(game: Game) -> tuple[Move, int]:
            assert process.stdout
            moves, score = " ".join(map(str, game.moves)), 0
            print(f"position startpos moves {moves}\ngo depth 8", file=process.stdin, flush=True)
            while not (line := next(process.stdout)).startswith("bestmove"):
                if found := re.search(r" score (?:cp |(mate) )?(-?\d+)", line):
                    score = int(found[2]) * (LOST if found[1] else 1)
            return Move.from_iccs(line.split()[1]), score

        print("ucci", file=process.stdin, flush=True)
        yield play


@contextmanager
def player(name: str, seconds: float, seed: int) -> Iterator[Player]:
    """Start a player for one game."""
    if name == "stockfish":
        with stockfish() as play:
            yield play
    else:
        searcher, rng = Searcher(time.process_time), Random(seed)
        yield lambda game: searcher.think(game, LEVELS[int(name)], seconds, rng)[:2]


def opening(seed: int) -> Game:
    """Return a few sound moves that differ with the seed."""
    game, searcher, rng = Game(), Searcher(), Random(seed)
    for _ in range(OPENING_PLIES):
        game = game.play(searcher.think(game, LEVELS[3], 60, rng).move)
    return game


def play_out(game: Game, red: Player, black: Player) -> tuple[str, str]:
    """Return a game's result, and how it came about."""
    scores: list[int] = []  # for Red
    while game.result == UNFINISHED:
        is_red = game.position.red_to_move
        move, score = (red if is_red else black)(game)
        game = game.play(move)
        scores.append(score if is_red else -score)
        if len(scores) >= 6 and (min(scores[-6:]) >= LOST or max(scores[-6:]) <= -LOST):
            return "1-0" if scores[-1] > 0 else "0-1", f"resignation, {len(game.moves)} plies"
        if len(game.moves) > 80 and max(map(abs, scores[-20:])) <= LEVEL:
            return DRAW, f"agreement, {len(game.moves)} plies"
    return game.result, f"{game.reason}, {len(game.moves)} plies"


def main() -> None:
    """Play the match, and print the first player's running score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs=2, choices=[*map(str, LEVELS), "stockfish"])
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each move")
    parser.add_argument("--seed", type=int, default=0, help="of the first opening")
    flags = parser.parse_args()
    tally = {"won": 0, "drawn": 0, "lost": 0}
    for number in range(flags.games):
        start, is_red = opening(flags.seed + number // 2), number % 2 == 0
        first, second = (player(name, flags.seconds, number) for name in flags.players)
        with first as ours, second as theirs:
            result, how = play_out(start, *((ours, theirs) if is_red else (theirs, ours)))
        side = start.position.turn if is_red else start.position.turn.other
        outcome = "drawn" if result == DRAW else "won" if result == win_for(side) else "lost"
        tally[outcome] += 1
        share = (tally["won"] + tally["drawn"] / 2) / (number + 1)
        print(f"{number + 1}: {outcome} as {side} by {how}; {tally}, {share:.1%}", flush=True)
    print(f"{time.process_time() / 60:.1f} minutes of processor time")


if __name__ == "__main__":
    main()
