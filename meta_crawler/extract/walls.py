"""Tell a consent, sign-in or bot wall from the page that was asked for.

One sign alone is never enough: a song may be called "Just a Moment", and a link may be meant to
lead to a sign-in page.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from meta_crawler.extract.document import Document
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import origin_of, pairs_of
from meta_crawler.patterns import pattern


class _Wall(NamedTuple):
    """The signs of one kind of wall. `title` must begin a part of the lower-case page title."""

    name: str
    # Walls say little. Consent walls say the most, since they list their purposes.
    longest_text: int
    title: re.Pattern[str]
    address: re.Pattern[str]
    controls: str


_BOT = _Wall(
    name="a bot wall",
    longest_text=1000,
    title=pattern(
        r"just a moment|one moment,? please|attention required|access denied|ddos-guard"
        r"|access to this page has been denied|pardon our interruption|client challenge"
        r"|(?:robot|bot|security|browser) (?:check|verification)|human verification|captcha"
        r"|are you (?:a )?(?:robot|human)|(?:verify|confirm)(?:ing)? (?:that )?you(?: a|['’])re"
        r"|checking (?:your browser|if the site)|making sure you['’]re not a bot"
        r"|vercel security checkpoint|request unsuccessful|un instant|einen moment",
    ),
    address=pattern(r"captcha|challenge|/sorry\b|\bblocked\b|are-?you-?human"),
    controls="[id*=captcha i], [class*=captcha i], [src*=captcha i], [action*=captcha i], "
    "[id^=challenge-], [id^=cf-], .cf-turnstile",
)
_CONSENT = _Wall(
    name="a consent wall",
    longest_text=5000,
    title=pattern(
        r"(?P<halt>before you continue|bevor (?:sie|du) (?:zu|fort|weiter)"
        r"|avant (?:de continuer|d['’]accéder)"
        r"|antes de (?:continuar|ir a)|prima di (?:continuare|andare)|voordat je (?:verder|door))"
        r"|we (?:value|respect|care about) your privacy|your privacy(?: choices)?$"
        r"|cookie ?(?:consent|wall)|privacy gate|consent(?: required)?$|zustimmung"
    ),
    address=pattern(r"consent|cookie-?wall|privacy-?(?:gate|wall)|\bgdpr\b|zustimmung"),
    controls="form[action*=consent i], [id*=consent i], [name*=consent i], [name=agree]",
)
_SIGN_IN = _Wall(
    name="a sign-in wall",
    longest_text=2000,
    title=pattern(
        # What follows is limited, so that "Login forms that work" is no wall.
        r"(?:please )?(?:log|sign)[ -]?(?:in|on)"
        r"(?:\W*$|\W+(?:to|into|or|and|with|for|at|page|required|sign|register)\b)"
        r"|anmeld(?:en|ung)|se connecter|connexion"
        r"|iniciar sesi[oó]n|accedi\b|inloggen|войти|вход\b|ログイン|登录|로그인"
    ),
    address=pattern(
        r"(?:\b|_|service)(?:log[-_]?(?:in|on)|sign[-_]?(?:in|on)|sso|o?auth(?:orize|wall)?)\b"
    ),
    controls="input[type=password i], input[autocomplete*=username i]",
)
_WHY_HALTED = pattern(
    rb"robot\b|\bbots?\b|human|browser|captcha|challenge"
    rb"|enable javascript|use[sd]? (?:of )?cookies",
    re.IGNORECASE,
)
_ACCEPT = pattern(r"accept|agree|akzept|zustimm|acept|accett|akkoord", re.IGNORECASE)
_TITLE_PARTS = pattern(r"\s[|–—·•:-]\s|: ")


def named_by(headers: Headers) -> str | None:
    """The wall that a service in front of the site says it has put up."""
    for name in ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"):
        if name in headers and headers[name] in ("challenge", "captcha"):
            return _BOT.name
    return None


def shown_by(document: Document, redirects: Sequence[str]) -> str | None:
    parts = _title_parts(document)
    for wall in (_BOT, _CONSENT, _SIGN_IN):
        title = next(filter(None, map(wall.title.match, parts)), None)
        if (title or redirects) and _is_wall(wall, document, redirects, title):
            return wall.name
    return None


def is_sign_in_wall(document: Document, redirects: Sequence[str]) -> bool:
    return shown_by(document, redirects) == _SIGN_IN.name


def may_be_sign_in(document: Document) -> bool:
    """Whether the page has any one sign of a sign-in page."""
    has_title = any(map(_SIGN_IN.title.match, _title_parts(document)))
    return has_title or _has_controls(_SIGN_IN, document)


def is_sign_in_url(url: str) -> bool:
    return bool(_SIGN_IN.address.search(url[len(origin_of(url)) :].lower()))


def _title_parts(document: Document) -> list[str]:
    titles = [*document.titles[:1], *(text for _, text in document.h1[:1])]
    return [part.strip() for title in titles for part in _TITLE_PARTS.split(title[:200].lower())]


def _is_wall(
    wall: _Wall, document: Document, redirects: Sequence[str], title: re.Match[str] | None
) -> bool:
    url = document.url or ""
    # Nobody means to link to a page whose title tells its reader to wait.
    halts = title is not None and (wall is _BOT or title.lastgroup == "halt")
    if not halts and wall.address.search(_place(redirects[0] if redirects else url)):
        return False
    was_sent = bool(redirects and wall.address.search(_place(url)))
    leads_back = _leads_back(url, redirects)
    if was_sent and leads_back:
        return True
    if not (was_sent or leads_back or title):
        return False
    length = len(" ".join(document.body.text.split())) if document.body else 0
    describes_itself = any(name in document.meta for name in ("og:title", "twitter:title"))
    if length > wall.longest_text or (describes_itself and not (was_sent or leads_back)):
        return False
    if (was_sent and title) or _has_controls(wall, document):
        return True
    return (
        halts and "description" not in document.meta and bool(_WHY_HALTED.search(document.markup))
    )


def _has_controls(wall: _Wall, document: Document) -> bool:
    if document.tree.select_one(wall.controls):
        return True
    buttons = document.tree.select("button, input[type=submit i]") if wall is _CONSENT else []
    return any(_ACCEPT.search(button.attr("value") or button.text) for button in buttons)


def _place(url: str) -> str:
    return url.partition("?")[0].lower()


def _leads_back(url: str, redirects: Sequence[str]) -> bool:
    """Whether the query names a URL on the way here, to return to."""
    values = [unquote(unquote(pair.partition("=")[2])) for pair in pairs_of(url)]
    for passed in redirects:
        whole = unquote(passed.partition("?")[0])
        path = whole[len(origin_of(passed)) :]
        if any(value.partition("?")[0] in (whole, path) for value in values):
            return True
    return False
