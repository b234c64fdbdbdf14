"""The scale of scores. A horse is worth about 400, and a won game far more than any material."""

INFINITY = 32_000
MATE = 30_000  # less the plies until it
MATE_FOUND = 29_000  # any score above this is a mate
FORFEIT = 20_000  # the opponent loses by perpetual check
DECIDED = 15_000  # any score above this is a win of either kind
