"""The rows that a record gives."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

import orjson

from meta_crawler.errors import CrawlFileError
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import page_key, without_fragment
from meta_crawler.records import completeness
from meta_crawler.records.crawl_files import check_shape, read_records
from meta_crawler.records.indexing import noindex_in
from meta_crawler.records.page import Canonical
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.long_records import record_columns
from meta_crawler.records.site_file.spool import RunRows, Spool, UrlKind, stored_time
from meta_crawler.records.types import Record

# The record has the whole of a title that was never closed.
_LONGEST_TEXT = 2000


def trusted_canonical_id(canonicals: Sequence[Canonical]) -> int | None:
    """Google trusts none of several that disagree."""
    urls = {without_fragment(each.url) for each in canonicals if not each.ignored}
    return url_id(urls.pop()) if len(urls) == 1 else None


def kind_of(record: Record) -> UrlKind:
    if record["error"] is None:
        return "page"
    if completeness.is_file(record):
        return "file"
    return "blocked" if completeness.is_forbidden(record) else "failed"


def add_page(
    rows: RunRows,
    url: str,
    record: Record,
    as_json: str,
    canonicals: Sequence[Canonical],
    hreflang_in_body: Sequence[str] = (),
    **columns: Any,
) -> None:
    """`columns` adds to those that the record gives."""
    html = record["source"]["html_meta"]
    row = {
        "id": url_id(url),
        "url": url,
        "key": page_key(url) or url,
        "schema": record["schema"],
        "status": record["status"],
        "error": record["error"],
        "error_code": record["error_code"],
        "site_failure": completeness.is_site_failure(record),
        "found_by": record["found_by"],
        "referrer": record["referrer"],
        "found_at_depth": record["depth"],
        "title": _first(html["titles"]),
        "description": _first(html["descriptions"]),
        "h1": _first(html["h1"]),
        "canonicals": [each._asdict() | _address(each.url) for each in canonicals],
        "alternates": [
            {"hreflang": each["language"], **_address(each["url"])}
            for each in html["hreflang"]
            if each["url"] not in hreflang_in_body
        ],
        "hreflang_in_body": hreflang_in_body,
        "language": html["language"],
        "nofollow": "nofollow" in html["robots"] or "none" in html["robots"],
        "images_checked": bool(record.get("images")),
        # As text, since DuckDB would parse an object only to serialise it again.
        **record_columns(rows.spool, rows.crawled_at, as_json),
    }
    rows.add("crawl_pages", **row | columns)


def _first(texts: list[str]) -> str | None:
    return texts[0].strip()[:_LONGEST_TEXT] if texts else None


def _address(url: str) -> dict[str, Any]:
    return {"url": url, "url_id": url_id(without_fragment(url))}


def spool_feed(spool: Spool, path: Path, unnamed: Iterator[int]) -> None:
    """Raises CrawlFileError. `unnamed` numbers the pages that have no URL."""
    is_finished: dict[datetime, bool] = {}
    for number, record in enumerate(read_records(path), 1):
        try:
            url = without_fragment(record["url"] or f"(page {next(unnamed)}, which has no URL)")
            crawled_at = _moment(record["crawled_at"], path, number)
            _add_record(RunRows(spool, crawled_at, record["start_url"] or url), url, record)
            # One record without the mark shows that its crawl came to a good end.
            if not is_finished.get(crawled_at):
                is_finished[crawled_at] = completeness.UNFINISHED not in record
        except (AttributeError, LookupError, TypeError):
            # Checking every record's shape would take longer than an audit.
            check_shape(record, path, number)
            raise
    for crawled_at, finished in is_finished.items():
        spool.add("crawls", {"crawled_at": crawled_at, "finished": finished, "has_links": False})


def _add_record(rows: RunRows, url: str, record: Record) -> None:
    html = record["source"]["html_meta"]
    canonicals = [Canonical(each) for each in html["canonicals"]]
    add_page(rows, url, record, orjson.dumps(record).decode(), canonicals)
    rows.add_url(
        url,
        kind_of(record),
        internal=True,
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
    site = page_key(url).partition("/")[0]
    for named in {*html["canonicals"], *(each["url"] for each in html["hreflang"])} - {url}:
        internal = page_key(named).partition("/")[0] == site
        rows.add_url(without_fragment(named), "unchecked", internal=internal)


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
