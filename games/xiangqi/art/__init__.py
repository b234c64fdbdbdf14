"""The pictures of the board and the pieces, all worked out when they are first needed."""
