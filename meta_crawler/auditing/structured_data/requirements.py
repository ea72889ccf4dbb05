"""The terms in which a rich result's requirements are written, and Google's rules for values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from meta_crawler.auditing.structured_data.literals import is_share, number_in, rating_in
from meta_crawler.auditing.structured_data.node import Node
from meta_crawler.auditing.structured_data.vocabulary import either
from meta_crawler.extract.sources.schema_org.terms import short_name
from meta_crawler.net.urls import without_fragment

# Gives each property that breaks the rule (or "" for the node), its value, and what is asked.
ValueRule = Callable[[Node], Iterator[tuple[str, Any, str]]]
Condition = Callable[[Node], Any]
# Any one of several paths of properties.
Choice = tuple[tuple[str, ...], ...]

_GUIDES = "https://developers.google.com/search/docs/appearance/structured-data/"
RATINGS = ("review", "reviews", "aggregateRating")
RATED_TYPES = (
    *("Book", "Course", "CreativeWorkSeason", "CreativeWorkSeries", "Episode", "Event", "Game"),
    *("HowTo", "MediaObject", "Movie", "MusicPlaylist", "MusicRecording", "Organization"),
    *("Product", "SoftwareApplication"),
)


class Needs:
    """What one node must and should have: `a b|c.d` asks for a, and for b or the d of its c.

    `parts` has the needs of the nodes within it. The first whose `kind` a node is of applies, and
    the last does for a node of no known type. `rules` are required and `advice` is recommended.
    """

    def __init__(
        self,
        required: str = "",
        recommended: str = "",
        *,
        kind: str = "Thing",
        parts: Mapping[str, Sequence["Needs"]] | None = None,
        rules: Sequence[ValueRule] = (),
        advice: Sequence[ValueRule] = (),
        text_will_do: bool = False,
    ) -> None:
        self.required, self.recommended = _choices(required), _choices(recommended)
        self.kind = kind
        self.parts = dict(parts or {})
        self.rules, self.advice = rules, advice
        self.text_will_do = text_will_do


def _choices(text: str) -> list[Choice]:
    return [tuple(tuple(path.split(".")) for path in word.split("|")) for word in text.split()]


@dataclass(frozen=True, eq=False)
class Feature:
    """A rich result. It is for `types` and their subtypes, save those under `but`."""

    name: str
    guide: str
    types: str
    needs: Needs
    but: str = ""
    # Whether a node is meant for this rich result at all.
    applies: Condition = field(default=bool)
    # Whether there is enough to show. Too little, as in a question with no answer, is no fault.
    is_enough: Condition = field(default=bool)
    # Sound markup for another purpose may lack what it needs, so that is only a notice.
    is_extra: bool = False

    @property
    def source(self) -> str:
        return _GUIDES + self.guide


def having(*names: str) -> Condition:
    return lambda node: any(map(node.values, (node.definitions or node.data).keys() & names))


def one_of(name: str, choices: str) -> ValueRule:
    allowed = choices.split()

    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        for value in node.values(name):
            if type(value) is str and short_name(value.strip()) not in allowed:
                yield name, value, f"to be {either(allowed)}"

    return rule


def shorter_than(name: str, limit: int) -> ValueRule:
    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        for value in node.values(name):
            if type(value) is str and len(value) >= limit:
                yield name, value, f"to be under {limit} characters"

    return rule


def above_zero(*names: str) -> ValueRule:
    """One of these, if any is a number."""

    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        given = {name: n for name in names if (n := number_in(node.first(name))) is not None}
        if given and max(given.values()) <= 0:
            name = next(iter(given))
            yield name, node.first(name), "to be above zero"

    return rule


def only_one(name: str) -> ValueRule:
    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        if len(set(node.values(name))) > 1:
            yield name, None, "to have one value"

    return rule


def of_type(name: str, *types: str) -> ValueRule:
    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        for value in node.values(name):
            if type(value) is Node and value.lineage and value.lineage.isdisjoint(types):
                yield name, value.types[0], f"to be {either(types)}"

    return rule


def needed_if(name: str, condition: Condition, when: str) -> ValueRule:
    def rule(node: Node) -> Iterator[tuple[str, Any, str]]:
        if not node.values(name) and condition(node):
            yield name, None, when

    return rule


def rating_is_numeric(node: Node) -> Iterator[tuple[str, Any, str]]:
    value = node.first("ratingValue")
    if type(value) is str and rating_in(value) is None and not is_share(value):
        yield "ratingValue", value, "to be a number, or a share such as 60% or 6/10"


def what_is_rated(rating: Node) -> list[Any]:
    """The node whose review or rating this is, or else its `itemReviewed`."""
    places = rating.places or [rating]
    holders = [place.parent.whole for place in places if place.parent and place.key in RATINGS]
    return holders or rating.values("itemReviewed")


def has_one_overall_rating(thing: Node) -> Iterator[tuple[str, Any, str]]:
    """Search Console refuses several aggregate ratings, and several reviews with none."""
    overall = _ratings_of(thing, "AggregateRating", "aggregateRating")
    reviews = _ratings_of(thing, "Review", "review", "reviews")
    is_variant = thing.key == "hasVariant" or thing.values("isVariantOf")
    if len(overall) > 1:
        yield "aggregateRating", None, f"to be given once, not {len(overall)} times"
    elif sum(bool(each.values("reviewRating")) for each in reviews) > 1 and not (
        overall or is_variant
    ):
        yield "aggregateRating", None, "when there are several reviews"


def _ratings_of(thing: Node, kind: str, *names: str) -> set[Node]:
    """Those within it, and those that name it as their `itemReviewed`."""
    places = thing.places or [thing]
    naming = {each.parent.whole for each in places if each.parent and each.key == "itemReviewed"}
    within = {each for name in names for each in thing.values(name) if type(each) is Node}
    return within | {each for each in naming if kind in each.lineage}


def _rates(types: Sequence[str], in_words: str) -> ValueRule:
    def rule(rating: Node) -> Iterator[tuple[str, Any, str]]:
        rated = next(iter(what_is_rated(rating)), None)
        if rated is None:
            yield "itemReviewed", None, "unless it is within the thing that it rates"
        elif type(rated) is not Node or not (rated.types or "@id" in rated.data):
            yield "itemReviewed", rated, "to be a thing with a type and a name"
        elif rated.lineage and rated.lineage.isdisjoint(types):
            yield "", rated.types[0], f"to rate {in_words}"

    return rule


rates_what_gets_stars = _rates(
    RATED_TYPES, "a type that gets stars, such as Product, Book or Recipe"
)
rates_an_employer = _rates(["Organization"], "an Organization")


def crumb_leads_somewhere(crumb: Node) -> Iterator[tuple[str, Any, str]]:
    """Every crumb but the last, which is the page itself."""
    item = crumb.first("item")
    if type(item) is Node:
        item = item.first("@id") or item.first("url")
    if item is not None:
        return
    for place in crumb.places or [crumb]:
        trail = place.parent.nested[place.key] if place.parent else [place]
        if place is not trail[-1] and (number_in(crumb.first("position")) or 0) < len(trail):
            yield "item", None, "with a URL, on every crumb but the last"


def post_has_content(post: Node) -> Iterator[tuple[str, Any, str]]:
    """Unless it stands for a post on another page, as in a forum's index."""
    url = post.first("url")
    is_elsewhere = type(url) is str and without_fragment(url) != post.root.page_url
    if not (is_elsewhere or having("text", "articleBody", "image", "video", "sharedContent")(post)):
        yield "text", None, "or an image or video"
