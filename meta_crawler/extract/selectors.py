"""The user's own fields: CSS or XPath in parsel's dialect, which is loaded only for them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from meta_crawler.errors import OptionError
from meta_crawler.extract.document import Document
from meta_crawler.patterns import pattern

if TYPE_CHECKING:
    from parsel import Selector

# A path, a bracket or a function call: no CSS selector begins with one.
_XPATH = pattern(r"\s*(?:\.{0,2}/|\(|[\w-]+\()")
_FUNCTION = pattern(r"\s*[\w-]+\(")
_OF_A_CHECK = "check:"
_LONGEST_SAMPLE = 200


def check_field(expression: str) -> str:
    """The name in `selected` for a project file's check. It holds the start of the first match."""
    return _OF_A_CHECK + expression


@lru_cache(maxsize=256)
def check_selector(expression: str) -> None:
    """Raise OptionError unless the expression is valid CSS or XPath."""
    from cssselect import SelectorError
    from parsel import Selector

    try:
        _matches(Selector(text="<p>"), expression)
    except (SelectorError, ValueError) as error:
        dialect = "XPath" if _XPATH.match(expression) else "CSS"
        raise OptionError(f"select: {expression!r} is not valid {dialect} ({error})") from None


def select_fields(document: Document, select: Mapping[str, str]) -> dict[str, list[str]]:
    """What each expression matches in the page as it was sent, scripts included."""
    if not select:
        return {}
    page = _parsed_again(document)
    return {name: _field(page, name, expression) for name, expression in select.items()}


def _field(page: "Selector", name: str, expression: str) -> list[str]:
    found = list(filter(None, map(str.strip, _matches(page, expression))))
    if name != check_field(expression):
        return found
    # This is how parsel gives false, and a count of none.
    is_false = _FUNCTION.match(expression) and found in (["0"], ["0.0"])
    return [] if is_false else [" ".join(text.split())[:_LONGEST_SAMPLE] for text in found[:1]]


def _parsed_again(document: Document) -> "Selector":
    import turbohtml.detect  # noqa: F401  (It registers the parser's own decoders as codecs.)
    from parsel import Selector

    return Selector(text=document.markup.decode(f"whatwg-{document.tree.encoding}"), type="html")


def _matches(page: "Selector", expression: str) -> list[str]:
    found = page.xpath(expression) if _XPATH.match(expression) else page.css(expression)
    return found.getall()
