"""`engine run --watch`: new code and assets into a running game."""
