"""Run a project file's checks. One that a crawl holds too little for is a finding itself."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

import orjson

from meta_crawler.auditing.project_rules import CHECK_NOT_RUN, Check
from meta_crawler.auditing.public_views import PublicViews
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.url_patterns import matching
from meta_crawler.errors import OptionError, QueryError
from meta_crawler.extract.selectors import check_field
from meta_crawler.net.urls import page_key
from meta_crawler.records.site_file.database import quoted
from meta_crawler.terminal.messages import counted

Row = dict[str, Any]

_MOST_ROWS = 1_000_000
_LONGEST_VALUE = 10_000
_TOLD = ("value", "detail", "subject")
_COLUMNS = dict.fromkeys(("rule", "url", "key", *_TOLD), "VARCHAR") | {"is_unseen": "BOOLEAN"}
_URL = re.compile(r"https?://[^/\s]+/\S*")


def run_checks(audit: Schema, checks: Sequence[Check], *, has_links: bool) -> dict[str, str]:
    """Add to `findings`, and give the id of each check that could not be run, with why.

    The table `unseen` has the `rule` and the `key` of each page that it could not be run on.
    Raises OptionError.
    """
    blind = [check for check in checks if check.reads_links and not has_links]
    queries = [check for check in checks if check.sql and check not in blind]
    rows = _of_selectors(audit, [check for check in checks if not check.sql])
    audit.fill("checked", _COLUMNS, chain(rows, _of_queries(audit, queries)))
    for check in checks:
        values = [check.rule.id]
        if check in blind:
            unseen = "SELECT ? AS rule, url, key, true AS is_unseen FROM pages"
            audit.run(f"INSERT INTO checked BY NAME {unseen}", values)
        if check.urls:
            is_meant = matching(check.urls, "url")
            audit.run(f"DELETE FROM checked WHERE rule = ? AND NOT {is_meant}", values)
    audit.run("""
        CREATE VIEW unseen AS SELECT rule, url, key FROM checked WHERE is_unseen;
        INSERT INTO findings BY NAME
        SELECT DISTINCT * EXCLUDE (is_unseen) FROM checked WHERE is_unseen IS NULL
    """)
    return dict(_not_run(audit, checks))


def matching_no_page(audit: Schema, checks: Sequence[Check]) -> Iterator[Check]:
    for check in checks:
        urls = "(SELECT url FROM urls)" if check.sql else "(FROM pages WHERE error IS NULL)"
        query = f"SELECT EXISTS (FROM {urls} WHERE {matching(check.urls, 'url')})"
        if check.urls and not audit.value(query):
            yield check


def _not_run(audit: Schema, checks: Sequence[Check]) -> Iterator[tuple[str, str]]:
    by_id = {check.rule.id: check for check in checks}
    query = (
        "SELECT rule, count(*), arg_min(url, key), min(key) FROM unseen GROUP BY rule ORDER BY 1"
    )
    for name, pages, url, key in list(audit.rows(query)):
        check = by_id[name]
        why = "it reads links, which only a site file has"
        if selector := check.require or check.forbid:
            why = f"the crawl did not collect {selector} on {counted(pages, 'page')}"
        audit.run(
            f"""INSERT INTO findings (rule, url, key, value, subject, detail, severity)
                VALUES ({quoted(CHECK_NOT_RUN.id)}, $1, $2, $3, $3, $4, $5)""",
            [url, key, name, why, check.rule.severity],
        )
        yield name, why


def _of_selectors(audit: Schema, checks: Sequence[Check]) -> Iterator[Row]:
    pages = audit.records("url, key", "page_records WHERE error IS NULL") if checks else ()
    for url, key, text in pages:
        record = orjson.loads(text)
        has_failed = any(note["field"] == "selected" for note in record["notes"])
        for check in checks:
            row = {"rule": check.rule.id, "url": url, "key": key}
            name = check_field(check.require or check.forbid or "")
            if has_failed or name not in record["selected"]:
                yield row | {"is_unseen": True}
            elif check.require and not record["selected"][name]:
                yield row
            elif check.forbid and (found := record["selected"][name]):
                yield row | {"value": found}


def _of_queries(audit: Schema, checks: Sequence[Check]) -> Iterator[Row]:
    with closing(PublicViews(audit, with_findings=False)) as views:
        for check in checks:
            try:
                yield from _of_query(views, check)
            except QueryError as error:
                raise OptionError(f"{check.place}: the check {check.rule.id}: {error}") from None


def _of_query(views: PublicViews, check: Check) -> Iterator[Row]:
    columns, rows = views.select(check.sql or "", most_rows=_MOST_ROWS + 1)
    if len(rows) > _MOST_ROWS:
        raise QueryError(f"the query gives more than {_MOST_ROWS:,} rows")
    columns = [name.lower() for name in columns]
    places = {name: columns.index(name) for name in ("url", *_TOLD) if name in columns}
    for values in rows:
        row = {
            name: str(values[place])[:_LONGEST_VALUE]
            for name, place in places.items()
            if values[place] is not None
        }
        if not _URL.fullmatch(url := row.get("url", "NULL")):
            raise QueryError(f"the query gives a url that is no whole URL: {url[:100]}")
        # A page may have one such finding for each URL that it names.
        if "subject" not in places and _URL.fullmatch(row.get("value", "")):
            row["subject"] = row["value"]
        yield row | {"rule": check.rule.id, "key": page_key(url)}
