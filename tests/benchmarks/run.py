"""`python make.py bench [names]`: time each wait beside its peer, and print the ratios."""

import os
import platform
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

import analysis
import building
import fitting
import growth
import library
import reading

BENCHMARKS = {
    "fitting": fitting.run,
    "analysis": analysis.run,
    "building": building.run,
    "suite": building.run_suite,
    "ranking": library.ranking,
    "tables": library.tables,
    "import": library.importing,
    "pages": reading.run,
    "growth": growth.run,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from {', '.join(BENCHMARKS)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}", flush=True)
        BENCHMARKS[name]()
