"""Give the findings in a folder or a saved page their file and line.

Files are read again for it, since most audits show the lines of only a few findings.
"""

import os
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from meta_crawler.auditing.parallel import Row, in_batches
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.wording import tag_of
from meta_crawler.errors import PageError
from meta_crawler.extract.limits import MAX_PAGE_BYTES, within_limits
from meta_crawler.extract.lines import SourceFile
from meta_crawler.net.urls import origin_of

# The file that holds what is at a URL. It must survive pickling.
FileFinder = Callable[[str], Path | None]

_OF_ROBOTS = ("site-hidden", "robots-blocked")
_KEPT_FILES = 4
_MARKUP = "script[type*='ld+json' i], [itemscope], [typeof]"
# By what a field's tag begins with. Any other is a meta tag of that name.
_SELECTORS = {
    "<title>": "title",
    "<h1>": "h1",
    "<html lang>": "html",
    "canonical": "link[rel~=canonical i]",
    "hreflang": "link[hreflang]",
    "favicon": "link[rel~=icon i]",
    "robots": "meta[name=robots i], meta[name=googlebot i]",
    "JSON-LD": "script[type*='ld+json' i]",
    **dict.fromkeys(("schema.org", "microdata", "RDFa"), _MARKUP),
}


class Place:
    """The file of one URL, as a path from the current folder, and the lines in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._source: SourceFile | None = None
        try:
            name = os.path.relpath(path)
        except ValueError:
            # It is on another drive.
            name = str(path)
        self.file = os.fsencode(name).decode(errors="replace").replace(os.sep, "/")

    def line(self, rule: str, *seen: str | None) -> int | None:
        """Of a finding's field, value, href and text. What is missing has no line."""
        field, value, href, text = seen
        if href is not None:
            return self._read().line_of_link(href, text)
        if field:
            is_absent = value is None and rule.endswith("-missing")
            return None if is_absent else self._read().line_of_element(_selector(field), value)
        if value and value.startswith("<"):
            return self._read().line_of_markup(value)
        if value and "://" in value:
            # A tag may write its URL from the root.
            path = value.removeprefix(origin_of(value))
            source = self._read()
            return source.line_of_text(value) or source.line_of_text(path if path != "/" else "")
        return self._read().line_of_text(value) if value and rule in _OF_ROBOTS else None

    def _read(self) -> SourceFile:
        if not self._source:
            is_html = self._path.suffix.lower() in (".html", ".htm", ".xhtml")
            try:
                with self._path.open("rb") as file:
                    content = file.read(MAX_PAGE_BYTES)
                if is_html:
                    content = within_limits(content)
            except (OSError, PageError):
                content = b""
            self._source = SourceFile(content, is_html=is_html)
        return self._source


class Places:
    """Keeps the last few files that it has read."""

    def __init__(self, file_at: FileFinder) -> None:
        self._at = lru_cache(_KEPT_FILES)(lambda url: (path := file_at(url)) and Place(path))

    def find(self, url: str, rule: str, *seen: str | None) -> tuple[str | None, int | None]:
        """The file and the line of a finding's detail, field, value, href and text."""
        detail, field, value, href, text = seen
        if rule in _OF_ROBOTS and (value or "").startswith("Disallow:"):
            url = f"{origin_of(url)}/robots.txt"
        elif not self._at(url) and (sitemap := (detail or "").partition("listed in ")[2]):
            url, field, value = sitemap, None, url
        if not (place := self._at(url)):
            return None, None
        return place.file, place.line(rule, field, value, href, text)


def add_places(audit: Schema, file_at: FileFinder) -> None:
    """Fill `file` and `line` in the table `findings`."""
    by_url = audit.rows("""
        SELECT url, list((rowid, rule, detail, field, value, href, text)) FROM findings
        WHERE file IS NULL GROUP BY url
    """)
    places = (place for some in in_batches(partial(_places, file_at), by_url) for place in some)
    audit.fill("places", {"finding": "BIGINT", "file": "VARCHAR", "line": "INTEGER"}, places)
    audit.run("""
        UPDATE findings SET file = places.file, line = places.line FROM places
        WHERE finding = findings.rowid;
        DROP TABLE places
    """)


def _places(file_at: FileFinder, by_url: list[Row]) -> list[dict[str, Any]]:
    found = []
    places = Places(file_at)
    for url, findings in by_url:
        for number, *finding in findings:
            file, line = places.find(url, *finding)
            found.append({"finding": number, "file": file, "line": line})
    return found


def _selector(field: str) -> str:
    tag = tag_of(field)
    if known := next((each for name, each in _SELECTORS.items() if tag.startswith(name)), None):
        return known
    name = "".join(each for each in tag.removeprefix("meta ") if each.isalnum() or each in ":_-.")
    return f"meta[name='{name}' i], meta[property='{name}' i]"
