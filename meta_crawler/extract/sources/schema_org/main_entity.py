"""Which of a page's schema.org nodes the page is about."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.content.regions import is_aside
from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.schema_org.graph import Graph, Node, types_of
from meta_crawler.extract.values.cleaner import unescape
from meta_crawler.extract.values.text import squash
from meta_crawler.net.urls import page_key, resolve


class Kind(IntEnum):
    """How likely a type is to be a page's subject."""

    NEVER = 0
    OWNER = 1
    PAGE = 2
    MEDIA = 3
    THING = 4
    WORK = 5


# The first row that matches a lower-case type decides. Any other type is a THING.
_KINDS = (
    (
        Kind.NEVER,
        r"\w*comments?|answer|breadcrumb\w*|\w*list|listitem|sitenavigationelement|wp\w+"
        r"|advertisercontentarticle|webpageelement|\w*action|\w*rating|\w*offer|postaladdress"
        r"|contactpoint|speakable\w+|imageobject|brand|thing|.*[:/].*",
    ),
    (Kind.WORK, r"\w*article|(?!job)\w*posting|report|recipe|howto|thesis"),
    (Kind.PAGE, r"\w*page|blog|\w*gallery"),
    (Kind.OWNER, r"website|\w*organi[sz]ation|corporation|ngo|person|periodical|newspaper"),
    (Kind.MEDIA, r"\w*object|review|question"),
)
_TITLE_TAGS = ("og:title", "twitter:title")
_ENOUGH_TO_MATCH = 40


class Candidate(NamedTuple):
    node: Node
    kind: Kind
    # Whether the node gives the page's URL (True), another (False) or none (None).
    is_here: bool | None
    is_titled_alike: bool
    is_declared_main: bool
    is_in_aside: bool


def kind_of(node: Node) -> Kind:
    return max(map(_kind_of_type, types_of(node)), default=Kind.NEVER)


@lru_cache(maxsize=512)
def _kind_of_type(name: str) -> Kind:
    rows = (kind for kind, pattern in _KINDS if re.fullmatch(pattern, name[:100].lower()))
    return next(rows, Kind.THING)


def choose(
    document: Document, graph: Graph, nodes: list[tuple[Node, Element | None]]
) -> tuple[Node | None, list[Node]]:
    """The main entity, and the other nodes that describe the same page, best first."""
    page = _Page(document, graph)
    candidates = []
    for node, element in nodes:
        kind = kind_of(node)
        if kind is Kind.NEVER or (kind is Kind.OWNER and not page.may_be_about_its_owner(node)):
            continue
        candidates.append(page.candidate(node, kind, element, is_declared_main=False))
        if kind is Kind.PAGE and "FAQPage" not in types_of(node):
            subjects = [each for each in graph.values(node, "mainEntity") if isinstance(each, dict)]
            if len(subjects) == 1 and (kind := kind_of(subjects[0])) is not Kind.NEVER:
                candidates.append(page.candidate(subjects[0], kind, element, is_declared_main=True))
    kinds = [each.kind for each in candidates if not each.is_in_aside]
    fitting = [each for each in candidates if _fits(each, kinds.count(each.kind), document)]
    fitting.sort(key=_merit, reverse=True)
    if not fitting:
        return None, []
    main, *others = fitting
    return main.node, [
        each.node
        for each in others
        if each.kind is Kind.PAGE or (each.kind >= Kind.THING and each.is_titled_alike)
    ]


def _fits(candidate: Candidate, peers: int, document: Document) -> bool:
    """Whether a node can be about this page, and is no teaser, advert or embedded clip."""
    if candidate.is_declared_main:
        return True
    if candidate.is_in_aside:
        return False
    if candidate.is_titled_alike or candidate.is_here or candidate.kind <= Kind.PAGE:
        return True
    is_named = "headline" in candidate.node or "name" in candidate.node
    if peers > 1 and (is_named or peers > 2):
        return False
    if candidate.kind is Kind.WORK:
        return not (candidate.is_here is False and is_named and document.h1)
    return not (candidate.is_here is False or document.h1)


def _merit(candidate: Candidate) -> tuple[bool, bool, Kind, bool, int]:
    is_confirmed = bool(
        candidate.is_titled_alike or candidate.is_here or candidate.is_declared_main
    )
    is_subject = candidate.kind > Kind.PAGE or candidate.is_declared_main
    node = candidate.node
    return (
        is_subject,
        is_confirmed or candidate.kind is Kind.PAGE,
        candidate.kind,
        "headline" in node,
        len(node),
    )


class _Page:
    """What the page says of itself outside schema.org, to check nodes against."""

    def __init__(self, document: Document, graph: Graph) -> None:
        self._document = document
        self._graph = graph
        self._urls = {*filter(None, [document.url, *document.meta.get("og:url", [])[:1]])}

    def may_be_about_its_owner(self, node: Node) -> bool:
        """A home page is about its site, and a profile about the person in its heading."""
        name = node.get("name")
        headings = [text for _, text in self._document.h1[:3]] or self._document.titles[:1]
        return self._document.is_home_page or ("Person" in types_of(node) and name in headings)

    def candidate(
        self, node: Node, kind: Kind, element: Element | None, is_declared_main: bool
    ) -> Candidate:
        is_titled_alike = self._is_title(node, "headline") or self._is_title(node, "name")
        page = node.get("mainEntityOfPage")
        written = (page.get("@id") if isinstance(page, dict) else page, node.get("url"))
        is_here = self._is_here({url for url in written if isinstance(url, str)})
        is_in_aside = bool(element and not element.select_one("h1") and is_aside(element))
        return Candidate(node, kind, is_here, is_titled_alike, is_declared_main, is_in_aside)

    def _is_title(self, node: Node, name: str) -> bool:
        """Whether the start of a property is in one of the page's titles."""
        if name not in node or not (texts := self._graph.texts(node, name)):
            return False
        start = squash(unescape(texts[0][:300]))[:_ENOUGH_TO_MATCH]
        return bool(start) and any(start in squash(title[:300]) for title in self._titles())

    def _titles(self) -> Iterator[str]:
        document = self._document
        for tag in _TITLE_TAGS:
            yield from document.meta.get(tag, ())[:1]
        yield from document.titles[:1]
        yield from (text for _, text in document.h1[:3])

    def _is_here(self, urls: set[str]) -> bool | None:
        if not urls or not self._urls:
            return None
        if not urls.isdisjoint(self._urls):
            return True
        keys = set(map(self._key, urls)) - {None}
        return not keys.isdisjoint(map(self._key, self._urls)) if keys else None

    def _key(self, written: str) -> str | None:
        url = resolve(written, self._document.base_url)
        return page_key(url).rstrip("/") if url else None
