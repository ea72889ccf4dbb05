"""What can be worked out from the visible page."""

import re
from typing import Any

from meta_crawler.extract.content.byline import find_authors
from meta_crawler.extract.content.dateline import Dateline
from meta_crawler.extract.content.heading import find_heading
from meta_crawler.extract.content.keywords import find_keywords
from meta_crawler.extract.content.main_text import MainText
from meta_crawler.extract.content.nearby import Nearby
from meta_crawler.extract.content.picture import find_picture
from meta_crawler.extract.content.player import find_recordings
from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.content.summary import summarise
from meta_crawler.extract.document import Document
from meta_crawler.extract.merge import PRIORITY, named_people, site_named_by, values_of
from meta_crawler.extract.sources.tag_fields import joined
from meta_crawler.extract.values.languages import language_of
from meta_crawler.extract.values.titles import Site
from meta_crawler.records.types import Sources

# Kinds of page whose visible dates and names belong to something on them, such as a review.
_UNSIGNED_TYPES = ("product", "collectionpage", "searchresultspage")
# Such a time may fall on another day where the publisher is, and only the page shows which.
_UTC_NEAR_MIDNIGHT = re.compile(r"T(?:2[123]|0[0-6]):.*\+00:00")


def read(document: Document, sources: Sources, text_format: str | None) -> dict[str, Any]:
    """With `text_format`, the main text is given too, as "text"."""
    site = site_named_by(document.url, sources)
    titles = list(dict.fromkeys(values_of(sources, "title").values()))
    heading = find_heading(document, titles, site)
    anchor = heading.element if heading else document.main_content or document.body
    if anchor is None:
        return {}
    around = Surroundings(anchor, is_heading=bool(heading))
    found: dict[str, Any] = {"title": heading.text, "headline": heading.text} if heading else {}
    if _may_be_signed(document, sources, around):
        found |= _byline_and_dates(document, sources, site, around)
    found |= find_recordings(document, around)
    headline = heading.text if heading else site.without_name(titles[0]) if titles else ""
    text = MainText(document, around)
    found |= _left_out(document, sources, site, around, text, headline)
    if text_format:
        found["text"] = text.written_as(text_format)
        # An index needs the language that the text is in, whatever its template declares.
        found.setdefault("language", language_of(" ".join(text.paragraphs)))
    return found


def _may_be_signed(document: Document, sources: Sources, around: Surroundings) -> bool:
    if around.anchor.closest(".hentry, .h-entry") and not document.is_home_page:
        return True
    types = [name.lower() for name in values_of(sources, "type").values()]
    return not document.is_home_page and not any(name.startswith(_UNSIGNED_TYPES) for name in types)


def _byline_and_dates(
    document: Document, sources: Sources, site: Site, around: Surroundings
) -> dict[str, Any]:
    """The search goes beyond the heading's own surroundings only for what is not declared."""
    nearby = Nearby(around)
    is_signed = any(named_people(names, site) for names in values_of(sources, "authors").values())
    authors = find_authors(around, nearby, thorough=not is_signed)
    dateline = Dateline(around, nearby, _first(sources, "language") or "")
    declared = _first(sources, "published")
    is_unsure = not declared or bool(_UTC_NEAR_MIDNIGHT.search(declared))
    published, modified = dateline.find(document.url, thorough=is_unsure)
    return {
        "authors": authors,
        "author": joined(authors),
        "published": published,
        "modified": modified,
    }


def _left_out(
    document: Document,
    sources: Sources,
    site: Site,
    around: Surroundings,
    text: MainText,
    headline: str,
) -> dict[str, Any]:
    """The fields that are derived only when no other source gives them."""
    found: dict[str, Any] = {}
    summary, language = _first(sources, "summary"), _first(sources, "language")
    if not _first(sources, "image"):
        found["image"] = find_picture(document, around)
    if not summary:
        found["summary"] = summarise(text.paragraphs, headline)
    if not language:
        sample = " ".join([headline, summary or "", *text.paragraphs])
        found["language"] = language = language_of(sample)
    if not _first(sources, "keywords"):
        found["keywords"] = find_keywords(headline, summary or "", text, language, site)
    return found


def _first(sources: Sources, field: str) -> Any:
    by_name: Any = sources
    for name in PRIORITY[field]:
        if value := by_name[name][field]:
            return value
    return None
