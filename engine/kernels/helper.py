"""The helper process that fills numba's cache. Its input is JSON: kernels' names and signatures."""

import json
import sys
from importlib import import_module

from engine.kernels.compiler import compile_for, numba_is_available
from engine.kernels.kernel import KERNELS
from engine.kernels.signatures import sample_arguments


def main() -> int:
    """Compile all that can be, and return 1 if any could not."""
    if not numba_is_available():
        return 1
    status = 0
    for name, signature in json.load(sys.stdin):
        try:
            import_module(name.partition(":")[0])
            compile_for(KERNELS[name].plain, sample_arguments(signature))
        except Exception as error:
            print(f"{name}: {error!r}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main())
