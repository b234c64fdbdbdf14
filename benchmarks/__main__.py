"""Run the benchmarks and print a table: `python -m benchmarks [NAME ...]`."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import rows_of


def main() -> None:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [file.stem for file in files if "\ndef measure(" in file.read_text("utf-8")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark {unknown.pop()!r}; there are {', '.join(known)}")
    print("| Work | Result | Target | Detail |\n| --- | --- | --- | --- |")
    for name in names:
        # A process each, so that none inherits another's heap or compiled code.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for row in process.submit(rows_of, name).result():
                verdict = {True: ": met", False: ": **missed**", None: ""}[row.met]
                print(f"| {row.work} | {row.result} | {row.target}{verdict} | {row.detail} |")


if __name__ == "__main__":
    main()
