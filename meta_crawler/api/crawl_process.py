"""The process that a library crawl runs in. `child.py` sends it a job, and reads its files."""

import os
import pickle
import shutil
import signal
import sys
import threading

from meta_crawler.crawling import runner


def main() -> None:
    job, report_path = pickle.load(sys.stdin.buffer)
    parent = os.getppid()
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    report_path.write_bytes(pickle.dumps(runner.run_job(job)))
    if os.getppid() != parent:
        shutil.rmtree(report_path.parent)


def _stop_with_parent() -> None:
    """The pipe closes when the parent is done with the crawl, or dies."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    main()
