"""One spelling and one identity for each URL.

Every `url` and `base` here is one that `resolve` gave, and so can be sliced as text.
"""

import re
from collections.abc import Callable
from urllib.parse import unquote

import ada_url

from meta_crawler.patterns import pattern

MAX_URL_LENGTH = 4096

# In JSON-LD, "https://schema.org","@type" has none.
_USERINFO = pattern(r'(?<=://)[^/?#\s]*(?<![,{]")@')
_PLAIN_URL = pattern(
    r"(https?://(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++)?"
    r"(?=/)(?:/\w[\w.,~+=:@%-]*+)*+/?(?:\?[\w.,=&%:/+-]++)?(?:#[\w.:-]*+)?",
    re.ASCII,
)
_PATH_SESSION = pattern(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?]*", re.IGNORECASE)
_ESCAPE = pattern(r"%[0-9a-fA-F]{2}")
_UNRESERVED = pattern(r"[A-Za-z0-9._~-]")
# Parameters that follow a visitor or a campaign and never choose the page.
_TRACKING = pattern(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|fbclid|gclid|gclsrc|gad_source|dclid"
    r"|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|srsltid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi"
    r"|mkt_tok|phpsessid|jsessionid|aspsessionid\w*|cftoken|oscsid|zenid)(?:=|$)",
    re.IGNORECASE,
)


def resolve(reference: str, base: str | None = None) -> str | None:
    """The absolute http(s) URL that a browser would reach, without credentials; else None."""
    if plain := resolve_plain(reference, base):
        return plain
    try:
        url = ada_url.join_url(base, reference) if base else ada_url.normalize_url(reference)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    if "@" in url and "@" in authority_of(url):
        return _USERINFO.sub("", url, count=1)
    return url


def resolve_plain(reference: str, base: str | None) -> str | None:
    """The URL, if it is written in its one spelling, as most are. This saves 5% of a crawl."""
    if base and reference.startswith("//"):
        reference = base[: base.index("/")] + reference
    if not (plain := _PLAIN_URL.fullmatch(reference)):
        return None
    return reference if plain[1] else base and origin_of(base) + reference


def stands_for_an_email(url: str) -> bool:
    """Cloudflare writes this in place of a mailto link. A script turns it back, and it is a 404."""
    return url.startswith("/cdn-cgi/l/email-protection", len(origin_of(url)))


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def pairs_of(url: str) -> list[str]:
    return url.partition("?")[2].split("&")


def without_pairs(url: str, is_dropped: Callable[[str], object]) -> str:
    if "?" not in url:
        return url
    kept = "&".join(pair for pair in pairs_of(url) if not is_dropped(pair))
    address, _, query = url.partition("?")
    return url if kept == query else f"{address}?{kept}" if kept else address


def without_credentials(text: str) -> str:
    """Any text, with the user and password of each URL in it removed."""
    return _USERINFO.sub("", text)


def authority_of(url: str) -> str:
    """The host, and the port unless it is the scheme's default."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def folder_of(url: str, *, up: int = 0) -> str:
    """Where "./" leads from `url`, or "../" so many times."""
    origin = origin_of(url)
    path = without_fragment(url[len(origin) :]).partition("?")[0]
    return f"{origin}{path.rsplit('/', up + 1)[0]}/"


def host_of(url: str) -> str:
    """The name or address to connect to."""
    authority = authority_of(url)
    return authority[1:].partition("]")[0] if authority[0] == "[" else authority.partition(":")[0]


def site_key(url: str) -> str:
    """The host and port, whether or not the URL has `www.` or TLS."""
    return authority_of(url).removeprefix("www.")


def may_share_login(typed: str, url: str) -> bool:
    """Whether a password typed with one URL may go to another: same site, and no less secure."""
    return site_key(typed) == site_key(url) and (
        typed.startswith("http:") or url.startswith("https:")
    )


def page_key(url: str) -> str:
    """The same text for every spelling of one page's URL. It is for comparing, not requesting."""
    key = without_fragment(url).partition("://")[2].removeprefix("www.")
    if "%" in key:
        key = _ESCAPE.sub(_normal_escape, key)
    path, _, query = key.partition("?")
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    if not query:
        return path
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.match(pair)]
    if "cftoken=" in query.lower():
        # Only beside its token is `cfid` known to be ColdFusion's session.
        kept = [pair for pair in kept if not pair.lower().startswith("cfid=")]
    # By name alone: the order of a repeated parameter's values can matter.
    kept.sort(key=lambda pair: pair.partition("=")[0])
    return f"{path}?{'&'.join(kept)}" if kept else path


def _normal_escape(escape: re.Match[str]) -> str:
    character = unquote(escape[0])
    return character if _UNRESERVED.match(character) else escape[0].upper()
