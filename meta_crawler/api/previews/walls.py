"""Tell a consent, sign-in or bot wall from the page that was asked for.

One sign alone is never enough: a song may be called "Just a Moment", and a link may be meant to
lead to a sign-in page.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from meta_crawler.extract.document import Document
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import origin_of

_BOT, _CONSENT, _SIGN_IN = "a bot wall", "a consent wall", "a sign-in wall"
# Walls say little. Consent walls say the most, since they list their purposes.
_LONGEST_TEXT = {_BOT: 1000, _CONSENT: 5000, _SIGN_IN: 2000}
_TITLES = {
    _BOT: re.compile(
        r"just a moment|one moment,? please|attention required|access denied|ddos-guard"
        r"|access to this page has been denied|pardon our interruption|client challenge"
        r"|(?:robot|bot|security|browser) (?:check|verification)|human verification|captcha"
        r"|are you (?:a )?(?:robot|human)|(?:verify|confirm)(?:ing)? (?:that )?you(?: a|['’])re"
        r"|checking (?:your browser|if the site)|making sure you['’]re not a bot"
        r"|vercel security checkpoint|request unsuccessful|un instant|einen moment",
    ),
    _CONSENT: re.compile(
        r"before you continue|bevor (?:sie|du) (?:zu|fort|weiter)"
        r"|avant (?:de continuer|d['’]accéder)"
        r"|antes de (?:continuar|ir a)|prima di (?:continuare|andare)|voordat je (?:verder|door)"
        r"|we (?:value|respect|care about) your privacy|your privacy(?: choices)?$"
        r"|cookie ?(?:consent|wall)|privacy gate|consent(?: required)?$|zustimmung"
    ),
    _SIGN_IN: re.compile(
        r"(?:please )?(?:log|sign)[ -]?(?:in|on)\b|anmeld(?:en|ung)|se connecter|connexion"
        r"|iniciar sesi[oó]n|accedi\b|inloggen|войти|вход\b|ログイン|登录|로그인"
    ),
}
_ADDRESSES = {
    _BOT: re.compile(r"captcha|challenge|/sorry\b|\bblocked\b|are-?you-?human"),
    _CONSENT: re.compile(r"consent|cookie-?wall|privacy-?(?:gate|wall)|\bgdpr\b|zustimmung"),
    _SIGN_IN: re.compile(
        r"(?:\b|_|service)(?:log[-_]?(?:in|on)|sign[-_]?(?:in|on)|sso|o?auth(?:orize|wall)?)\b"
    ),
}
_CONTROLS = {
    _BOT: (
        "[id*=captcha i], [class*=captcha i], [src*=captcha i], [action*=captcha i], "
        "[id^=challenge-], [id^=cf-], .cf-turnstile"
    ),
    _CONSENT: "form[action*=consent i], [id*=consent i], [name*=consent i], [name=agree]",
    _SIGN_IN: "input[type=password i], input[autocomplete*=username i]",
}
_ACCEPT = re.compile(r"accept|agree|akzept|zustimm|acept|accett|akkoord", re.IGNORECASE)
_TITLE_PARTS = re.compile(r"\s[|–—·•:-]\s|: ")


def named_by(headers: Headers) -> str | None:
    """The wall that a service in front of the site says it has put up."""
    is_challenge = any(
        headers.get(name) in ("challenge", "captcha")
        for name in ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
    )
    return _BOT if is_challenge else None


def shown_by(document: Document, redirects: Sequence[str]) -> str | None:
    titles = [*document.titles[:1], *(text for _, text in document.h1[:1])]
    parts = [part.strip() for title in titles for part in _TITLE_PARTS.split(title[:200].lower())]
    for wall, pattern in _TITLES.items():
        is_titled = any(map(pattern.match, parts))
        if (is_titled or redirects) and _is_wall(wall, document, redirects, is_titled):
            return wall
    return None


def _is_wall(wall: str, document: Document, redirects: Sequence[str], is_titled: bool) -> bool:
    url, address = document.url or "", _ADDRESSES[wall]
    asked = redirects[0] if redirects else url
    if address.search(_place(asked)) and not (wall == _BOT and is_titled):
        return False
    was_sent = bool(redirects and address.search(_place(url)))
    leads_back = bool(redirects) and _leads_back(url, redirects)
    if was_sent and leads_back:
        return True
    if not (was_sent or leads_back or is_titled):
        return False
    length = len(" ".join(document.body.text.split())) if document.body else 0
    describes_itself = any(name in document.meta for name in ("og:title", "twitter:title"))
    if length > _LONGEST_TEXT[wall] or (describes_itself and not (was_sent or leads_back)):
        return False
    if was_sent and is_titled:
        return True
    if wall == _BOT and is_titled and "description" not in document.meta:
        says_why = re.search(
            rb"(?i)robot|\bbots?\b|human|browser|captcha|challenge", document.markup
        )
        return bool(says_why)
    return _has_controls(wall, document)


def _has_controls(wall: str, document: Document) -> bool:
    if document.tree.select_one(_CONTROLS[wall]):
        return True
    buttons = document.tree.select("button, input[type=submit i]") if wall == _CONSENT else []
    return any(_ACCEPT.search(button.attr("value") or button.text) for button in buttons)


def _place(url: str) -> str:
    return url.partition("?")[0].lower()


def _leads_back(url: str, redirects: Sequence[str]) -> bool:
    """Whether the query names a URL on the way here, to return to."""
    values = [unquote(unquote(pair.partition("=")[2])) for pair in url.partition("?")[2].split("&")]
    for passed in redirects:
        whole = unquote(passed.partition("?")[0])
        path = whole[len(origin_of(passed)) :]
        if any(value.partition("?")[0] in (whole, path) for value in values):
            return True
    return False
