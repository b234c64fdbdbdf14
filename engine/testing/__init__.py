"""What tests of games use: fixtures, scripted input and screenshot assertions."""
