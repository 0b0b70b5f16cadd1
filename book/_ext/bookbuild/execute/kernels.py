"""Run programs in Jupyter kernels, several at a time."""

import asyncio
import json
import os
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from tempfile import TemporaryDirectory
from threading import Event

import zmq
from nbclient import NotebookClient
from nbformat import NotebookNode, v4
from sphinx.errors import SphinxError
from traitlets.config import Config

from ..layout import CHECKS
from .sampled import Fit

# A kernel that samples holds most of a gigabyte, and the build has to fit a laptop.
MOST_KERNELS = 4
WATCH_FITS = "__import__('fits').watch()"
PRINT_FITS = "__import__('fits').print_all()"
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class PageFailed(SphinxError):
    category = "A page did not run"


def kernel_environment(private: str) -> dict[str, str]:
    """Variables for a kernel, given a folder that no other running kernel uses."""
    return {
        # Hidden cells import `checks`.
        "PYTHONPATH": os.pathsep.join(filter(None, [str(CHECKS), os.environ.get("PYTHONPATH")])),
        # The user's own start-up files and history stay out of the book.
        "IPYTHONDIR": private,
        # Kernels that share the cores should not each fill them.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }


def socket_files(private: str) -> dict[str, str]:
    """Settings that connect a kernel through files in that folder, where the system allows it.

    Jupyter picks a port some time before the kernel opens it, so two kernels that start together
    can pick the same one, and the second then dies.
    """
    stem = os.path.join(private, "socket")
    allowed = os.name == "posix" and len(os.fsencode(f"{stem}-99")) <= zmq.IPC_PATH_MAX_LEN
    return {"transport": "ipc", "ip": stem} if allowed else {}


def run(page: str, program: NotebookNode, abandon: Event | None = None) -> list[Fit]:
    """Run a program in an empty folder, filling in its outputs, and return the fits that it drew.

    A warning counts as failure.
    """
    cells = [v4.new_code_cell(WATCH_FITS), *program.cells, v4.new_code_cell(PRINT_FITS)]
    started: list[NotebookNode] = []

    def failure(complaint: str) -> PageFailed:
        if not started:
            return PageFailed(f"{page}.md, as its kernel started:\n\n{complaint}")
        return PageFailed(
            f"{page}.md, the cell at line {started[-1].metadata.get('line')}:\n\n"
            f"{started[-1].source}\n\n{COLOUR_CODE.sub('', complaint)}"
        )

    def inspect(cell: NotebookNode, **_: object) -> None:
        if abandon and abandon.is_set():
            raise PageFailed(f"{page} was abandoned")
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                raise failure(output.get("text") or "\n".join(output.traceback))

    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        TemporaryDirectory(ignore_cleanup_errors=True) as private,
    ):
        client = NotebookClient(
            NotebookNode(program, cells=cells),
            config=Config({"KernelManager": socket_files(private)}),
            timeout=900,
            startup_timeout=300,
            record_timing=False,
            coalesce_streams=True,
            shutdown_kernel="immediate",
            on_cell_execute=lambda cell, **_: started.append(cell),
            on_cell_executed=inspect,
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
        )
        execution = client.async_execute(cwd=folder, env=os.environ | kernel_environment(private))
        try:
            # The loop that Windows would choose cannot watch zmq's sockets.
            asyncio.run(execution, loop_factory=asyncio.SelectorEventLoop)
        except (RuntimeError, TimeoutError) as error:  # the kernel died or hung
            raise failure(str(error)) from error
    return [Fit(*fit) for fit in json.loads(cells[-1].outputs[0].text)]


def run_all(programs: dict[str, NotebookNode]) -> Iterator[tuple[str, list[Fit], float]]:
    """Yield each page, its fits and its seconds, as it finishes. The first failure stops all."""
    if not programs:
        return
    # A machine's first import lists its fonts, with a notice that would fail the page it fell on.
    import matplotlib.font_manager  # noqa: F401

    abandon = Event()

    def timed(page: str) -> tuple[str, list[Fit], float]:
        start = time.perf_counter()
        fits = run(page, programs[page], abandon)
        return page, fits, time.perf_counter() - start

    at_once = int(os.environ.get("MONDAYS_JOBS", min(os.cpu_count() or 1, MOST_KERNELS)))
    pool = ThreadPoolExecutor(at_once)
    try:
        # The longest, and so mostly the slowest, go first, so that no core waits idle at the end.
        order = sorted(programs, key=lambda page: -sum(len(c.source) for c in programs[page].cells))
        jobs = [pool.submit(timed, page) for page in order]
        yield from (job.result() for job in as_completed(jobs))
    finally:
        abandon.set()
        pool.shutdown(cancel_futures=True)
