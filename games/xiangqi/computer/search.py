"""Alpha-beta search below the root, and an exhaustive search for short mates.

It is a principal variation search with a transposition table, null-move and futility pruning,
late move reductions and a quiescence search. When `nodes` passes `node_limit` it unwinds, and its
result means nothing.
"""

from __future__ import annotations

import numpy as np

from ..rules.game import QUIET_LIMIT
from .board import (
    FIRST_CANNON,
    FIRST_CHARIOT,
    FIRST_HORSE,
    KIND,
    generate,
    is_defended,
    make,
    unmake,
)
from .evaluation import count, evaluate
from .memory import MAX_PLY, TABLE_SIZE, Memory, compiled
from .scores import DECIDED, FORFEIT, INFINITY, MATE, MATE_FOUND

LOWER, UPPER, EXACT = 1, 2, 3  # what a stored score says of the true one
EXCHANGE = np.array([0, 120, 120, 440, 960, 440, 110])  # by kind; a general never loses a trade
# Move ordering. Quiet moves go by their history, which stays within HISTORY_LIMIT.
STORED, GOOD_CAPTURE, KILLER, BAD_CAPTURE, HISTORY_LIMIT = 900_000, 500_000, 90_000, 20_000, 16_384
_LOGS = np.log(np.arange(128).clip(1))
REDUCTIONS = (0.6 + np.outer(_LOGS, _LOGS) / 2.1).astype(np.int8)  # by depth and moves tried


@compiled
def _ruling(memory: Memory) -> int:
    """Return the score of a repetition or of the move limit, or else `INFINITY`.

    A position of the game must stand for the third time, and one of the search for the second.
    Perpetual chases are judged at the root alone.
    """
    now = memory.length
    if memory.quiet[now] >= QUIET_LIMIT and not memory.checks[now]:
        return 0
    we_check = they_check = True
    is_third = False
    for then in range(now - 2, max(now - memory.quiet[now], 0) - 1, -2):
        they_check &= memory.checks[then + 2] != 0
        we_check &= memory.checks[then + 1] != 0
        if memory.keys[then] == memory.keys[now]:
            if is_third or then >= memory.root:
                return 0 if we_check == they_check else FORFEIT if they_check else -FORFEIT
            is_third = True
    return INFINITY


@compiled
def _prioritise(memory: Memory, ply: int, total: int, stored: int) -> None:
    last = memory.played[memory.length] & 255
    counter = memory.counters[memory.board[last], last]
    for index in range(total):
        move = int(memory.moves[ply, index])
        piece, victim = memory.board[move >> 8], memory.board[move & 255]
        if move == stored:
            priority = STORED
        elif victim:
            gain, risk = EXCHANGE[KIND[victim]], EXCHANGE[KIND[piece]]
            loses = risk > gain + 20 and is_defended(memory, move)
            priority = (BAD_CAPTURE if loses else GOOD_CAPTURE) + 16 * gain - risk
        elif move == memory.killers[ply, 0]:
            priority = KILLER + 2
        elif move == memory.killers[ply, 1]:
            priority = KILLER + 1
        elif move == counter:
            priority = KILLER
        else:
            priority = memory.history[piece, move & 255]
        memory.priorities[ply, index] = priority


@compiled
def _pick(memory: Memory, ply: int, index: int, total: int) -> int:
    """Swap the most promising of the remaining moves into place `index`, and return it."""
    moves, priorities, best = memory.moves[ply], memory.priorities[ply], index
    for other in range(index + 1, total):
        if priorities[other] > priorities[best]:
            best = other
    moves[index], moves[best] = moves[best], moves[index]
    priorities[index], priorities[best] = priorities[best], priorities[index]
    return int(moves[index])


@compiled
def _reward(memory: Memory, ply: int, index: int, depth: int) -> None:
    """Remember the quiet move that caused a cutoff, and mark down those tried before it."""
    best, last = memory.moves[ply, index], memory.played[memory.length] & 255
    if memory.killers[ply, 0] != best:
        memory.killers[ply, 1], memory.killers[ply, 0] = memory.killers[ply, 0], best
    memory.counters[memory.board[last], last] = best
    bonus = min(24 * depth * depth, 1800)
    for tried in range(index + 1):
        move = memory.moves[ply, tried]
        if not memory.board[move & 255]:
            where = memory.board[move >> 8], move & 255
            decay = memory.history[where] * bonus // HISTORY_LIMIT
            memory.history[where] += (bonus if move == best else -bonus) - decay


@compiled
def _store(memory: Memory, ply: int, depth: int, move: int, score: int, bound: int) -> None:
    if abs(score) == FORFEIT:  # it depends on the path, and not on the position alone
        bound = 0
    elif abs(score) > MATE_FOUND:  # count the plies from here
        score += ply if score > 0 else -ply
    key = memory.keys[memory.length]
    entry = memory.table[key & (TABLE_SIZE - 1)]
    entry[0], entry[1] = key, score << 32 | depth << 18 | bound << 16 | move


