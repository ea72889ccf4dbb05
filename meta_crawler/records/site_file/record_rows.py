"""The rows that a record gives."""

from collections.abc import Sequence
from typing import Any

from meta_crawler.net.urls import page_key, without_fragment
from meta_crawler.records import completeness
from meta_crawler.records.page import Canonical
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.long_records import record_columns
from meta_crawler.records.site_file.spool import RunRows, UrlKind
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
    as_json: str | None,
    canonicals: Sequence[Canonical],
    hreflang_in_body: Sequence[str] = (),
    /,
    **columns: Any,
) -> None:
    """`columns` adds to those that the record gives. Without `as_json`, it says where that is."""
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
        "canonicals": [
            {"href": href, "place": place, "ignored": ignored, **_address(url)}
            for url, href, place, ignored in canonicals
        ],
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
        **(record_columns(rows.spool, rows.crawled_at, as_json) if as_json else {}),
    }
    rows.add("crawl_pages", **row, **columns)


def _first(texts: list[str]) -> str | None:
    return texts[0].strip()[:_LONGEST_TEXT] if texts else None


def _address(url: str) -> dict[str, Any]:
    return {"url": url, "url_id": url_id(without_fragment(url))}
