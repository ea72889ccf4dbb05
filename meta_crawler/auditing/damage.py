"""Name the damaged value that the audit tripped over. To check each first would take longer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import orjson

from meta_crawler.auditing.tables import Schema
from meta_crawler.errors import CrawlFileError
from meta_crawler.records.crawl_files import misfit_in
from meta_crawler.records.migration import migrated
from meta_crawler.records.site_file.history import History
from meta_crawler.records.site_file.integrity import invalid_url


@contextmanager
def naming_damage(history: History) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        for url, text in Schema(history, "stored").records("url", "crawl_pages"):
            if problem := _misfit(text):
                raise CrawlFileError(f"the record of {url} is damaged: {problem}") from None
        if problem := invalid_url(history.db):
            raise CrawlFileError(f"the site file was altered: {problem}") from None
        raise


def _misfit(text: str | None) -> str | None:
    try:
        record = orjson.loads(text or "")
    except orjson.JSONDecodeError:
        return "it is not JSON"
    with suppress(AttributeError, LookupError, TypeError):
        record = migrated(record)
    return misfit_in(record)
