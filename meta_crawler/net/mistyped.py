"""Why a link that is no http(s) URL was probably meant to be one, or to be an address."""

import re
from functools import lru_cache
from urllib.parse import unquote

from meta_crawler.patterns import pattern

_SCHEME = pattern(r"([a-z][a-z0-9+.-]{0,60}):(.*)", re.IGNORECASE | re.DOTALL)
_OFTEN_MEANT = ("https", "http", "mailto")
_PORT = pattern(r"\d+(?:[/?#]|$)")
_TWO_SCHEMES = pattern(r"https?://https?:?//", re.IGNORECASE)
_MAILBOX = pattern(r"""(?:[^<>]*<)?(?:"[^"]+"|[^\s@:/<>]+)@[^\s@:/<>.]+(?:\.[^\s@:/<>.]+)+>?""")


def why_mistyped(href: str) -> str | None:
    """None for a URL that is sound, or has a scheme that some other program may know."""
    if not (found := _SCHEME.match(href := href.strip())):
        return None
    scheme, rest = found[1].lower(), found[2]
    if scheme == "mailto":
        return _fault_in_recipients(rest)
    if scheme in _OFTEN_MEANT:
        return "it has two schemes" if _TWO_SCHEMES.match(href) else None
    if (scheme == "localhost" or "." in scheme) and _PORT.match(rest):
        return "it has no scheme"
    meant = _meant_by(scheme)
    return meant and f"{scheme}: is probably meant to be {meant}:"


def _fault_in_recipients(rest: str) -> str | None:
    written, _, fields = rest.partition("#")[0].partition("?")
    recipients = [each.strip() for each in re.split("[,;]", unquote(written[:2000]))]
    if not any(recipients):
        # A button to share a page has a subject, and leaves the recipient to the visitor.
        return None if fields else "it names no address"
    is_sound = all(_MAILBOX.fullmatch(each) for each in recipients if each)
    return None if is_sound else "it is no e-mail address"


@lru_cache(maxsize=256)
def _meant_by(scheme: str) -> str | None:
    from difflib import get_close_matches

    if not scheme.isalpha():
        return None
    same_letters = (each for each in _OFTEN_MEANT if sorted(each) == sorted(scheme))
    return next(iter([*same_letters, *get_close_matches(scheme, _OFTEN_MEANT, 1, 0.75)]), None)
