"""Runs every benchmark, or those named: python tests/benchmarks/run.py [--quick] [check verify ...]"""

import sys
from importlib import import_module
from pathlib import Path

from harness import main

if __name__ == "__main__":
    every = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    names = [word for word in sys.argv[1:] if word != "--quick"] or every
    main(*(import_module(f"bench_{name}").rows for name in names))
