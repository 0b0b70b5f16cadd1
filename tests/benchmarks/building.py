"""Building and testing a fresh copy of the book, with nothing compiled beforehand."""

import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from fitting import brms_laps
from timing import cold_compile_cache, compare, watch

from copies import BUILD, copy_project, replace_in


@contextmanager
def fresh_copy(**variables):
    with tempfile.TemporaryDirectory() as folder, cold_compile_cache() as environment:
        project = copy_project(Path(folder, "book"))
        yield {"cwd": project, "env": environment | {"PYTHONPATH": ""} | variables}


@cache
def cold_then_edited():
    with fresh_copy() as place:
        cold, memory = watch(BUILD, **place)
        replace_in(
            place["cwd"] / "chapters/08-bayesian-regression.md", "How tall is", "How high is"
        )
        return cold, memory, watch(BUILD, **place)[0]


def run():
    cold, memory, edited = cold_then_edited()
    first_fit = brms_laps()[0][0]
    compare("cold build", cold, "eight brms fits", first_fit and 8 * first_fit, within=1)
    compare("rebuild after a prose edit", edited, "cold build", cold, faster=30)
    print(f"  peak memory of the cold build: {memory:.2f} GB (goal: under 4)")


def run_suite():
    # The copy's docstring examples import the installed library, which is the same code.
    with fresh_copy(PY_IGNORE_IMPORTMISMATCH="1") as place:
        suite = watch([sys.executable, "-m", "pytest"], **place)[0]
    compare("test suite, from cold", suite, "cold build", cold_then_edited()[0], within=2.5)
