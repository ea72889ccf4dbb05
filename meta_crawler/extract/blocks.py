"""A page's content in blocks, from which the site's own content is told from its template.

This leaves out what the page's own markup shows to be no content. What only repetition shows is
left to records/site_file/own_content.py.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, count, islice, repeat

from turbohtml import Element, Node, Text

from meta_crawler.extract.document import Document
from meta_crawler.net.urls import page_key
from meta_crawler.records.page import NO_BLOCK, BlockKind, Blocks, WrittenLink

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
_DATE_OR_TIME = re.compile(r"20(?<!\w..)[0-3]\d\b|:(?<=\d:)[0-5]\d\b")
_LONGEST_CONTACT_PAGE = 3000
# Each begins with one of a few characters, which makes the search quick.
_PHONE_OR_EMAIL = re.compile(r"[+(0](?<![\w.,-].)(?:[ ()./-]{0,2}\d){9,14}\b|@(?<=\w@)[\w-]+\.\w")
_LEVELS_IN_A_TEASER = 5


def take_blocks(document: Document, links: list[WrittenLink]) -> Blocks:
    """The blocks of the main element, or else the body, in the order in which they begin.

    `links` are the page's. It takes the tree apart, so that no text is read twice.
    """
    anchors = document.page_links.anchors()
    if not (body := document.body):
        return Blocks([], [], [NO_BLOCK] * len(anchors))
    main = document.tree.select_one("main") or body.select_one("[role=main]")
    root = main or body
    forms = [(form.parent, fields) for form in root.select("form") if (fields := _fields(form))]
    furniture = [element.extract().text for element in reversed(_furniture(root, bool(main)))]

    elements = [root, *root.iter_elements(_BLOCK_TAGS)]
    places: dict[Node | None, int] = dict(zip(elements, range(len(elements)), strict=True))
    holders = map(Element.closest, anchors, repeat(f"{_ANY_BLOCK}, {root.tag}"))
    of_links = list(map(places.get, holders, repeat(NO_BLOCK)))
    kinds = [BlockKind.PROSE] * len(elements)
    lengths = _link_lengths(links, of_links, kinds)
    linked = [each for each in root.iter_elements(_HEADINGS) if lengths.get(places[each])]
    headings = [each for each in linked if _stands_for_a_page(document, each)]
    for heading in linked:
        del lengths[places[heading]]
    for place in compress(count(), map(Element.closest, elements, repeat("a[href]"))):
        kinds[place] = BlockKind.TEASER
    for teaser in _teasers(headings):
        for element in (teaser, *teaser.iter_elements(_BLOCK_TAGS)):
            if element in places:
                kinds[places[element]] = BlockKind.TEASER
    extras = [(text, BlockKind.ASIDE) for text in furniture if main]
    extras += _features(root)
    extras += [
        (fields, BlockKind.FEATURE)
        for holder, fields in forms
        if holder and (holder == root or root in holder.ancestors)
    ]

    for line_break in list(root.iter_elements(("br",))):
        line_break.replace_with(Text(" "))
    texts = [element.extract().text.strip() for element in reversed(elements)][::-1]
    _mark_lists(elements, texts, kinds, lengths, Counter(of_links))
    _mark_dates(elements, texts, kinds)
    if sum(map(len, texts)) < _LONGEST_CONTACT_PAGE:
        extras += [(each, BlockKind.FEATURE) for each in _PHONE_OR_EMAIL.findall("\n".join(texts))]
    return Blocks(
        texts + [text for text, _ in extras], kinds + [kind for _, kind in extras], of_links
    )


def _link_lengths(
    links: list[WrittenLink], of_links: list[int], kinds: list[BlockKind]
) -> dict[int, int]:
    """How much of each block's text is in links to other pages. It marks those that file a page."""
    lengths: dict[int, int] = defaultdict(int)
    for (href, text, rel, _), place in zip(links, of_links, strict=False):
        if place != NO_BLOCK and text and href[:1] != "#":
            lengths[place] += len(text)
            if rel and not _FILING_RELATIONS.isdisjoint(rel.split()):
                kinds[place] = BlockKind.FILING
    return lengths


def _mark_lists(
    elements: list[Element],
    texts: list[str],
    kinds: list[BlockKind],
    link_lengths: dict[int, int],
    link_counts: Counter[int],
) -> None:
    prose, entry, links = BlockKind.PROSE, BlockKind.ENTRY, BlockKind.LINKS
    for place, length in link_lengths.items():
        if 3 * length >= 2 * len(texts[place]) and kinds[place] is prose:
            is_entry = (
                elements[place].tag in _ENTRIES
                or link_counts[place] > 2
                # An entry's text may be in a paragraph of its own.
                or (not texts[place - 1] and elements[place - 1].tag == "li")
            )
            kinds[place] = entry if is_entry else links


def _mark_dates(elements: list[Element], texts: list[str], kinds: list[BlockKind]) -> None:
    for place in [place for place, text in enumerate(texts) if "20" in text or ":" in text]:
        if (
            len(texts[place]) <= _LONGEST_DATE_LINE
            and kinds[place] is BlockKind.PROSE
            and elements[place].tag in ("p", "div", "header")
            and _DATE_OR_TIME.search(texts[place])
        ):
            kinds[place] = BlockKind.DATE


def _features(root: Element) -> Iterator[tuple[str, BlockKind]]:
    """What a page may be there for besides its text, each with a text that tells it from others."""
    for element in root.iter_elements(("img", *_PLAYERS)):
        if element.tag == "img":
            source = element.attr("data-src") or element.attr("src") or ""
            yield source.rpartition("/")[2][-200:], BlockKind.PICTURE
        else:
            yield element.html[:500], BlockKind.FEATURE


def _fields(form: Element) -> str | None:
    """Their names, unless there is only a box such as a search's."""
    fields = form.select(_FIELDS)
    is_more = len(fields) > 1 or any(field.tag == "textarea" for field in fields)
    return " ".join(field.attr("name") or field.tag for field in fields) if is_more else None


def _furniture(root: Element, is_main: bool) -> list[Element]:
    """Menus, sidebars, footers and forms."""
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


def _stands_for_a_page(document: Document, heading: Element) -> bool:
    """Whether most of it is a link to another page of the site."""
    anchor = next(heading.iter_elements(("a",)), None)
    if not anchor or 3 * len(anchor.text.strip()) < 2 * len(heading.text.strip()):
        return False
    here = page_key(document.url or "")
    there = page_key(document.resolve(anchor.attr("href") or "") or "")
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
