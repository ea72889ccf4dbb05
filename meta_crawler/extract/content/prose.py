"""Where a page's running text is: how much each element holds, and the one that holds most."""

from collections.abc import Iterable, Iterator
from typing import Any

from turbohtml import Axis, Element, Node, NodeFilter, NodeIterator

from meta_crawler.extract.content.furniture import (
    is_beside_text,
    is_furniture,
    is_passage,
    is_unmarked,
)
from meta_crawler.extract.content.regions import HIDDEN

# In bytes, since scripts that say more with a character also spend more on one.
SHORTEST_PROSE = 40
_FEWEST_CHARACTERS = SHORTEST_PROSE // 3
# Less text than this, such as a line in a footer, is no evidence against a name.
SLIGHT = 200
# A name can mislead, so text under it still counts for something.
_WEIGHT_ASIDE = 0.03
_WEIGHT_FURNITURE = 0.4
_WEIGHT_OTHER_ARTICLE = 0.3
_MAIN_SHARE = 0.7
_LANDMARK_SHARE = 0.4
MAIN = "main, [role=main]"
_PLENTY = 1200
_OPENING = 5
_LEAST_SECTION = 80
_WITHIN_TEXT = frozenset(
    {"p", "pre", "ul", "ol", "dl", "blockquote", "span", "b", "i", "em", "strong", "code"}
)
_ROWS = frozenset({"thead", "tbody", "tfoot", "tr"})
_NEVER_CONTENT = (
    f"{HIDDEN}, nav, aside, figure, footer, dialog, [role=dialog], #comments, .comments, "
    ".comment, [class*=cookie i], [id*=cookie i], [class*=consent i], [id*=consent i], "
    "[class*=gdpr i], [id*=gdpr i], [class*=privacy-]"
)
_WHOLE_TEXTS = f"article, section, {MAIN}"


class Prose:
    """`core` is the smallest element that holds the page's running text."""

    def __init__(
        self, body: Element, heading: Element | None, beside: Iterable[Element] = ()
    ) -> None:
        self.body = body
        self.heading = heading
        self._beside = set(beside)
        # What holds the heading is the page's own, whatever it is called.
        self.holders: set[Node] = {heading, *heading.ancestors} if heading else set()
        self._article = heading and heading.closest("article")
        self._factors: dict[Node | None, float] = {}
        # These hold the text that the heading opens, so their names mislead.
        self.trusted = self._around_opening()
        # Where the heading's own landmark says plenty, the rest of the page cannot outweigh it.
        landmark = self._article or (heading and heading.closest(MAIN))
        self.weights = self._weigh(landmark) if landmark else {}
        if landmark and self.weights[landmark] >= _PLENTY:
            self.core = self._core(landmark)
        else:
            self.weights = self._weigh(body)
            self.core = self._core(self._landmark(body))
        self.weight = self.weights.get(self.core, 0)

    def __bool__(self) -> bool:
        return self.weight > 0

    def _around_opening(self) -> set[Node]:
        if self.heading is None:
            return set()
        for paragraph in self.heading.find_all("p", axis=Axis.FOLLOWING, limit=_OPENING):
            if type(box := paragraph.parent) is not Element:
                continue
            if (aside := box.closest(_NEVER_CONTENT)) and aside not in self.holders:
                continue
            lengths = [len(each.text) for each in box.find_all("p", axis=Axis.CHILDREN)]
            if sum(length > SLIGHT / 2 for length in lengths) > 1:
                return {node for node in (box, *box.ancestors) if node not in self._beside}
            if sum(lengths) > SLIGHT:
                break
        return set()

    def _weigh(self, root: Element) -> dict[Node | None, float]:
        """Parents come before their children."""
        factors = self._factors = {root: 1}
        weights: dict[Node | None, float] = {root: 0}
        for parent, size in long_texts(root):
            step: Node | None = parent
            path = []
            while step not in factors and type(step) is Element:
                path.append(step)
                step = step.parent
            factor = factors[step]
            for step in reversed(path):
                if factor and step not in self.holders and step not in self.trusted:
                    factor *= self._factor(step, factor)
                factors[step], weights[step] = factor, 0
            weights[parent] += size * factor
        for element in reversed(weights):
            if element is not None and element is not root:
                weights[element.parent] += weights[element]
        return weights

    def _factor(self, element: Element, so_far: float) -> float:
        tag = element.tag
        if (tag == "a" and element.attr("href")) or element in self._beside:
            return 0
        if so_far <= _WEIGHT_ASIDE or tag == "main":
            return 1
        if tag == "noscript":
            # Some applications put their whole text there, for those who run no scripts.
            return _WEIGHT_FURNITURE
        if tag != "article" and is_unmarked(element):
            return 1
        if is_beside_text(element):
            if is_passage(element):
                return 1
            is_sure = element.matches(_NEVER_CONTENT) and not element.select_one("h1, main")
            return 0 if is_sure else _WEIGHT_ASIDE
        if tag == "article" and self._article and self._article not in element.ancestors:
            return _WEIGHT_OTHER_ARTICLE
        is_doubtful = so_far == 1 and is_furniture(element) and not is_passage(element)
        return _WEIGHT_FURNITURE if is_doubtful else 1

    def _core(self, landmark: Element) -> Element:
        core = step = landmark
        while part := self._main_part(step):
            step = part
            # Rows make no sense without their table.
            if part.tag not in _ROWS:
                core = part
        return core

    def _landmark(self, body: Element) -> Element:
        """The heading's article or main element, unless the text is plainly outside it."""
        weights = self.weights
        main = self.heading.closest(MAIN) if self.heading else body.select_one(MAIN)
        for landmark in filter(None, (self._article, main)):
            inside = weights.get(landmark, 0)
            if inside > _LANDMARK_SHARE * weights[body] or weights[body] - inside < SLIGHT:
                return landmark
        return body

    def _main_part(self, holder: Element) -> Element | None:
        weights = self.weights
        parts = [part for part in holder.children if type(part) is Element and weights.get(part)]
        part = max(parts, key=weights.__getitem__, default=None)
        if part is None or weights[part] < _MAIN_SHARE * weights.get(holder, 0):
            return None
        if weights[holder] < SLIGHT and holder.matches(MAIN):
            # A line or two says nothing of where the rest is, as on a page of short cards.
            return None
        if part not in self.holders:
            is_whole = holder in self.holders and holder.matches(_WHOLE_TEXTS)
            if is_whole or weights[part] < SLIGHT * min(2 * self._factors[part], 1):
                return None
        if part.tag in _WITHIN_TEXT or (part.tag == "table" and part.select_one("th")):
            return None
        return None if self._is_one_of_a_row(part, parts) else part

    def _is_one_of_a_row(self, part: Element, parts: list[Element]) -> bool:
        """Sections that are marked alike are one text, however unequal they are."""
        tag, classes = part.tag, part.attr("class")
        return bool(classes or tag in ("section", "tr")) and any(
            other != part
            and other.tag == tag
            and other.attr("class") == classes
            and self.weights[other] > _LEAST_SECTION
            for other in parts
        )


def long_texts(body: Element) -> Iterator[tuple[Element, int]]:
    """The parent and the size of each run of text that is long enough for prose, and is no link."""
    texts: Any = NodeIterator(body, NodeFilter.SHOW_TEXT)
    for node in texts:
        text = node.data.strip()
        if len(text) >= _FEWEST_CHARACTERS and (size := len(text.encode())) >= SHORTEST_PROSE:
            parent = node.parent
            if parent.tag != "a" or not parent.attr("href"):
                yield parent, size
