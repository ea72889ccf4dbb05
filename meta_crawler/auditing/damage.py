"""Name the damaged record that the audit tripped over. To check each first would take longer."""

from collections.abc import Iterator
from contextlib import contextmanager

import orjson

from meta_crawler.auditing.tables import Schema
from meta_crawler.errors import CrawlFileError
from meta_crawler.records.crawl_files import misfit_in
from meta_crawler.records.site_file.history import History


@contextmanager
def naming_damage(history: History) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        for url, text in Schema(history, "stored").rows("SELECT url, record FROM crawl_pages"):
            try:
                problem = misfit_in(orjson.loads(text))
            except orjson.JSONDecodeError:
                problem = "it is not JSON"
            if problem:
                raise CrawlFileError(f"the record of {url} is damaged: {problem}") from None
        raise
