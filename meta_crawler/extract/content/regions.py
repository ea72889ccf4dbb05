"""Tell a page's own content from what surrounds it: comments, menus, teasers and banners."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, islice, pairwise

from turbohtml import Axis, Element, Node

from meta_crawler.patterns import pattern

ASIDE_TAGS = frozenset({"nav", "dialog", "figcaption", "select", "button", "noscript"})
_ASIDE_ROLES = frozenset(
    {"navigation", "complementary", "contentinfo", "dialog", "alertdialog", "menu", "search"}
)
ASIDE_NAME = pattern(
    r"comment(?!ary|able)|kommentar|disqus|replies|related|recommend|teaser|popular|trending"
    r"|most-?read|read-?more|more-(?:stories|articles|from)|newsletter|cookie|consent|gdpr|advert"
    r"|sponsor|promo(?!ted)|breadcrumb|modal|popup|caption|copyright|testimonial|recent|latest"
    r"|photo\S*credit|foto\S*credit|image\S*credit|media\S*credit|photo\S*author|image\S*author"
    r"|site[-_]*footer|page[-_]*footer|global[-_]*footer|main[-_]*footer|reviews(?<![a-z].{7})"
    # Whole words only. Beginning each branch with a letter lets the search skip ahead.
    r"|ad(?<![a-z]..)s?(?![a-z])|nav(?<![a-z]...)(?:i|bar|igation)?(?![a-z])"
    r"|menu(?<![a-z]....)(?![a-z])"
)
_LEADS_ELSEWHERE = frozenset({"teaser", "readmore", "read-more"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# The signs beside a heading that link to it.
ANCHOR_MARKS = frozenset("¶#§🔗↩↑\u200b")
_LINK_TARGETS = HEADINGS | {"dt", "a"}
# Classes that give a state or a topic, such as has-sidebar or tag-cookies, not a region.
_STATE_CLASS = pattern(r"(?:has|with|no|is|tag|category)[-_]|.*-(?:open|enabled)$")
# A search of the page reveals the first of these, and React's scripts the second.
_HIDING = "[hidden]:not([hidden=until-found], [id^='S:'])"
HIDDEN = f"{_HIDING}, [style*='display:none'], [style*='display: none']"
# For screen readers alone.
UNSHOWN = ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text"
_ASIDE_TYPES = ("Comment", "UserComments", "WPAdBlock")
_HIDDEN_STYLE = pattern(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FRAME_TAGS = frozenset({"html", "body", "main"})
_LONGEST_NAMES = 500
_CLOSE_LEVELS = 3
_MOST_CANDIDATES = 60

WordFinder = Callable[[str], str | None]


def is_aside(element: Element) -> bool:
    """Whether an element is, or lies within, something beside the page's own content."""
    node: Node | None = element
    while isinstance(node, Element) and node.tag not in _FRAME_TAGS:
        if node.tag == "aside" or marks_aside(node) or _is_sidebar(node):
            # A wrapper of the whole page may be named after its sidebar: none of an h1 counts.
            return not node.select_one("h1, main")
        node = None if node.tag == "h1" else node.parent
    return False


def is_hidden(element: Element) -> bool:
    style = element.attr("style")
    if style and _HIDDEN_STYLE.search(style):
        return True
    return element.attr("hidden") is not None and element.matches(_HIDING)


def names_of(element: Element) -> str:
    """What the page's author calls an element."""
    return f"{element.attr('class', '')} {element.attr('id', '')}"[:_LONGEST_NAMES].lower()


def marks_aside(element: Element) -> bool:
    """Whether its tag, names or role say that an element is beside the page's own content."""
    if element.tag in ASIDE_TAGS or element.attr("role") in _ASIDE_ROLES:
        return True
    if word := word_naming(element, _aside_word):
        # Without a link, a teaser is the article's own lead, and "read more" its folded part.
        return word not in _LEADS_ELSEWHERE or _has_link(element)
    kind = element.attr("itemtype")
    return kind is not None and kind.endswith(_ASIDE_TYPES)


def word_finder(vocabulary: re.Pattern[str]) -> WordFinder:
    """Gives the word of a vocabulary that a class attribute or an id holds, if any."""

    # Sites share single names, and the pages of one site whole attributes.
    @lru_cache(maxsize=4096)
    def in_name(name: str) -> str | None:
        found = vocabulary.search(name)
        return found[0] if found and not _STATE_CLASS.match(name) else None

    @lru_cache(maxsize=4096)
    def in_attribute(names: str) -> str | None:
        return next(filter(None, map(in_name, names.lower().split())), None)

    return in_attribute


