"""`meta-crawler audit page.html`: saved pages are read into a feed, which is then audited."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from meta_crawler.auditing.findings import Audit
from meta_crawler.auditing.rules import TRAITS
from meta_crawler.cli.arguments import file_named
from meta_crawler.errors import OptionError, PageError
from meta_crawler.records.types import Record


def is_html_file(name: str) -> bool:
    return "://" not in name and name.lower().endswith((".html", ".htm", ".xhtml"))


@contextmanager
def crawl_files(arguments: argparse.Namespace) -> Iterator[list[Path]]:
    pages = [name for name in arguments.files if is_html_file(name)]
    others = [file_named(name) for name in arguments.files if not is_html_file(name)]
    if not pages:
        yield others
        return
    if arguments.url and len(pages) > 1:
        raise OptionError("--url is one page's: to audit several, name their folder")
    with TemporaryDirectory(prefix="meta-crawler-") as folder:
        feed = Path(folder, "pages.jsonl")
        feed.write_bytes(b"\n".join(orjson.dumps(_record(name, arguments.url)) for name in pages))
        yield [*others, feed]


def _record(name: str, url: str | None) -> Record:
    from meta_crawler.cli.saved_page import read_saved_page

    try:
        record = read_saved_page(name, url)
    except PageError as error:
        raise error.at(name) from None
    record["url"] = record["url"] or name
    return record


def traits_of(audit: Audit) -> Iterator[str]:
    """What is good about each page, which its findings do not tell."""
    for url, text in audit.rows("SELECT url, record FROM pages ORDER BY key"):
        record = orjson.loads(text)
        for trait in TRAITS.values():
            if names := ", ".join(trait.read(record)):
                yield f"{url} has {trait.field.replace('_', ' ')}: {names}"
