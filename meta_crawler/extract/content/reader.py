"""What can be worked out from the visible page."""

from itertools import chain
from typing import Any

from turbohtml import Element

from meta_crawler.extract.content.byline import find_byline
from meta_crawler.extract.content.byline_names import Byline
from meta_crawler.extract.content.dateline import Dateline
from meta_crawler.extract.content.heading import find_heading
from meta_crawler.extract.content.keywords import find_keywords
from meta_crawler.extract.content.main_text import MainText, sample_of
from meta_crawler.extract.content.nearby import Nearby, Search
from meta_crawler.extract.content.picture import find_picture
from meta_crawler.extract.content.player import find_recordings
from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.content.site_name import find_site_name
from meta_crawler.extract.content.summary import summarise
from meta_crawler.extract.content.text.extent import Declared
from meta_crawler.extract.content.unseen_dates import date_in_scripts, date_locale
from meta_crawler.extract.document import Document
from meta_crawler.extract.merge import UTC_SUFFIX, named_people, site_named_by, values_of
from meta_crawler.extract.sources.tag_fields import joined
from meta_crawler.extract.values.languages import language_of
from meta_crawler.extract.values.names import is_personal_name
from meta_crawler.extract.values.titles import Site
from meta_crawler.patterns import pattern
from meta_crawler.records.types import FIELDS, Section, Sources

# Kinds of page whose visible dates and names belong to something on them, such as a review.
_UNSIGNED_TYPES = ("product", "collectionpage", "searchresultspage", "profilepage")
# Such a time may fall on another day where the publisher is, and only the page shows which.
_UTC_NEAR_MIDNIGHT = pattern(r"T(?:2[123]|0[0-6]):.*\+00:00")


def read(
    document: Document, sources: Sources, text_format: str | None, text_parts: list[Element]
) -> dict[str, Any]:
    """With `text_format`, "text" and "sections" are given too: of `text_parts`, if any."""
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
    if not _first(sources, "site_name") and (title := sources["html_meta"]["title"]):
        own = heading.text if heading else titles[0] if titles[0] != title else None
        found["site_name"] = find_site_name(title, own, site)
    headline = heading.text if heading else site.without_name(titles[0]) if titles else ""
    text = MainText(document, around)
    found |= _left_out(document, sources, site, around, text, headline)
    if text_format:
        declared = Declared(
            og_type=(sources["open_graph"]["type"] or "").lower(),
            schema_type=(sources["schema_org"]["type"] or "").lower(),
            is_dated=bool(found.get("published") or _first(sources, "published")),
        )
        whole = text.cut_out(declared, text_parts)
        # An index needs the language that the text is in, whatever its template declares.
        if "language" not in found:
            found["language"] = language_of(sample_of(whole))
        found["text"], found["sections"] = _written(whole, text_format, document)
    return found


def _written(text: Element, text_format: str, document: Document) -> tuple[str, list[Section]]:
    from meta_crawler.extract.content.text.formats import as_markdown, as_plain

    return as_markdown(text, document.resolve) if text_format == "markdown" else as_plain(text)


def _may_be_signed(document: Document, sources: Sources, around: Surroundings) -> bool:
    if document.is_home_page:
        return False
    types = [name.lower() for name in values_of(sources, "type").values()]
    is_unsigned = any(name.startswith(_UNSIGNED_TYPES) or name.endswith("event") for name in types)
    return not is_unsigned or bool(around.anchor.closest(".hentry, .h-entry"))


def _byline_and_dates(
    document: Document, sources: Sources, site: Site, around: Surroundings
) -> dict[str, Any]:
    """Each is sought only as far as the declared values leave it open."""
    nearby = Nearby(document, around)
    byline = _byline(nearby, sources, site)
    found: dict[str, Any] = {}
    if byline:
        found = {"authors": byline.names, "author": joined(byline.names)}
    declared = _first(sources, "published")
    if not declared or declared.endswith(UTC_SUFFIX) or not _first(sources, "modified"):
        search = Search.THOROUGH
        if declared:
            search = Search.PLAIN if _UTC_NEAR_MIDNIGHT.search(declared) else Search.CLOSE
        locale = date_locale(_first(sources, "language") or "", document.url)
        urls = [document.url] if declared else [document.url, _first(sources, "canonical")]
        dateline = Dateline(nearby, locale, declared)
        published, found["modified"] = dateline.find(urls, byline.node if byline else None, search)
        found["published"] = published if published or declared else date_in_scripts(document)
    return found


def _byline(nearby: Nearby, sources: Sources, site: Site) -> Byline | None:
    declared = values_of(sources, "authors")
    signing = [source for source, names in declared.items() if named_people(names, site)]
    if signing:
        # The author tag often holds only the first of several writers.
        may_be_partial = signing == ["html_meta"] and len(declared["html_meta"]) == 1
        return find_byline(nearby, Search.CLOSE) if may_be_partial else None
    # A full name that is also the site's may be its owner's, and yields only to a plain byline.
    if any(map(is_personal_name, chain.from_iterable(declared.values()))):
        return find_byline(nearby, Search.PLAIN)
    return find_byline(nearby, Search.MARKED if declared else Search.THOROUGH)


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
    for name in FIELDS[field].sources:
        if value := by_name[name][field]:
            return value
    return None
