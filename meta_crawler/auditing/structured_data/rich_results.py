"""Hold each thing that a page presents to the requirements of its rich results."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from meta_crawler.auditing.structured_data.features import FEATURES
from meta_crawler.auditing.structured_data.node import Node
from meta_crawler.auditing.structured_data.nodes import Nodes
from meta_crawler.auditing.structured_data.requirements import (
    RATINGS,
    Choice,
    Feature,
    Needs,
    what_is_rated,
)
from meta_crawler.auditing.structured_data.vocabulary import either, parents_of
from meta_crawler.auditing.structured_data.vocabulary_checks import lacks_context
from meta_crawler.extract.limits import MAX_DEPTH

REQUIRED, RECOMMENDED = "rich-result-required", "rich-result-recommended"

# Properties whose value is on the page. Any other, such as `publisher`, only refers to a thing.
_PRESENTING = frozenset(["mainEntity", "breadcrumb", "video", "associatedMedia", "image", *RATINGS])
# These hold either whole things, or teasers that give the URL of their own page.
_LISTING = frozenset(["item", "itemListElement", "hasPart", "blogPost", "event", "hasVariant"])
_IDENTIFYING = frozenset(["@context", "@type", "@id", "url", "sameAs", "isVariantOf"])
# A product has these too if the other node names it, in this property and as this type.
_INVERSES = {
    "review": ("itemReviewed", "Review"),
    "aggregateRating": ("itemReviewed", "AggregateRating"),
    "offers": ("itemOffered", "Offer"),
}


def check_rich_results(nodes: Nodes) -> dict[str, bool]:
    eligible: dict[str, bool] = {}
    judge = _Judge(nodes)
    for node in nodes.all:
        for feature in _features_of(node.types) if node.whole is node else ():
            if not (feature.applies(node) and _is_whole_thing(node)):
                continue
            if not judge.meets(node, feature.needs, feature, 0) or lacks_context(nodes, node.root):
                eligible.setdefault(feature.name, False)
            elif feature.is_enough(node):
                eligible[feature.name] = True
    judge.report_notices()
    return eligible


@lru_cache(maxsize=4096)
def _features_of(types: tuple[str, ...]) -> list[Feature]:
    return [each for each in FEATURES if any(each in _features_of_type(name) for name in types)]


@lru_cache(maxsize=4096)
def _features_of_type(name: str) -> frozenset[Feature]:
    inherited = (each for parent in parents_of(name) for each in _features_of_type(parent))
    own = (each for each in FEATURES if name in each.types.split())
    return frozenset([*own, *(each for each in inherited if name not in each.but.split())])


def _is_whole_thing(node: Node) -> bool:
    return any(map(_is_presented, node.places or [node])) and not _only_refers(node)


def _is_presented(node: Node) -> bool:
    parent = node.parent
    if parent is None:
        return True
    if node.key in _LISTING:
        url = node.first("url") or (node.key == "item" and parent.first("url"))
        # A carousel's tile may show a price. For a product, that is all that it needs to be whole.
        is_tile = node.key in ("item", "itemListElement") and "Product" not in node.lineage
        is_teaser = type(url) is str and "#" not in url and (is_tile or not node.values("offers"))
        if is_teaser or "BreadcrumbList" in parent.lineage:
            return False
    elif node.key not in _PRESENTING:
        return False
    return _is_presented(parent)


def _only_refers(node: Node) -> bool:
    """Whether it says no more than which thing is meant."""
    keys = (node.definitions or node.data).keys()
    rest = keys - _IDENTIFYING
    if not rest:
        return not keys.isdisjoint(("@id", "url", "sameAs"))
    if rest != {"name"}:
        return False
    places = [place for place in node.places or [node] if place.parent]
    return bool(places) and all(place.key not in _PRESENTING for place in places)


def _values(node: Node, name: str) -> list[Any]:
    """With what a product has from those that name it, and a variant from its group."""
    values = what_is_rated(node) if name == "itemReviewed" else node.values(name)
    if values or "Product" not in node.lineage:
        return values
    places = node.places or [node]
    if name in _INVERSES:
        key, kind = _INVERSES[name]
        namers = (place.parent.whole for place in places if place.parent and place.key == key)
        values = [namer for namer in namers if kind in namer.lineage]
    groups = [place.parent for place in places if place.parent and place.key == "hasVariant"]
    group = next(iter(groups or node.values("isVariantOf")), None)
    return values or (group.values(name)[:1] if type(group) is Node else [])


def _has(value: Any, choice: Choice, sound: bool = False) -> bool:
    """Text stands for a thing of which only the name, or only the URL, is known."""
    if type(value) is not Node:
        is_url = str(value).startswith(("http://", "https://", "/"))
        return ("url" if is_url else "name",) in choice
    for path in choice:
        name = path[0]
        if len(path) > 1:
            if any(_has(each, (path[1:],), sound) for each in _values(value, name)):
                return True
        elif sound and value.faulty:
            if len(_values(value, name)) > value.faulty[name]:
                return True
        elif (type(text := value.data.get(name)) is str and text.strip()) or _values(value, name):
            return True
    return False


def _has_miscased(node: Node, choice: Choice) -> bool:
    """`thumbnailURL` gets a warning, but Google tends to read it."""
    names = {path[0].lower(): path[0] for path in choice if len(path) == 1}
    keys = node.definitions or node.data
    return any(names.get(key.lower(), key) != key and node.values(key) for key in keys)


@cache
def _spelt(choice: Choice) -> str:
    return either(".".join(path) for path in choice)


class _Judge:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._verdicts: dict[tuple[Node, Needs], bool] = {}
        # Several rich results may ask the same of a node, and it is said once.
        self._said: set[tuple[Node, str]] = set()
        self._notices: dict[Node, dict[str, str]] = {}

    def meets(self, node: Node, needs: Needs, feature: Feature, depth: int) -> bool:
        if (node, needs) in self._verdicts or depth > MAX_DEPTH:
            return self._verdicts.get((node, needs), True)
        # References may run in a circle.
        self._verdicts[node, needs] = is_met = True
        for choice in needs.required:
            if not (_has(node, choice, sound=True) or _has_miscased(node, choice)):
                is_met = False
                given = next((path for path in choice if _has(node, (path,))), None)
                value = node.first(given[0]) if given else None
                wanted = f"a valid {'.'.join(given)}" if given else _spelt(choice)
                self._require(node, (given or choice[0])[0], value, wanted, feature)
        for rule in needs.rules:
            for name, value, how in rule(node):
                is_met = False
                self._require(node, name, value, f"{name} {how}".lstrip(), feature)
        for name, kinds in needs.parts.items():
            for value in _values(node, name):
                is_met &= self._part_meets(node, name, value, kinds, feature, depth)
        for choice in needs.recommended:
            if not _has(node, choice):
                self._notice(node, choice[0][0], _spelt(choice), f"{feature.name} should have")
        for rule in needs.advice:
            for name, _, how in rule(node):
                self._notice(node, name, f"{name} {how}", f"{feature.name} expects")
        self._verdicts[node, needs] = is_met
        return is_met

    def _part_meets(
        self,
        node: Node,
        name: str,
        value: Any,
        kinds: Sequence[Needs],
        feature: Feature,
        depth: int,
    ) -> bool:
        needs: Needs | None = kinds[-1]
        if type(value) is str:
            value = self._nodes.named(value) or value
        if type(value) is not Node:
            return self._text_meets(node, name, value, kinds[-1], feature)
        if value.lineage:
            needs = next((each for each in kinds if each.kind in value.lineage), None)
        if needs is None:
            return True
        identity = value.data.get("@id")
        if type(identity) is not str or (value.definitions or value.data).keys() - {"@id", "@type"}:
            return self.meets(value, needs, feature, depth + 1)
        if needs.required and self._nodes.is_local(identity):
            self._require(node, name, identity, f"{name} to name a node of this page", feature)
            return False
        return True

    def _text_meets(self, node: Node, name: str, text: Any, needs: Needs, feature: Feature) -> bool:
        if needs.text_will_do:
            return True
        if lacking := [c for c in needs.required if not _has(text, c)]:
            wanted = f"{name} to be a thing with {' and '.join(map(_spelt, lacking))}"
            self._require(node, name, text, wanted, feature)
            return False
        stand_in = Node({"name": text}, None, name, (), None)
        faults = [(value, how) for rule in needs.rules for _, value, how in rule(stand_in)]
        for value, how in faults:
            self._require(node, name, value, f"{name} {how}", feature)
        return not faults

    def _require(self, node: Node, name: str, value: Any, wanted: str, feature: Feature) -> None:
        if feature.is_extra:
            self._notice(node, name, wanted, f"{feature.name} needs")
        elif (node, name) not in self._said:
            self._said.add((node, name))
            holder = (node.definitions or {}).get(name, [node])[0]
            shown = None if type(value) is Node else value
            message = f"{feature.name} needs {wanted}"
            self._nodes.report(REQUIRED, holder, message, (name,) if name else (), shown)

    def _notice(self, node: Node, name: str, wanted: str, heading: str) -> None:
        if (node, name) not in self._said:
            headings = self._notices.setdefault(node, {})
            if wanted not in headings or heading.endswith("needs"):
                headings[wanted] = heading

    def report_notices(self) -> None:
        for node, headings in self._notices.items():
            lists: dict[str, list[str]] = {}
            for wanted, heading in headings.items():
                lists.setdefault(heading, []).append(wanted)
            message = ". ".join(f"{start} {'; '.join(rest)}" for start, rest in lists.items())
            self._nodes.report(RECOMMENDED, node, message)
