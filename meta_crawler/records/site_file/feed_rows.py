"""The rows that a JSON feed gives. A large one is read on several cores."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from meta_crawler.errors import CrawlFileError
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import page_key, without_fragment
from meta_crawler.processes import cores, new_pool
from meta_crawler.records import completeness
from meta_crawler.records.crawl_files import check_shape, line_ranges, read_lines, read_records
from meta_crawler.records.indexing import noindex_in
from meta_crawler.records.page import Canonical
from meta_crawler.records.site_file.feed_records import INSPECTED, RecordFile
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.long_records import LONGEST_WHOLE, record_columns
from meta_crawler.records.site_file.record_rows import add_page, kind_of, trusted_canonical_id
from meta_crawler.records.site_file.spool import RunRows, Spool, stored_time
from meta_crawler.records.types import Record

_BYTES_A_PROCESS = 30 * 2**20
_MOST_PROCESSES = 4
_TAIL_BYTES = 2**20
_CRAWLED_AT = re.compile(rb'"crawled_at": ?"([^"]*)"')

# For each crawl, whether it came to a good end.
_Crawls = dict[datetime, bool]
# What is to be kept of a page, given its URL, key and record. It must survive pickling.
Inspect = Callable[[str, str, Record], object]


class _Feed(NamedTuple):
    path: Path
    inspect: Inspect | None
    last_crawl: str | None


def spool_feed(
    path: Path, folder: Path, unnamed: Iterator[int], inspect: Inspect | None
) -> list[Path]:
    """The spools of its rows, in `folder`. Raises CrawlFileError and OSError.

    `unnamed` numbers the pages that have no URL. Most pages of the last crawl are given to
    `inspect` while they are parsed anyway. The folder's files that end in `INSPECTED` then have
    each one's `record_id`, and what was `found`.
    """
    size = path.stat().st_size if path.is_file() else 0
    feed = _Feed(path, inspect, _last_crawl(path, size) if inspect and size else None)
    if (processes := min(cores(), _MOST_PROCESSES, size // _BYTES_A_PROCESS)) > 1:
        # A feed that is laid out otherwise, or has a fault, is left to be read from its start.
        with suppress(CrawlFileError):
            return _spool_in_parts(feed, folder, processes)
    file = RecordFile.new_in(folder)
    records = ((record, None) for record in read_records(path))
    return _with_crawls([file], [_spool(records, feed, file, unnamed)])


def _last_crawl(path: Path, size: int) -> str | None:
    # A file that cannot be read is told of when its records are read.
    with suppress(OSError, IndexError), path.open("rb") as file:
        file.seek(max(0, size - _TAIL_BYTES))
        return str(_CRAWLED_AT.findall(file.read())[-1], errors="replace")
    return None


def _spool_in_parts(feed: _Feed, folder: Path, processes: int) -> list[Path]:
    ranges = line_ranges(feed.path, processes)
    files = [RecordFile.new_in(folder) for _ in ranges]
    try:
        with new_pool(processes) as pool:
            crawls = list(pool.map(_spool_lines, [feed] * len(files), ranges, files))
    except CrawlFileError:
        for file in files:
            file.path.write_bytes(b"")
            file.path.with_suffix(INSPECTED).unlink(missing_ok=True)
            shutil.rmtree(_spool_of(file), ignore_errors=True)
        raise
    return _with_crawls(files, crawls)


def _spool_lines(feed: _Feed, part: range, file: RecordFile) -> _Crawls:
    return _spool(read_lines(feed.path, part), feed, file, None)


def _spool_of(file: RecordFile) -> Path:
    return file.path.with_suffix(".spool")


def _with_crawls(files: list[RecordFile], parts: list[_Crawls]) -> list[Path]:
    with closing(Spool(last := files[0].path.with_suffix(".crawls"))) as spool:
        for crawled_at in dict.fromkeys(moment for part in parts for moment in part):
            finished = any(part.get(crawled_at) for part in parts)
            spool.add(
                "crawls", {"crawled_at": crawled_at, "finished": finished, "has_links": False}
            )
    return [*map(_spool_of, files), last]


def _spool(
    records: Iterator[tuple[Record, bytes | None]],
    feed: _Feed,
    file: RecordFile,
    unnamed: Iterator[int] | None,
) -> _Crawls:
    """Each record comes with its JSON, if that is at hand."""
    crawls: _Crawls = {}
    path, inspect, last_crawl = feed
    moments: dict[str, datetime] = {}
    with (
        closing(Spool(_spool_of(file))) as spool,
        file.writing() as keep,
        file.path.with_suffix(INSPECTED).open("wb") as inspected,
    ):
        for number, (record, line) in enumerate(records, 1):
            try:
                if not (url := record["url"]):
                    if not unnamed:
                        raise CrawlFileError(f"{path} has a record without a URL")
                    url = f"(page {next(unnamed)}, which has no URL)"
                url, text = without_fragment(url), line or orjson.dumps(record)
                if not (crawled_at := moments.get(written := record["crawled_at"])):
                    crawled_at = moments[written] = _moment(written, path, number)
                key = page_key(url)
                if len(text) > LONGEST_WHOLE:
                    stored = record_columns(spool, crawled_at, text.decode())
                else:
                    stored = {"record_id": keep(text)}
                    if inspect and written == last_crawl and record["error"] is None:
                        found = inspect(url, key or url, record)
                        inspected.write(orjson.dumps(stored | {"found": found}) + b"\n")
                rows = RunRows(spool, crawled_at, record["start_url"] or url)
                _add_record(rows, url, key, record, stored)
                # One record without the mark shows that its crawl came to a good end.
                if not crawls.get(crawled_at):
                    crawls[crawled_at] = completeness.UNFINISHED not in record
            except (AttributeError, LookupError, TypeError, ValueError):
                # Checking every record's shape would take longer than an audit.
                check_shape(record, path, number)
                raise
    return crawls


def _add_record(rows: RunRows, url: str, key: str, record: Record, stored: dict[str, Any]) -> None:
    html = record["source"]["html_meta"]
    canonicals = [Canonical(each) for each in html["canonicals"]]
    add_page(rows, url, record, None, canonicals, **stored)
    rows.add_url(
        url,
        kind_of(record),
        internal=True,
        key=key,
        status=record["status"],
        error=record["error"],
        error_code=record["error_code"],
        content_type=record["content_type"],
        noindex=bool(noindex_in(record)),
        # A saved page may well be the one that its canonical names.
        canonical_id=trusted_canonical_id(canonicals) if has_web_scheme(url) else None,
    )
    for hop, target in pairwise([*map(without_fragment, record["redirects"]), url]):
        rows.add_url(hop, "redirect", internal=True, target_id=url_id(target), refresh=False)
    site = key.partition("/")[0]
    for named in {*html["canonicals"], *(each["url"] for each in html["hreflang"])} - {url}:
        key = page_key(named)
        internal = key.partition("/")[0] == site
        rows.add_url(without_fragment(named), "unchecked", internal=internal, key=key)


def _moment(text: str, path: Path, number: int) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            return stored_time(moment)
    except (ValueError, OverflowError):
        pass
    raise CrawlFileError(
        f'{path} is damaged: "crawled_at" of record {number} is {text!r}, '
        "not an ISO 8601 time with a zone"
    )