@compiled
def quiesce(memory: Memory, alpha: int, beta: int, ply: int) -> int:
    """Search the captures that do not lose material, and every way out of check."""
    memory.nodes += 1
    if ply >= MAX_PLY:
        return 0
    in_check = memory.checks[memory.length] != 0
    best = standing = ply - MATE if in_check else evaluate(memory)
    if best >= beta:
        return best
    total = generate(memory, ply, not in_check)
    _prioritise(memory, ply, total, 0)
    for index in range(total):
        move = _pick(memory, ply, index, total)
        if not in_check and memory.priorities[ply, index] < KILLER:
            break
        if not make(memory, move):
            continue
        hope = standing + EXCHANGE[KIND[memory.captured[memory.length]]] + 200
        if in_check or hope > alpha or memory.checks[memory.length]:
            best = max(best, -quiesce(memory, -beta, -max(alpha, best), ply + 1))
        else:
            best = max(best, hope)
        unmake(memory)
        if best >= beta:
            break
    return best


@compiled
def search(memory: Memory, depth: int, alpha: int, beta: int, ply: int) -> int:
    """Return the position's score for the side to move, or a bound if it is outside the window."""
    ruling = _ruling(memory)
    if ruling != INFINITY:
        return ruling
    now = memory.length
    in_check, is_principal = memory.checks[now] != 0, beta - alpha > 1
    if depth <= 0 or ply >= MAX_PLY - 1:
        return quiesce(memory, alpha, beta, ply)
    memory.nodes += 1
    alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)
    if alpha >= beta:
        return alpha

    entry, stored = memory.table[memory.keys[now] & (TABLE_SIZE - 1)], 0
    if entry[0] == memory.keys[now]:
        stored, bound, score = entry[1] & 0xFFFF, entry[1] >> 16 & 3, entry[1] >> 32
        if abs(score) > MATE_FOUND:
            score -= ply if score > 0 else -ply
        settles = bound & (LOWER if score >= beta else UPPER) != 0
        if settles and not is_principal and entry[1] >> 18 & 0xFF >= depth:
            return int(score)

    standing = memory.evaluations[ply] = -INFINITY if in_check else evaluate(memory)
    improving = ply < 3 or standing > memory.evaluations[ply - 2]
    memory.killers[ply + 1, 0] = memory.killers[ply + 1, 1] = 0
    if not is_principal and standing >= beta and abs(beta) < DECIDED:
        if depth <= 5 and standing - 95 * (depth - improving) - 30 >= beta:
            return standing
        own = 16 << memory.side
        has_pieces = count(memory, own + FIRST_HORSE) + count(memory, own + FIRST_CHARIOT)
        if depth >= 2 and memory.played[now] and has_pieces + count(memory, own + FIRST_CANNON):
            make(memory, 0)
            reduced = depth - 3 - depth // 4 - min((standing - beta) // 200, 2)
            score = -search(memory, reduced, -beta, 1 - beta, ply + 1)
            unmake(memory)
            if score >= beta:
                return score if score < DECIDED else beta
    if depth >= 5 and not stored:
        depth -= 1

    total = generate(memory, ply, False)
    _prioritise(memory, ply, total, stored)
    best, best_move, bound, tried = ply - MATE, stored, UPPER, 0
    for index in range(total):
        move = _pick(memory, ply, index, total)
        priority, is_quiet = memory.priorities[ply, index], memory.board[move & 255] == 0
        if not make(memory, move):
            continue
        tried += 1
        checks = memory.checks[now + 1] != 0
        is_late = tried > 1 and priority < GOOD_CAPTURE and not in_check
        if is_late and not checks and best > -DECIDED and depth <= 6:
            too_many = tried > (5 + depth * depth) * (2 + improving) // 2
            gain = 0 if is_quiet else EXCHANGE[KIND[memory.captured[now + 1]]]
            if (too_many and is_quiet) or standing + gain + 70 + 85 * depth <= alpha:
                unmake(memory)
                continue
        next_depth = depth - 1
        if checks and (depth <= 2 or tried == 1) and ply < 40:
            next_depth += 1
        reduction = 0
        if is_late and depth >= 3:
            reduction = REDUCTIONS[depth, tried] + (not improving) - is_principal - checks
            reduction -= 1 if priority >= BAD_CAPTURE else int(priority / 6000)
            reduction = max(min(reduction, next_depth - 1), 0)
        score = alpha + 1
        if reduction:
            score = -search(memory, next_depth - reduction, -alpha - 1, -alpha, ply + 1)
        if score > alpha and (tried > 1 or not is_principal):
            score = -search(memory, next_depth, -alpha - 1, -alpha, ply + 1)
        if is_principal and (tried == 1 or alpha < score < beta):
            score = -search(memory, next_depth, -beta, -alpha, ply + 1)
        unmake(memory)
        if memory.nodes > memory.node_limit:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            if score >= beta:
                bound = LOWER
                if is_quiet:
                    _reward(memory, ply, index, depth)
                break
    _store(memory, ply, depth, best_move, best, bound)
    return best


@compiled
def is_mated(memory: Memory, moves: int, ply: int) -> bool:
    """Tell whether the side to move loses by force to `moves` more moves. Nothing is pruned."""
    for index in range(generate(memory, ply, False)):
        if not make(memory, memory.moves[ply, index]):
            continue
        is_lost = False
        if moves and memory.quiet[memory.length] < QUIET_LIMIT:
            for reply in range(generate(memory, ply + 1, False)):
                if make(memory, memory.moves[ply + 1, reply]):
                    goes_on = memory.quiet[memory.length] < QUIET_LIMIT
                    is_lost = is_mated(memory, (moves - 1) * goes_on, ply + 2)
                    unmake(memory)
                    if is_lost:
                        break
        unmake(memory)
        if not is_lost:
            return False
    return True
