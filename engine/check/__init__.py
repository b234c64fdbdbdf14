"""`engine check`: playing a game at random to find its faults."""
