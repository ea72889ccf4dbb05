"""Tell the page's own names and dates from those of what it quotes, cites, lists or describes."""

from functools import lru_cache
from itertools import islice, takewhile

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.nearby import Nearby, first_text, lines_after, lines_before
from meta_crawler.extract.content.regions import Surroundings, names_of
from meta_crawler.extract.values.dates import has_date
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

_QUOTING_TAGS = frozenset({"blockquote", "q", "pre", "code", "del", "label", "figure", "svg"})
_ANOTHERS_NAME = pattern(
    r"tweet|twitter|instagram|(?<![a-z])(?:pull|block)?quote|zitat|embed|infobox|factbox|steckbrief"
    r"|(?<!entity-)references?(?![a-z])|reflist|footnote|biblio(?!t)|citation(?!_)|literatur(?![a-z])"
    r"|(?:person|contact|subject)[-_]*card|timeline|playlist|upcoming|agenda"
    r"|(?:book|song|track|album|product|review|guest|speaker|source)[-_]*(?:author|card|info|by)"
    r"|(?:photo|foto|image|img|picture|bild)[-_]*(?:by|credit|author|autor|source|info|meta)"
    r"|photographer|fotograf|illustrat|translat|reviewer|licen[sc]e|pagination|pager"
    r"|(?<![a-z])(?:prev|previous|next|other|more)(?![a-z])|episodes(?![a-z])|episode-?list"
    r"|(?<![a-z])book(?![a-z])|bookmark[-_]|link[-_]*(?:preview|card)|onebox|top[-_]?bar"
)
_ANOTHERS_TYPE = pattern(r"/(?:\w*Event|Book|Movie|Review|Quotation|ImageObject|Photograph)$")
_ANOTHERS_PROPERTY = pattern(r"citation|about|mentions|itemReviewed|isBasedOn|image")
_CREDIT = pattern(r"credit(?!s)")
_PICTURE_FRAME = pattern(r"(?!.*(?:aut|avatar|byline)).*?(?<![a-z])(?:photo|foto|image|bild)")
_STATE = pattern(r"(?<!\S)(?:has|with|no|is|tag|category|format)-\S*")
# What a list of a book's or an event's particulars holds, and an article's credits do not.
_PARTICULAR = pattern(r"(?:ISBN|Verlag:|Venue:|Where:|Tickets:|Veranstaltungsort|Treffpunkt)")
_BARE_LABEL = pattern(r"(?:Date|Datum|Author|Autor(?:in)?):")
_MOST_WORDS_OF_NAME = 3
_LINES_OF_PARTICULARS = 6
_LINES_OF_DECK = 3
_HEADINGS = "h1, h2, h3, h4, h5"
_ENTRY_TAGS = frozenset({"li", "div", "article", "section", "tr", "p"})
_FEWEST_OTHER_ENTRIES = 2
_DEEPEST_IN_ENTRY = 4
_NEIGHBOURS = 8
_LINES_UNDER_SUBHEADING = 4
_SHORTEST_PROSE = 120


def is_the_pages(node: Node, nearby: Nearby) -> bool:
    """Whether a name or a date that stands here can be the page's own."""
    around = nearby.around
    element = node if isinstance(node, Element) else node.parent
    if not isinstance(element, Element):
        return False
    return (
        around.is_own(element)
        and not _is_anothers(element, around)
        and not _is_listed(element, around)
        and not _is_in_masthead(element, around)
    )


def subheading_over(node: Node, nearby: Nearby) -> Element | None:
    """The heading, other than the page's own and its deck, that a node stands right under."""
    if not nearby.around.is_heading or any(first_text(node) == line[1] for line in nearby.before):
        return None
    for text, above in islice(lines_before(node), _LINES_UNDER_SUBHEADING):
        heading = above.parent.closest(_HEADINGS) if isinstance(above.parent, Element) else None
        if heading:
            is_deck = not heading.select_one("a") and (text, above) in nearby.after[:_LINES_OF_DECK]
            is_deck = is_deck and nearby.is_in_header(above)
            return (
                None
                if is_deck or heading.tag == "h1" or heading == nearby.around.anchor
                else heading
            )
        if len(text) >= _SHORTEST_PROSE:
            break
    return None


