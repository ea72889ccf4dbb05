"""When the page was published and changed, from what it shows."""

import re

from turbohtml import Element

from meta_crawler.extract.dates import find_date, read_date
from meta_crawler.extract.document import Document
from meta_crawler.extract.nearby import Nearby
from meta_crawler.extract.regions import Surroundings, names_of
from meta_crawler.extract.text import text_of

_MARKED = "[itemprop*=date], [class*=date i], [class*=publish i], [class*=datum i], [class*=posted], .updated"
_SAYS_MODIFIED = re.compile(
    r"updated?|modified|edited|aktualisier|geändert|mis à jour|actualiza|aggiorna|更新",
    re.IGNORECASE,
)
_SAYS_PUBLISHED = re.compile(r"publish|pubdate|posted|created|veröffentlicht", re.IGNORECASE)
_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)([/-]?)(0[1-9]|1[0-2])\2([0-3]\d)(?!\d)")
_MOST_CANDIDATES = 40
_LONGEST_LINE = 100


def marked_dates(
    document: Document, around: Surroundings, thorough: bool
) -> tuple[str | None, str | None]:
    """The dates of publication and of change, from the elements that are marked as dates."""
    elements = (
        document.tree.select("time")[:_MOST_CANDIDATES]
        + document.tree.select(_MARKED)[:_MOST_CANDIDATES]
    )
    placed = [(d, element) for element in elements if (d := around.distance(element)) is not None]
    placed.sort(key=lambda pair: pair[0])
    found: dict[bool, str] = {}
    for _, element in placed[:10]:
        if dated := _dated(element, document.lang):
            found.setdefault(dated[1], dated[0])
            if False in found and not thorough:
                break
    return found.get(False), found.get(True)


def _dated(element: Element, language: str) -> tuple[str, bool] | None:
    text = text_of(element)
    if len(text) > _LONGEST_LINE:
        return None
    written = element.attr("datetime") or element.attr("content") or element.attr("title")
    moment = read_date(written.strip(), language) if written else None
    label = text
    if found := find_date(text, language):
        label = text[: found[1]]
    if not moment or len(moment) < 10:
        moment = found[0] if found else None
    if not moment:
        return None
    marks = f"{names_of(element)} {element.attr('itemprop', '')} {label}"
    return moment, bool(_SAYS_MODIFIED.search(marks) and not _SAYS_PUBLISHED.search(marks))


def unmarked_date(document: Document, nearby: Nearby) -> str | None:
    for line in nearby.lines:
        if len(line) <= _LONGEST_LINE and (found := find_date(line, document.lang)):
            if not _SAYS_MODIFIED.search(line[: found[1]]):
                return found[0]
    return None


def date_in_url(url: str | None) -> str | None:
    found = _DATE_IN_PATH.search(url or "")
    return read_date(found[1] + found[3] + found[4], "") if found else None
