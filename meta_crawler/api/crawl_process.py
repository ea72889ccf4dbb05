"""The process that a library crawl runs in. `api` sends it a job on stdin, and reads its files."""

import os
import pickle
import shutil
import signal
import sys
import threading

from scrapy.crawler import AsyncCrawlerProcess

from meta_crawler.crawling import runner
from meta_crawler.errors import OptionError

_TO_THE_PARENT = {
    "format": "jsonlines",
    "mode": "append",
    "fields": None,
    "batch_item_count": 0,
    "is_temporary": True,
}


def main() -> None:
    arguments, overrides, records_path, error_path = pickle.load(sys.stdin.buffer)
    parent = os.getppid()
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        settings = runner.project_settings(overrides)
    except OptionError as error:
        error_path.write_bytes(pickle.dumps(error))
        return
    feeds = {**settings.getdict("FEEDS"), records_path.as_uri(): _TO_THE_PARENT}
    settings.set("FEEDS", feeds, priority="cmdline")
    report = runner.run(AsyncCrawlerProcess(settings), arguments)
    runner.tell(report, settings, raises=True)
    error_path.write_bytes(pickle.dumps(report.error))
    if os.getppid() != parent:
        shutil.rmtree(records_path.parent)


def _stop_with_parent() -> None:
    """The pipe closes when the parent is done with the crawl, or dies."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    main()