def follows_title(node: Node) -> bool:
    """Whether a link to another work stands right before a node."""
    before = node.previous_sibling
    if type(before) is Text and len(before.data.strip()) <= 1:
        before = before.previous_sibling
    return isinstance(before, Element) and before.tag == "a" and _is_to_a_story(before)


def _is_to_a_story(link: Element) -> bool:
    """Whether a link's text reads as a title does, and not as a name, a section or a date."""
    text = tidy(link.text[: 20 * _SHORTEST_PROSE])
    is_long = text.count(" ") >= _MOST_WORDS_OF_NAME and not has_date(text)
    return is_long or (" " in text and text.rpartition(" ")[2].islower() and text[0].isalpha())


def _is_in_masthead(element: Element, around: Surroundings) -> bool:
    """The site's own header shows today's date, and the name of its owner or its editor."""
    header = element.closest("header, [role=banner]")
    if not header or around.holds_anchor(header) or header.closest("article, main"):
        return False
    return bool(around.anchor.closest("article, main") and header.select_one("nav, a[href='/']"))


def is_among_particulars(node: Node, nearby: Nearby) -> bool:
    """Whether a line is one of the details of a book or an event, such as "Author: Ivo Ek"."""
    lines = list(islice(lines_after(node), _LINES_OF_PARTICULARS))
    lines = list(takewhile(lambda line: len(line[0]) < _SHORTEST_PROSE, lines))
    for text, other in (*lines, *islice(lines_before(node), _LINES_OF_PARTICULARS)):
        if _PARTICULAR.match(text):
            holders = set(other.ancestors)
            shared = next(each for each in node.ancestors if each in holders)
            is_box = isinstance(shared, Element) and not nearby.around.holds_anchor(shared)
            is_box = is_box and len(shared.text.split()) < _SHORTEST_PROSE
            return is_box or bool(_BARE_LABEL.match(node.text.strip()))
    return False


def _is_anothers(element: Element, around: Surroundings) -> bool:
    node: Node | None = element
    while isinstance(node, Element) and not around.holds_anchor(node):
        attribute = node.attr
        if (
            node.tag in _QUOTING_TAGS
            or _names_another(names_of(node))
            or _ANOTHERS_TYPE.search(attribute("itemtype") or "")
            or _ANOTHERS_PROPERTY.fullmatch(attribute("itemprop") or "")
            or _is_picture_credit(node)
            or attribute("rel") in ("prev", "next")
        ):
            return True
        node = node.parent
    return False


def _is_picture_credit(element: Element) -> bool:
    if not element.matches("img + *, picture + *"):
        return False
    frame = names_of(element.parent) if isinstance(element.parent, Element) else ""
    return bool(_CREDIT.search(names_of(element)) or _PICTURE_FRAME.match(frame))


@lru_cache(maxsize=1024)
def _names_another(names: str) -> bool:
    return bool(_ANOTHERS_NAME.search(names) and _ANOTHERS_NAME.search(_STATE.sub("", names)))


def _is_listed(element: Element, around: Surroundings) -> bool:
    """Whether an element is in one of a row of like entries, each with a date and a link."""
    entry: object = element
    for _ in range(_DEEPEST_IN_ENTRY):
        if not isinstance(entry, Element) or around.holds_anchor(entry):
            break
        if entry.tag in _ENTRY_TAGS and entry.select_one("a") and _has_dated_peers(entry):
            return True
        entry = entry.parent
    return False


def _has_dated_peers(entry: Element) -> bool:
    beside = (
        *islice(entry.next_siblings, _NEIGHBOURS),
        *islice(entry.previous_siblings, _NEIGHBOURS),
    )
    tag, kind = entry.tag, names_of(entry)[:4]
    alike = [
        other
        for other in beside
        if isinstance(other, Element) and other.tag == tag and names_of(other).startswith(kind)
    ]
    return (
        len(alike) >= _FEWEST_OTHER_ENTRIES and sum(map(_is_entry, alike)) >= _FEWEST_OTHER_ENTRIES
    )


def _is_entry(element: Element) -> bool:
    if not element.select_one("a"):
        return False
    return bool(element.select_one("time") or has_date(tidy(element.text[:1000])))
