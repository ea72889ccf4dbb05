"""Pools of worker processes, and threads for work that DuckDB does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_THREADS = 4
# Without it, a process would import from the current folder, which may be anybody's checkout.
_SAFE_PATH = "PYTHONSAFEPATH"
_ENVIRONMENT = threading.Lock()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(jobs: Sequence[Callable[[], object]], *, at_once: bool) -> list[Any]:
    """What each job gives, run in turn or `at_once` on threads. Raises the first one's error."""
    if not at_once or cores() == 1:
        return [job() for job in jobs]
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(min(cores(), _MOST_THREADS))
    try:
        return [started.result() for started in [pool.submit(job) for job in jobs]]
    finally:
        pool.shutdown(cancel_futures=True)


def can_fork() -> bool:
    """Whether a copy of this process is safe: it would hold the locks of any other thread."""
    return sys.platform == "linux" and threading.active_count() == 1


def new_pool(
    processes: int, prepare: Callable[[], object] | None = None, *, forks: bool = False
) -> "Executor":
    """A pool in whose processes `prepare` has run. A fork starts without importing anything."""
    if forks:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        return ProcessPoolExecutor(processes, get_context("fork"), _start, (os.getpid(), prepare))
    # Unlike multiprocessing's other ways to start a process, it does not run the caller's script.
    import loky

    _start_trackers()
    pool: Any = loky.ProcessPoolExecutor(
        processes,
        initializer=_start,
        initargs=(os.getpid(), prepare),
        env={_SAFE_PATH: "1"},
    )
    return cast("Executor", pool)


def _start_trackers() -> None:
    """Start loky's two helper processes safely. They take no environment but this process's."""
    from multiprocessing import resource_tracker

    from loky.backend.resource_tracker import ensure_running

    with _ENVIRONMENT:
        if os.environ.get(_SAFE_PATH):
            return
        os.environ[_SAFE_PATH] = "1"
        try:
            ensure_running()
            if sys.platform != "win32":
                resource_tracker.ensure_running()
        finally:
            del os.environ[_SAFE_PATH]


def _start(parent: int, prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # Pages and records hold no cycles, so looking for them seldom is enough.
    gc.freeze()
    gc.set_threshold(100_000)
    if prepare:
        prepare()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed would wait for work for ever."""
    never = threading.Event()
    while os.getppid() == parent or sys.platform == "win32":
        never.wait(1)
    os._exit(1)
