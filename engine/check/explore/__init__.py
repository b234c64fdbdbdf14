"""Exploring a game for `engine check`, as Go-Explore and coverage-guided fuzzers do."""
