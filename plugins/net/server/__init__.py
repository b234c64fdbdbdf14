"""The server: it judges through a `Referee`, stores each change, and then tells the room."""
