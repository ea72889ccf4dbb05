"""A page's content in blocks, from which the site's own content is told from its template.

This leaves out what the page's own markup shows to be no content. What only repetition shows is
left to records/site_file/own_content.py.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Text

from meta_crawler.extract.document import Document
from meta_crawler.net.urls import page_key
from meta_crawler.records.page import NO_BLOCK, BlockKind, Blocks

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ENTRIES = ("li", "dt", "dd", "td", "th")
_BLOCK_TAGS = (
    *("body", "main", "article", "section", "aside", "header", "div", "form", "figure", "summary"),
    *("p", "pre", "blockquote", "address", "figcaption", "caption", *_HEADINGS, *_ENTRIES),
)
_ANY_BLOCK = ", ".join(_BLOCK_TAGS)
_ANY_HEADING = ", ".join(_HEADINGS)
_FURNITURE_TAGS = ("nav", "footer", "noscript", "dialog", "select", "textarea")
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}
_PLAYERS = ("video", "audio", "iframe", "embed", "object", "canvas", "lite-youtube", "lite-vimeo")
_FIELDS = "input:not([type=hidden], [type=submit], [type=button]), textarea"
# Such links file a page away, and are no entries of a list.
_FILING_RELATIONS = {"tag", "category", "author", "prev", "next"}
_LONGEST_DATE_LINE = 80
_DATE_OR_TIME = re.compile(r"\b20[0-3]\d\b|\d:[0-5]\d\b")
_LONGEST_CONTACT_PAGE = 3000
_PHONE_OR_EMAIL = re.compile(r"(?:\+\d|\b0|\(\d)(?:[ ()./-]{0,2}\d){8,13}\b|\w@\w[\w-]*\.\w")
_LEVELS_IN_A_TEASER = 5


def take_blocks(document: Document, anchors: list[Element]) -> Blocks:
    """The blocks of the main element, or else the body, in the order in which they begin.

    It takes the tree apart, so that no text is read twice.
    """
    if not (body := document.body):
        return Blocks([], [], [NO_BLOCK] * len(anchors))
    main = document.tree.select_one("main") or body.select_one("[role=main]")
    root = main or body
    features = list(_features(root))
    furniture = [element.extract().text for element in reversed(_furniture(root, bool(main)))]
    extras = [
        *((text, BlockKind.ASIDE) for text in furniture if main),
        *(
            (text, kind)
            for element, text, kind in features
            if element == root or root in element.ancestors
        ),
    ]
    elements = [root, *root.iter_elements(_BLOCK_TAGS)]
    kinds, anchor_places, link_lengths = _judge_links(document, elements, anchors)
    for line_break in root.select("br"):
        line_break.replace_with(Text(" "))
    texts = [element.extract().text.strip() for element in reversed(elements)][::-1]

    links_in = Counter(anchor_places)
    for place, length in link_lengths.items():
        if kinds[place] == BlockKind.PROSE and 3 * length >= 2 * len(texts[place]):
            # An entry's text may be in a paragraph of its own.
            holder = elements[place if texts[place - 1] else place - 1]
            is_entry = links_in[place] > 2 or elements[place].tag in _ENTRIES or holder.tag == "li"
            kinds[place] = BlockKind.ENTRY if is_entry else BlockKind.LINKS
    for place, text in enumerate(texts):
        if (
            ("20" in text or ":" in text)
            and len(text) <= _LONGEST_DATE_LINE
            and kinds[place] == BlockKind.PROSE
            and elements[place].tag in ("p", "div", "header")
            and _DATE_OR_TIME.search(text)
        ):
            kinds[place] = BlockKind.DATE
    if sum(map(len, texts)) < _LONGEST_CONTACT_PAGE:
        extras += [(text, BlockKind.FEATURE) for text in texts if _PHONE_OR_EMAIL.search(text)]
    return Blocks(
        texts + [text for text, _ in extras], kinds + [kind for _, kind in extras], anchor_places
    )


def _features(root: Element) -> Iterator[tuple[Element, str, BlockKind]]:
    """What a page may be there for besides its text, each with a text that tells it from others."""
    for image in root.select("img"):
        source = image.attr("data-src") or image.attr("src") or ""
        yield image, source.rpartition("/")[2][-200:], BlockKind.PICTURE
    for player in root.iter_elements(_PLAYERS):
        yield player, player.html[:500], BlockKind.FEATURE
    for form in root.select("form"):
        fields = form.select(_FIELDS)
        if len(fields) > 1 or (fields and fields[0].tag == "textarea"):
            names = " ".join(field.attr("name") or field.tag for field in fields)
            yield (
                form.parent if isinstance(form.parent, Element) else form,
                names,
                BlockKind.FEATURE,
            )


def _furniture(root: Element, is_main: bool) -> list[Element]:
    """Menus, sidebars, footers and forms, in the order of the page."""
    found = []
    for element in root.iter_elements((*_FURNITURE_TAGS, "aside", "header", "form")):
        tag = element.tag
        if tag == "header" and (is_main or element.closest("article, section")):
            continue
        if tag == "aside" and element.closest("article"):
            continue
        found.append(element)
    found += [each for each in root.select("[role]") if each.attr("role") in _FURNITURE_ROLES]
    # One that was never closed, or a form around the whole page, holds the content too.
    return [
        element
        for element in dict.fromkeys(found)
        if not element.select_one("h1" if element.tag == "form" else "article h1")
        and not (element.tag == "form" and 2 * len(element.text) > len(root.text) > 2000)
    ]


def _judge_links(
    document: Document, elements: list[Element], anchors: list[Element]
) -> tuple[list[BlockKind], list[int], dict[int, int]]:
    """The blocks' kinds so far, each anchor's block, and how much of each block is link text."""
    places: dict[Element | None, int] = dict(zip(elements, range(len(elements)), strict=True))
    kinds = [BlockKind.PROSE] * len(elements)
    inside = set(elements[0].select("a"))
    anchor_places = []
    lengths: dict[int, int] = {}
    teasers, headings = [], []
    for anchor in anchors:
        if anchor not in inside:
            anchor_places.append(NO_BLOCK)
            continue
        place = places.get(anchor.closest(_ANY_BLOCK), 0)
        anchor_places.append(place)
        href = anchor.attr("href") or "#"
        if href[0] == "#":
            continue
        length = len(anchor.text.strip())
        lengths[place] = lengths.get(place, 0) + length
        if (rel := anchor.attr("rel")) and not _FILING_RELATIONS.isdisjoint(rel.split()):
            kinds[place] = BlockKind.FILING
        elif anchor.select_one(_ANY_BLOCK):
            teasers.append(anchor)
        elif elements[place].tag in _HEADINGS and 3 * length >= 2 * len(
            elements[place].text.strip()
        ):
            if _leads_to_another_page(document, href):
                headings.append(elements[place])
            else:
                del lengths[place]
    for teaser in (*teasers, *_teasers(headings)):
        for element in (teaser, *teaser.iter_elements(_BLOCK_TAGS)):
            if element in places:
                kinds[places[element]] = BlockKind.TEASER
    return kinds, anchor_places, lengths


def _leads_to_another_page(document: Document, href: str) -> bool:
    here, there = page_key(document.url or ""), page_key(document.resolve(href) or "")
    return here != there and here.partition("/")[0] == there.partition("/")[0]


def _teasers(headings: list[Element]) -> Iterator[Element]:
    """What each of these linked headings is the heading of: an excerpt, a product's card."""
    around = {each: list(islice(each.ancestors, _LEVELS_IN_A_TEASER)) for each in headings}
    holds = Counter((outer, each.tag) for each, outers in around.items() for outer in outers)
    for heading, outers in around.items():
        teaser = inner = heading
        for outer in outers:
            if holds[outer, heading.tag] > 1:
                teaser = inner
                break
            if not isinstance(outer, Element) or outer.select_one("h1") not in (None, heading):
                break
            inner = outer
            if outer.tag in ("article", "li") and outer.select_one(_ANY_HEADING) == heading:
                teaser = outer
                break
        if teaser is not heading or heading.tag != "h1":
            yield teaser
