"""Which of a page's links may log out or change something."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.links import link_text
from meta_crawler.net.actions.signs import action_in, is_logout
from meta_crawler.net.actions.words import Verb, command_in
from meta_crawler.net.urls import resolve
from meta_crawler.records.text import tidy

_ANY_PAGE = "https://site.invalid/page"


def action_of_link(
    url: str, elements: Sequence[Element], earlier: str | None = None, *, logged_in: bool
) -> str | None:
    """Why the elements of one page that lead to `url` are not to be followed, or None.

    One harmless link with a text is enough, as a post's title is beside the button that deletes it
    by the same URL. An icon without a text shares the verdict of the others, and an `earlier` one.
    """
    if not elements:
        return earlier or action_in(url, logged_in=logged_in)
    reason = earlier
    for element in elements:
        text = tidy(link_text(element))
        # A link to a section is named for that section, as in a manual's index.
        names_a_section = bool((element.attr("href") or "").partition("#")[2])
        label = None if names_a_section else _label(element, text)
        attributes = {name: element.attr(name) or "" for name in element.attrs}
        action = action_in(url, label, attributes, logged_in=logged_in)
        if not action and _has_letters(text):
            return None
        reason = reason or action
    return reason


def offers_logout(document: Document) -> bool:
    """Whether the page has a link, form or button to log out by."""
    select = document.tree.select
    ways = [(each.attr("href"), each.text) for each in select("a[href]")]
    ways += [(each.attr("action"), "") for each in select("form[action]")]
    ways += [("", each.text) for each in select("button")]
    return any(_is_logout(href or "", text.strip()[:60]) for href, text in ways)


@lru_cache(maxsize=8192)
def _is_logout(href: str, text: str) -> bool:
    """Most links repeat from page to page, so the page's own URL is left out."""
    return is_logout(resolve(href, _ANY_PAGE) or _ANY_PAGE, tidy(text))


def _has_letters(text: str) -> bool:
    return sum(map(str.isalnum, text[:20])) > text.isascii()


def _label(element: Element, text: str) -> str:
    """The text; for an icon, its tooltip or the verb in its class."""
    if _has_letters(text):
        return text
    return element.attr("title") or element.attr("aria-label") or next(_class_verbs(element), "")


def _class_verbs(element: Element) -> Iterator[str]:
    for each in (element, *element.select("[class]")[:3]):
        for name in (each.attr("class") or "").split()[:10]:
            # As in `icon-trash` and `fa-sign-out`.
            for words in (name, name.partition("-")[2]):
                command = command_in(words)
                if command and command.is_exact and command.verb in (Verb.LOGOUT, Verb.CHANGE):
                    yield words
