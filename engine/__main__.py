"""`python -m engine`, for where the `engine` command is not on the PATH."""

from engine.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
