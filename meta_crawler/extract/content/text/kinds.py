"""Tell what kind of page it is, and so where its text is: in posts, in cards or in one piece."""

from turbohtml import Element

from meta_crawler.extract.content.prose import MAIN, Prose
from meta_crawler.extract.content.text.cards import find_cards
from meta_crawler.extract.content.text.extent import (
    Declared,
    Extent,
    article_extent,
    nodes_before,
    with_ancestors,
)
from meta_crawler.extract.content.text.threads import thread_extent
from meta_crawler.extract.document import Document
from meta_crawler.patterns import pattern

_THREAD_TYPES = ("DiscussionForumPosting", "QAPage")
_THREAD_URL = pattern(
    r"//(?:[\w-]*forums?|community|discuss\w*|boards?|answers)\.|forums?\.\w+/|viewtopic|showthread"
    r"|/(?:forums?|threads?|discussions?|comments)/|/(?:topic|questions|t/[^/]+|issues)/\d"
)
_PRODUCT_URL = pattern(r"/(?:products?|p|itm|item|dp|pdp)/.")
_PRICE = pattern(r"[$€£¥₹]\s?\d|\d\s?(?:[€$£]|kr|zł)|(?:EUR|USD|GBP|CHF)\s?\d")
_CART = "[action*=cart], [id*=add-to-cart]"
_REVIEWS = (
    "[itemprop=review], :is(div, section, ul):is([id*=review i], [class*=review i])"
    ":not([id*=preview i], [class*=preview i])"
)
# In bytes of running text.
_NEXT_TO_NOTHING = 300
_LONGEST_INTRODUCTION = 2000
_LONGEST_COLLECTION_LEAD = 500
_SHORTEST_STORY = 100
_CARDS_TO_PROSE = 2
_FEWEST_IN_COLLECTION = 12
_FEWEST_WORDS_OF_HEADLINE = 5
_LEAST_SHARE_OF_MAIN = 0.3


def find_extent(document: Document, prose: Prose, declared: Declared) -> Extent | None:
    """None for an article, or any other page whose text is in one piece."""
    is_thread = _calls_itself_thread(document)
    may_be_thread = is_thread or prose.weight < _NEXT_TO_NOTHING
    if may_be_thread and (thread := thread_extent(prose, is_declared=is_thread)):
        return thread
    is_product = _calls_itself_product(document, declared)
    if not is_product and _is_story(prose, declared):
        return None
    region = _region(prose)
    cards = find_cards(region, prose.holders)
    if is_product:
        return _product_extent(prose, cards)
    if _is_listing(prose, region, cards):
        return _listing_extent(prose, region, list(cards))
    return None


def _calls_itself_thread(document: Document) -> bool:
    types = (item.attr("itemtype") or "" for item in document.items)
    declared = " ".join([*document.json_ld_blocks, *types])
    return any(map(declared.__contains__, _THREAD_TYPES)) or bool(
        _THREAD_URL.search(document.url or "")
    )


def _calls_itself_product(document: Document, declared: Declared) -> bool:
    """Shops give their collections the Open Graph type of a product too."""
    if declared.schema_type in ("product", "productgroup"):
        return True
    if not _PRODUCT_URL.search(document.url or ""):
        return False
    return declared.og_type.startswith("product") or bool(document.tree.select_one(_CART))


def _is_story(prose: Prose, declared: Declared) -> bool:
    """A dated text that is long, or has a headline, is an article, whatever surrounds it."""
    words = len(prose.heading.text.split()) if prose.heading else 0
    is_article = declared.schema_type.endswith(("article", "posting"))
    is_headline = is_article or words >= _FEWEST_WORDS_OF_HEADLINE
    shortest = _SHORTEST_STORY if is_headline else _LONGEST_INTRODUCTION
    return declared.is_dated and prose.weight >= shortest


def _region(prose: Prose) -> Element:
    if prose.heading and (own := prose.heading.closest(MAIN)):
        return own
    main = max(prose.body.select(MAIN), key=lambda each: len(each.text), default=prose.body)
    return main if prose.weights.get(main, 0) >= _LEAST_SHARE_OF_MAIN * prose.weight else prose.body


def _is_listing(prose: Prose, region: Element, cards: dict[Element, int]) -> bool:
    """Its cards come early, and say much more than its running text does."""
    if not cards:
        return False
    weights = prose.weights
    in_core = [card for card in cards if prose.core in card.ancestors]
    own = prose.weight - sum(weights.get(card, 0) for card in in_core)
    lead = sum(weights.get(node, 0) for node in nodes_before(next(iter(cards)), region))
    size = sum(cards.values())
    if (
        sum(bool(_PRICE.search(card.text)) for card in cards) >= _FEWEST_IN_COLLECTION
        and lead < _LONGEST_COLLECTION_LEAD
    ):
        return True
    return lead < _LONGEST_INTRODUCTION and size > _CARDS_TO_PROSE * own


def _listing_extent(prose: Prose, region: Element, cards: list[Element]) -> Extent:
    holders = with_ancestors([*cards, prose.core])
    heading = prose.heading if prose.heading and region in prose.heading.ancestors else None
    outside = nodes_before(heading, region) if heading else []
    outside = [node for node in outside if node not in holders]
    return Extent(region, outside, {*cards, prose.core}, set(cards), is_running_text=False)


def _product_extent(prose: Prose, cards: dict[Element, int]) -> Extent:
    """Other products and customers' reviews are beside the text."""
    others = [card for card in cards if _PRICE.search(card.text)]
    reviews = prose.body.select(_REVIEWS)
    beside = [part for part in (*others, *reviews) if part not in prose.holders]
    article = article_extent(Prose(prose.body, prose.heading, beside))
    return article._replace(outside=[*article.outside, *beside], is_running_text=False)
