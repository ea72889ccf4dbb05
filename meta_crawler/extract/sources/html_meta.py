"""What plain HTML and the HTTP headers declare: the title, meta tags and links."""

from collections.abc import Iterable
from typing import Any

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources import html_links, robots
from meta_crawler.extract.sources.tag_fields import Rules, joined, many, one, picture, read_fields
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.given_names import begins_with_given_name
from meta_crawler.extract.values.text import tidy

# Values from outside the meta tags, under names that no tag can have: those are lower-case.
# "ITEM x" is a meta tag with itemprop=x that is in no item, and so is no microdata.
_TITLE, _LANG, _LANGUAGE_HEADER = "TITLE", "LANG", "CONTENT-LANGUAGE"
_HEADER_RELATIONS = frozenset({"canonical", "alternate"})


def _dublin_core(*terms: str) -> list[str]:
    return [prefix + term for term in terms for prefix in ("dc.", "dcterms.", "dc:", "dcterms:")]


def _publisher(cleaner: Cleaner, written: str, field: str) -> str | None:
    """The tag is also used for the address of a profile, and for the site's owner."""
    is_other = "://" in written or begins_with_given_name(written)
    return None if is_other else cleaner.text(written, field)


_FIELDS: Rules = {
    "title": one(Cleaner.text, _TITLE, "title", "citation_title", *_dublin_core("title")),
    "summary": one(
        Cleaner.prose,
        "description",
        *_dublin_core("description", "abstract"),
        "citation_abstract",
        "ITEM description",
    ),
    "image": picture(Cleaner.url, "ITEM image"),
    "language": one(
        Cleaner.language,
        *(_LANG, "content-language", _LANGUAGE_HEADER, "language", *_dublin_core("language")),
        "citation_language",
    ),
    "keywords": many(
        Cleaner.keywords,
        *("keywords", "news_keywords", "citation_keywords", *_dublin_core("subject")),
        *("parsely-tags", "sailthru.tags"),
    ),
    "authors": many(
        Cleaner.names,
        *("citation_author", "author", "authors", "citation_authors", *_dublin_core("creator")),
        *("parsely-author", "sailthru.author", "cxenseparse:author", "byl", "byline"),
    ),
    "published": one(
        Cleaner.date,
        *("citation_publication_date", "citation_date", "citation_online_date"),
        *_dublin_core("date.issued", "issued", "date.published", "date.created", "created"),
        *("datepublished", "pubdate", "publishdate", "publish-date", "publish_date", "published"),
        *("published_time", "published_at", "publication_date", "parsely-pub-date"),
        *("sailthru.date", "cxenseparse:recs:publishtime", "cxenseparse:publishtime"),
        *("ITEM datePublished", "date", *_dublin_core("date"), "date.created", "created"),
        *("publisheddate", "published-date", "published_date", "publication-date", "publish_time"),
        *("article.published", "article_date", "prism.publicationdate", "creation_date", "pdate"),
    ),
    "modified": one(
        Cleaner.date,
        *_dublin_core("modified", "date.modified"),
        *("datemodified", "last-modified", "lastmod", "date.modified", "ITEM dateModified"),
    ),
    "site_name": one(
        Cleaner.text,
        *("application-name", "apple-mobile-web-app-title", "sitename", "citation_journal_title"),
    ),
    "theme_color": one(Cleaner.text, "theme-color"),
}
_PUBLISHER = one(_publisher, "publisher", *_dublin_core("publisher"), "citation_publisher")
# Each prefix of a family of tags, and the key that holds the family.
_FAMILIES = {
    **dict.fromkeys(_dublin_core(""), "dublin_core"),
    "citation_": "citation",
}
_FAMILY_PREFIXES = tuple(_FAMILIES)


def read(document: Document, cleaner: Cleaner) -> dict[str, Any]:
    meta = document.meta | {_TITLE: document.titles}
    if document.lang:
        meta[_LANG] = [document.lang]
    if language := ", ".join(document.headers.all("content-language")):
        meta[_LANGUAGE_HEADER] = [language]
    for tag in document.tree.select("meta[itemprop]"):
        if not tag.closest("[itemscope]"):
            meta.setdefault(f"ITEM {tag.attr('itemprop')}", [tag.attr("content") or ""])
    if document.is_empty_shell:
        cleaner.note("empty_shell", None, None)
    found = html_links.read(document, cleaner)
    image = found.get("image")
    found |= read_fields(_FIELDS, meta, cleaner)
    found["image"] = image or found.get("image")
    found["site_name"] = found.get("site_name") or _PUBLISHER.read(meta.get, cleaner, "site_name")
    descriptions = meta.get("description", [])[:MAX_VALUES]
    found |= {
        "author": joined(found.get("authors", ())),
        "titles": _usable(cleaner.text(title, "title") for title in document.titles[:MAX_VALUES]),
        "descriptions": _usable(cleaner.prose(written, "summary") for written in descriptions),
        "h1": _usable(text or _picture_text(tag) for tag, text in document.h1),
        "robots": (directives := robots.directives(document)),
        "robots_for_all": robots.directives_for_all(document) if directives else [],
        "noindex": robots.noindex_of(document) if directives or document.sent_meta else None,
    }
    found["from_headers"] = _from_headers(document, found)
    for name, values in meta.items():
        if name.startswith(_FAMILY_PREFIXES):
            prefix = next(filter(name.startswith, _FAMILY_PREFIXES))
            if texts := _usable(map(tidy, values)):
                family = found.setdefault(_FAMILIES[prefix], {})
                family.setdefault(name.removeprefix(prefix), []).extend(texts)
    return found


def _from_headers(document: Document, found: dict[str, Any]) -> dict[str, list[str]]:
    headers, given = document.headers, {}
    if "x-robots-tag" in headers:
        given["robots"] = robots.header_directives(headers)
    for link in document.header_links(_HEADER_RELATIONS) if "link" in headers else ():
        name = "canonical" if link.rel == "canonical" else link.attribute("hreflang") and "hreflang"
        if name and (url := document.resolve(link.href)):
            given.setdefault(name, []).append(url)
    is_in_markup = document.lang or "content-language" in document.meta
    if not is_in_markup and "content-language" in headers and found.get("language"):
        given["language"] = [found["language"]]
    return {name: values[:MAX_VALUES] for name, values in given.items() if values}


def _usable(values: Iterable[str | None]) -> list[str]:
    return list(filter(None, values))


def _picture_text(heading: Element) -> str | None:
    picture = heading.select_one("img[alt]")
    return tidy(picture.attr("alt") or "") if picture else None
