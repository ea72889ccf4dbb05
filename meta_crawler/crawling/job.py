"""What a crawl is asked to do, and the report that it gives. Both can cross between processes."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from meta_crawler.errors import MetaCrawlerError
from meta_crawler.net.static_host import StaticHost
from meta_crawler.net.urls import without_credentials
from meta_crawler.terminal.messages import printable


@dataclass(frozen=True)
class Job:
    """One crawl, however it is started. `configuration.configure` makes Scrapy's settings of it."""

    # Those of `options/table.py`, as the user gave them.
    options: Mapping[str, object]
    # The user's own Scrapy settings.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The feeds that -o and -O name.
    add_to: Sequence[str] = ()
    replace: Sequence[str] = ()
    # Whether to leave out the progress bar and the summary.
    quiet: bool = False
    # If false, the summary and the warnings are left to the caller.
    prints_report: bool = True
    # A build folder to read in place of a site: see `folders/`.
    folder: StaticHost | None = None
    # A folder in which to leave the rows of a site file, with no need of a feed.
    spool: Path | None = None
    # A file of JSON Lines that the calling process reads as it grows.
    stream: Path | None = None
    # For a site file: whether to ask for the files and assets that pages link to.
    check_files: bool = True
    # For a site file: URLs to check if no link or sitemap leads to them. They give no record.
    known_urls: Sequence[str] = ()
    # If false, and no feed keeps the records, they hold only what pages declare.
    whole_records: bool = True


class Report(NamedTuple):
    """How a crawl went. `warnings` and `error` are told even to one who asked for quiet."""

    error: MetaCrawlerError | None
    summary: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def lines(self, *, with_summary: bool = True) -> list[str]:
        """The summary and the warnings, fit to print."""
        warnings = (f"warning: {line}" for line in self.warnings)
        lines = (*(self.summary if with_summary else ()), *warnings)
        return [printable(without_credentials(line)) for line in lines]

    def tell(self, *, with_summary: bool) -> None:
        for line in self.lines(with_summary=with_summary):
            print(line, file=sys.stderr)
