"""Finding a game by name, and its options."""
