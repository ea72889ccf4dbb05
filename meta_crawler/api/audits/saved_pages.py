"""Saved pages are read into a feed, which is then audited."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from meta_crawler.auditing.places import FileFinder
from meta_crawler.errors import OptionError, PageError
from meta_crawler.net.urls import without_fragment
from meta_crawler.options.parsers import file_named
from meta_crawler.records.types import Record


def is_html_file(name: str) -> bool:
    return "://" not in name and name.lower().endswith((".html", ".htm", ".xhtml"))


@contextmanager
def crawl_files(
    names: list[str], url: str | None, select: Mapping[str, str]
) -> Iterator[list[Path]]:
    pages = [name for name in names if is_html_file(name)]
    others = [file_named(name) for name in names if not is_html_file(name)]
    if not pages:
        yield others
        return
    if url and len(pages) > 1:
        raise OptionError("--url is one page's: to audit several, name their folder")
    with TemporaryDirectory(prefix="meta-crawler-") as folder:
        feed = Path(folder, "pages.jsonl")
        feed.write_bytes(b"\n".join(orjson.dumps(_record(name, url, select)) for name in pages))
        yield [*others, feed]


def files_of(names: list[str], url: str | None) -> FileFinder | None:
    """What finds the saved pages among `names` by their URLs, if there are any."""
    if not (pages := [name for name in names if is_html_file(name)]):
        return None
    from meta_crawler.api.one_page import typed_url

    return {without_fragment(typed_url(url).url if url else name): Path(name) for name in pages}.get


def _record(name: str, url: str | None, select: Mapping[str, str]) -> Record:
    from meta_crawler.api.saved_page import read_saved_page

    try:
        record = read_saved_page(name, url, select=select)
    except PageError as error:
        raise error.at(name) from None
    record["url"] = record["url"] or name
    return record
