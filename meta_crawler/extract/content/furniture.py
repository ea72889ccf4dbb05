"""What stands within an article without being its text: bylines, buttons, credits and plugs."""

import re

from turbohtml import Axis, Element

from meta_crawler.extract.content.regions import (
    ASIDE_NAME,
    ASIDE_TAGS,
    HEADINGS,
    is_hidden,
    marks_aside,
    names_of,
    word_finder,
    word_naming,
)
from meta_crawler.extract.values.text import squash
from meta_crawler.patterns import pattern

_TAGS = frozenset({"form", "footer", "address", "label"})
_NAME = pattern(
    r"shar(?:e|ing)|social|sidebar|footer|byline|author(?!i[tsz])|autor(?!i)|subscri[bp](?!t$)"
    r"|sign-?up|login|pagina|pager|respond|toolbar|banner|paywall|credit|rating(?<![a-z].{6})"
    r"|disclaimer|affiliate|no-?print|overlay|tooltip|dropdown|donat|similar|outbrain|taboola"
    r"|werbung|anzeige|feedback|crumb|lineno"
    r"|(?:post|entry|article)[-_]*(?:meta|info|categor)|^widget"
    r"|(?<![a-z])(?:tags|meta|bio|cta|date|toc|btn|button|next|prev|previous|follow|likes?)"
    r"(?![a-z])"
)
_furniture_word = word_finder(_NAME)
_any_word = word_finder(pattern(f"{ASIDE_NAME.pattern}|{_NAME.pattern}"))
_TELLING_TAGS = _TAGS | ASIDE_TAGS | {"aside"}
_TELLING_ATTRIBUTES = frozenset({"role", "style", "hidden", "itemtype"})
_WITHIN_TEXT_ROLES = frozenset({"note", "doc-footnote", "tabpanel"})
_NOTE_NAME = pattern(
    r"footnote|admonition|callout|(?<![a-z])(?:note|tip|warning|caution|danger|important)\b"
)
_ANY_HEADING = ", ".join(sorted(HEADINGS))
_SECTION_TAGS = ("section", "div", "article")
# What a box of comments, teasers or offers has, and a passage about such things has not.
_OF_A_WIDGET = (
    "form, input, textarea, time, img, iframe, article, button:not(pre *, [class*=copy i]), "
    "a:is([class*=btn], [class*=button]), :is(h2, h3, h4, h5) a[href]:not([href^='#'])"
)
_NEIGHBOURS = 6
_SHORTEST_SENTENCE = 30
# A banner that no class gives away: it speaks of the site's cookies or the reader's browser.
_BANNER = pattern(
    r"\b(?:we|wir|nous|site|website|webseite|seite|sitio|sito|utilizamos|usamos)\b.{0,30}"
    r"\b(?:us[ae]s?|utili[sz]\w+|verwende[nt]|nutz(?:en|t)|setz(?:en|t))\b.{0,30}\bcookies?\b"
    r"|(?:accept|utilizamos|usamos|use of)(?: all)? cookies|cookie (?:policy|settings)"
    r"|(?:enable|turn on|activ\w+|aktivier\w+(?: sie)?|requires?) javascript"
    r"|javascript.{0,30}(?:abled|aktiv)|all rights reserved|alle rechte vorbehalten|^©"
)
_BANNER_WORDS = ("ookie", "cript", "eserved", "orbehalten", "©")
# How a line begins that sends the reader elsewhere, or credits a picture.
_PLUG = pattern(
    r"\W{0,4}(?:(?:read (?:more|also|next)|also read|related(?: \w+)?|lesen sie (?:auch|mehr)"
    r"|(?:mehr|auch) (?:zum thema|dazu|lesen|interessant)|weiterlesen|(?:à )?lire aussi"
    r"|lea también|leer más|leia (?:também|mais)|leggi anche|lees ook|czytaj (?:też|także|więcej)"
    r"|advertisement|anzeige|werbung|publicidad|publicité|share(?: this\b.{0,10})?|teilen|tags"
    r"|(?:ph|f)otos?(?: credits?)?|image (?:credit|source)|bild(?:quelle)?)\s*(?::|\W*$)"
    r"|subscribe (?:now|today|to our)|sign up (?:now|for our|to our)|follow us\b|folgen sie uns"
    r"|síguenos|suivez-nous|(?:you (?:may|might) also|das könnte (?:sie|dich|ihnen|dir) auch)\b)",
    re.IGNORECASE,
)


