"""Where the `meta-crawler` command and `python -m meta_crawler` start."""

import gc
import os
import sys


def run() -> int:
    # Searching freshly loaded modules for cycles, as they load and again on exit, would be a
    # sixth of the time that one page takes.
    gc.set_threshold(200_000)
    # A thread that runs queries would wait 5 ms for the interpreter after each of them.
    sys.setswitchinterval(0.0005)
    # A pool's processes would import from the current folder, which may be anybody's checkout.
    os.environ["PYTHONSAFEPATH"] = "1"
    from meta_crawler.cli.main import main

    try:
        status = main()
    except Exception:
        import traceback

        # Python's own status for a crash is 1, which for an audit means findings.
        traceback.print_exc()
        status = 2
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
