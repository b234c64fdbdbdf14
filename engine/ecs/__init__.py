"""The world: entities on esper, queries, events, states, and systems bound to them."""
