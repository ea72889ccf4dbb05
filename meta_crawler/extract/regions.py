"""Tell a page's own content from what surrounds it: comments, menus, teasers and banners."""

import re
from functools import lru_cache

from turbohtml import Element

_ASIDE_TAGS = frozenset({"aside", "nav", "dialog", "figcaption", "select", "button", "noscript"})
_ASIDE_ROLES = frozenset(
    {"navigation", "complementary", "contentinfo", "dialog", "alertdialog", "menu", "search"}
)
_ASIDE_NAME = re.compile(
    r"comment(?!ary)|kommentar|disqus|replies|sidebar|related|recommend|teaser|popular|trending"
    r"|most-?read|read-?more|more-(?:stories|articles|from)|newsletter|cookie|consent|gdpr|advert"
    r"|sponsor|promo|breadcrumb|modal|popup|caption|credit|copyright|testimonial|recent|latest"
    r"|(?:site|page|global|main)[-_]*footer"
    r"|(?<![a-z])(?:ads?|nav|navi|navbar|navigation|menu|reviews)(?![a-z])"
)
# Classes that give a state or a topic, such as has-sidebar or tag-cookies, not a region.
_STATE_CLASS = re.compile(r"(?<!\S)(?:has|with|no|is|tag|category)[-_]\S+|\S+-(?:open|enabled)\b")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FRAME_TAGS = frozenset({"html", "body", "main"})


def is_aside(element: Element) -> bool:
    """Whether an element is, or lies within, something beside the page's own content."""
    for node in (element, *element.ancestors):
        if not isinstance(node, Element) or node.tag in _FRAME_TAGS:
            break
        if _marks_aside(node):
            # A wrapper of the whole page may be named after its sidebar.
            return not node.select_one("h1, main")
    return False


def is_hidden(element: Element) -> bool:
    style = element.attr("style")
    return element.attr("hidden") is not None or bool(style and _HIDDEN_STYLE.search(style))


def names_of(element: Element) -> str:
    """What the page's author calls an element."""
    return f"{element.attr('class', '')} {element.attr('id', '')}"[:500].lower()


def _marks_aside(element: Element) -> bool:
    return (
        element.tag in _ASIDE_TAGS
        or element.attr("role") in _ASIDE_ROLES
        or _names_aside(names_of(element))
        or (element.attr("itemtype") or "").endswith(("Comment", "UserComments", "WPAdBlock"))
    )


@lru_cache(maxsize=4096)
def _names_aside(names: str) -> bool:
    return bool(_ASIDE_NAME.search(_STATE_CLASS.sub("", names)))


class Surroundings:
    """Measures how far elements are from an anchor, which is usually the page's heading."""

    def __init__(self, anchor: Element) -> None:
        self.anchor = anchor
        chain = [anchor, *(node for node in anchor.ancestors if isinstance(node, Element))]
        self._distances: dict[Element, int | None] = {node: i for i, node in enumerate(chain)}
        self._chain = frozenset(chain)
        self._article = next((i for i, node in enumerate(chain) if node.tag == "article"), None)

    def distance(self, element: Element) -> int | None:
        """How many levels above the anchor the two meet; None if the element is in an aside.

        What holds the anchor too is never an aside, whatever it is called.
        """
        path = []
        node: object = element
        while isinstance(node, Element) and node not in self._distances:
            path.append(node)
            node = node.parent
        distance = self._distances[node] if isinstance(node, Element) else None
        for step in reversed(path):
            if distance is not None and (_marks_aside(step) or self._is_foreign(step, distance)):
                distance = None
            self._distances[step] = distance
        return distance

    def _is_foreign(self, element: Element, distance: int) -> bool:
        """Another article, or the footer of the whole page."""
        tag = element.tag
        if tag == "article":
            if self._article is not None:
                return distance > self._article
            parent = element.parent
            return bool(parent and len(parent.select(":scope > article")) > 1)
        if tag == "footer" or element.attr("id") == "footer":
            return not element.closest("article, main")
        return False