def is_unmarked(element: Element) -> bool:
    """Whether an element is plainly neither beside the text nor furniture, as most are."""
    if element.tag in _TELLING_TAGS:
        return False
    attributes = element.attrs
    return not attributes or (
        _TELLING_ATTRIBUTES.isdisjoint(attributes) and not word_naming(element, _any_word)
    )


def is_beside_text(element: Element) -> bool:
    """Whether an element is hidden or an aside. Notes and closed tabs belong to the text."""
    if element.tag == "aside":
        is_beside = not _NOTE_NAME.search(names_of(element))
    else:
        is_beside = marks_aside(element) or is_hidden(element)
    return is_beside and element.attr("role") not in _WITHIN_TEXT_ROLES


def is_furniture(element: Element) -> bool:
    return element.tag in _TAGS or bool(word_naming(element, _furniture_word))


def is_passage(element: Element) -> bool:
    """Whether an element is a heading with running text under it, which no name outweighs."""
    if element.tag in HEADINGS:
        below = element.find(axis=Axis.NEXT_SIBLINGS)
        is_own = below is not None and is_unmarked(below) and not below.select_one(_OF_A_WIDGET)
        return bool(below and is_own and _is_running_text(below)) and not is_hidden(element)
    heading = _opening_heading(element)
    if not heading or element.attr("role") not in (None, "region") or is_hidden(element):
        return False
    title = heading.text.strip()
    # Generators make a section's id of its heading's words.
    is_slug = (squash(title) or title) in squash(element.attr("id") or "")
    has_peers = _has_peers(element, heading)
    if is_slug and has_peers:
        return not element.select_one("form, time")
    signs = is_slug, _stands_among_paragraphs(element)
    if "comment" in names_of(element):
        # Readers' comments may have both signs too. A manual's section on comments shows one.
        stands_in_text = all(signs) and bool(
            element.select_one(":scope > p > code, :scope > pre, :scope > div pre")
        )
    else:
        stands_in_text = any(signs)
    if not (has_peers or stands_in_text):
        return False
    return is_headed_text(element)


def is_headed_text(element: Element) -> bool:
    if not _opening_heading(element) or element.select_one(_OF_A_WIDGET):
        return False
    return any(map(_is_running_text, element.select("p, dd")[:_NEIGHBOURS]))


def _opening_heading(element: Element) -> Element | None:
    heading = element.select_one(_ANY_HEADING) if element.tag in _SECTION_TAGS else None
    title = heading.text.strip() if heading else ""
    return heading if title and element.text.lstrip().startswith(title) else None


def _has_peers(section: Element, heading: Element) -> bool:
    for axis in (Axis.PREVIOUS_SIBLINGS, Axis.NEXT_SIBLINGS):
        for other in section.find_all(axis=axis, limit=_NEIGHBOURS):
            title = other.select_one(heading.tag) if other.tag == section.tag else None
            is_alike = title is not None and title.text != heading.text
            if other.tag == heading.tag or (
                is_alike and (other.attr("class") == section.attr("class") or is_headed_text(other))
            ):
                return True
    return False


def _stands_among_paragraphs(section: Element) -> bool:
    before = section.find(axis=Axis.PREVIOUS_SIBLINGS)
    return bool(before and before.tag in ("p", "pre", "ul", "ol", "h1", "section"))


def _is_running_text(paragraph: Element) -> bool:
    text = paragraph.text.strip()
    linked = sum(len(link.text) for link in paragraph.select("a"))
    return len(text) - 2 * linked >= _SHORTEST_SENTENCE and not (is_banner(text) or is_plug(text))


def is_banner(text: str) -> bool:
    return any(map(text.__contains__, _BANNER_WORDS)) and bool(_BANNER.search(text.lower()))


def is_plug(text: str) -> bool:
    return bool(_PLUG.match(text))
