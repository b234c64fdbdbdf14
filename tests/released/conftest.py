# These replays are of the examples as they were released, which test_programs.py fetches.
collect_ignore_glob = ["*.replay"]
