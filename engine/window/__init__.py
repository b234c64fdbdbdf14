"""The real window: events in, frames out."""