def word_naming(element: Element, find: WordFinder) -> str | None:
    if (classes := element.attr("class")) and (word := find(classes[:_LONGEST_NAMES])):
        return word
    if (name := element.attr("id")) and (word := find(name[:_LONGEST_NAMES])):
        return None if _is_link_target(element, name) else word
    return None


_aside_word = word_finder(ASIDE_NAME)
_sidebar_word = word_finder(pattern("sidebar"))


def _is_link_target(element: Element, name: str) -> bool:
    """Whether an id is made from a heading's words, for links to that passage."""
    if element.tag in _LINK_TARGETS or "." in name:
        return True
    heading = element.find(list(HEADINGS), axis=Axis.CHILDREN)
    link = heading and heading.select_one("a[href^='#']")
    return bool(link and link.attr("href") == f"#{name}")


def _has_link(element: Element) -> bool:
    return bool(element.select_one("a[href]") or element.closest("a"))


def _is_sidebar(element: Element) -> bool:
    is_named_so = "sidebar" in names_of(element) and word_naming(element, _sidebar_word)
    return bool(is_named_so) and not element.select_one("main, .entry-content")


class Surroundings:
    """Measures how far elements are from an anchor, the page's heading or else its text."""

    def __init__(self, anchor: Element, *, is_heading: bool) -> None:
        self.anchor = anchor
        self.is_heading = is_heading
        chain = [anchor, *anchor.find_all(axis=Axis.ANCESTORS)]
        self._chain = chain
        self._levels: dict[Node | None, int] = dict(zip(chain, count()))
        self._levels[None] = len(chain)
        self._holders = frozenset(chain)
        self._is_own: dict[Node | None, bool] = dict.fromkeys(self._levels, True)
        article = anchor.closest("article")
        self._article = self._levels[article] if article else None
        close = _CLOSE_LEVELS if self._article is None else min(self._article, 2 * _CLOSE_LEVELS)
        self._close = min(close, len(chain) - 1)

    def close_by(self, selector: str) -> Iterator[Element]:
        """The page's own elements that match in the anchor's article or block, nearest first."""
        found = self._chain[self._close].select(selector)[:_MOST_CANDIDATES]
        return filter(self.is_own, sorted(found, key=self.level))

    def further_off(self, selector: str) -> Iterator[Element]:
        """Those that match in the rest of the page, which is searched only as far as is needed."""
        if self._chain[self._close].tag == "body":
            return iter(())
        return filter(self.is_own, islice(self._outwards(selector), _MOST_CANDIDATES))

    def _outwards(self, selector: str) -> Iterator[Element]:
        for inner, outer in pairwise(self._chain[self._close :]):
            if outer.matches(selector):
                yield outer
            for part in outer.find_all(axis=Axis.CHILDREN):
                if part != inner and part.tag not in ASIDE_TAGS:
                    if part.matches(selector):
                        yield part
                    yield from part.select(selector)

    def holds_anchor(self, element: Element) -> bool:
        return element in self._holders

    def level(self, node: Node | None) -> int:
        """How many levels above the anchor the two meet."""
        levels = self._levels
        path = []
        while node is not None and node not in levels:
            path.append(node)
            node = node.parent
        level = levels[node]
        for step in path:
            levels[step] = level
        return level

    def is_own(self, node: Node | None) -> bool:
        """Whether a node is in no aside. What holds the anchor is none, whatever it is called."""
        known = self._is_own
        path = []
        while node is not None and node not in known:
            path.append(node)
            node = node.parent
        is_own, level = known[node], self.level(node)
        for step in reversed(path):
            if is_own and isinstance(step, Element):
                is_own = not (marks_aside(step) or self._is_foreign(step, level))
            known[step] = is_own
        return is_own

    def _is_foreign(self, element: Element, level: int) -> bool:
        """Another article, or the footer or sidebar of the whole page."""
        tag = element.tag
        if tag == "aside":
            return level > self._close or not _is_margin_note(element)
        if self._article is not None and level <= self._article:
            return tag == "article" and _is_teaser(element)
        if tag == "article":
            return self._article is not None or _is_teaser(element)
        if tag == "footer" or element.attr("id") == "footer":
            return not element.closest("article, main")
        return level >= _CLOSE_LEVELS and _is_sidebar(element)


def _is_margin_note(aside: Element) -> bool:
    """A few words beside the heading, such as its byline, and no box with a heading of its own."""
    return len(aside.text.split()) < 30 and not aside.select_one("h2, h3, h4, h5, img, blockquote")


def _is_teaser(article: Element) -> bool:
    """An article that follows others, or whose heading leads to a page of its own."""
    if article.matches("article + article"):
        return True
    heading = article.select_one("h1, h2, h3, h4")
    return bool(heading and (heading.select_one("a:not([href^='#'])") or heading.closest("a")))
