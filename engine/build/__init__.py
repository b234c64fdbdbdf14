"""`engine build`: a game as a program that needs no Python, made by PyInstaller."""
