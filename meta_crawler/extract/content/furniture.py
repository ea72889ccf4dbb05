"""What stands within an article without being its text: bylines, buttons, credits and plugs."""

import re
from functools import lru_cache

from turbohtml import Element

from meta_crawler.extract.content.regions import given_id, region_names

_TAGS = frozenset({"form", "footer", "address", "label"})
_NAME = re.compile(
    r"shar(?:e|ing)|social|sidebar|footer|byline|author(?!i[tsz])|autor(?!i)|subscri[bp](?!t$)"
    r"|sign-?up|login|pagina|pager|respond|toolbar|banner|paywall|credit|rating(?<![a-z].{6})"
    r"|disclaimer|affiliate|no-?print|overlay|tooltip|dropdown|donat|similar|outbrain|taboola"
    r"|werbung|anzeige|feedback|crumb|(?:post|entry|article)[-_]*(?:meta|info|categor)|^widget"
    r"|(?<![a-z])(?:tags|meta|bio|cta|date|toc|btn|button|next|prev|previous|follow|likes?)"
    r"(?![a-z])"
)
# A banner that no class gives away: it speaks of the site's cookies or the reader's browser.
_BANNER = re.compile(
    r"\b(?:we|wir|nous|site|website|webseite|seite|sitio|sito|utilizamos|usamos)\b.{0,30}"
    r"\b(?:us[ae]s?|utili[sz]\w+|verwende[nt]|nutz(?:en|t)|setz(?:en|t))\b.{0,30}\bcookies?\b"
    r"|(?:accept|utilizamos|usamos|use of)(?: all)? cookies|cookie (?:policy|settings)"
    r"|(?:enable|turn on|activ\w+|aktivier\w+(?: sie)?|requires?) javascript"
    r"|javascript.{0,30}(?:abled|aktiv)|all rights reserved|alle rechte vorbehalten|^©"
)
_BANNER_WORDS = ("ookie", "cript", "eserved", "orbehalten", "©")
# How a line begins that sends the reader elsewhere, or credits a picture.
_PLUG = re.compile(
    r"\W{0,4}(?:(?:read (?:more|also|next)|also read|related(?: \w+)?|lesen sie (?:auch|mehr)"
    r"|(?:mehr|auch) (?:zum thema|dazu|lesen|interessant)|weiterlesen|(?:à )?lire aussi"
    r"|lea también|leer más|leia (?:também|mais)|leggi anche|lees ook|czytaj (?:też|także|więcej)"
    r"|advertisement|anzeige|werbung|publicidad|publicité|share(?: this\b.{0,10})?|teilen|tags"
    r"|(?:ph|f)otos?(?: credits?)?|image (?:credit|source)|bild(?:quelle)?)\s*(?::|\W*$)"
    r"|subscribe (?:now|today|to our)|sign up (?:now|for our|to our)|follow us\b|folgen sie uns"
    r"|síguenos|suivez-nous|(?:you (?:may|might) also|das könnte (?:sie|dich|ihnen|dir) auch)\b)",
    re.IGNORECASE,
)


def is_furniture(element: Element) -> bool:
    if element.tag in _TAGS:
        return True
    classes, name = element.attr("class"), given_id(element)
    return bool((classes and _names_furniture(classes)) or (name and _names_furniture(name)))


def is_banner(text: str) -> bool:
    return any(map(text.__contains__, _BANNER_WORDS)) and bool(_BANNER.search(text.lower()))


def is_plug(text: str) -> bool:
    return bool(_PLUG.match(text))


@lru_cache(maxsize=4096)
def _names_furniture(names: str) -> bool:
    return any(map(_NAME.search, region_names(names)))
