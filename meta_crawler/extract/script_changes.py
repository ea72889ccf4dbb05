"""What a page's scripts did to the tags that decide whether, and as which URL, it is indexed."""

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.robots import GOOGLEBOT, directives_for
from meta_crawler.net.urls import without_fragment
from meta_crawler.records.types import ChangedTag

_DEFAULT_DIRECTIVES = frozenset({"index", "follow", "all"})


def changed_tags(sent: Document, rendered: Document) -> list[ChangedTag]:
    before, after = _canonicals(sent), _canonicals(rendered)
    # Google allows a script to add one, and the page's own URL is what it would have assumed.
    if not before and after == rendered.url:
        after = None
    pairs = {"canonical": (before, after), "robots": (_directives(sent), _directives(rendered))}
    return [
        ChangedTag(tag=tag, sent=old, rendered=new)
        for tag, (old, new) in pairs.items()
        if old != new
    ]


def _canonicals(document: Document) -> str | None:
    links = document.links(frozenset({"canonical"}))
    urls = filter(None, (document.resolve(link.href) for link in links if link.href.strip()))
    return ", ".join(sorted(set(map(without_fragment, urls)))) or None


def _directives(document: Document) -> str | None:
    found = directives_for(GOOGLEBOT, document.meta, document.headers)
    return ", ".join(sorted(set(found) - _DEFAULT_DIRECTIVES)) or None
