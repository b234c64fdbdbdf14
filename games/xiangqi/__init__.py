"""Chinese chess: at one board, against a program, or between two machines."""
