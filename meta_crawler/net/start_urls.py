"""URLs as people type them."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

import ada_url

from meta_crawler.net.urls import resolve, without_credentials, without_fragment
from meta_crawler.patterns import pattern

# A dotted name, localhost, an IPv6 address or a name with a port: not a mere word or path.
_BARE_HOST = pattern(
    r"(?:(?:[\w-]+(?:\.[\w-]+)+\.?|localhost|\[[0-9a-f:]+\])(?::\d+)?|[\w-]+:\d+)(?:[/?#]|$)",
    re.IGNORECASE,
)
_HOST_ONLY = pattern(r"(?:https?://)?[^/?#@:]+(?::\d+)?", re.IGNORECASE)
# From the first colon after the scheme, since a mistyped password may hold any character.
_PASSWORD = pattern(r"(?<=:)(?!//).*@")


@dataclass(frozen=True, slots=True)
class StartUrl:
    """`authorization` is the header for the user and password that the URL was typed with."""

    url: str
    authorization: str | None = field(default=None, repr=False)


def has_web_scheme(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def looks_like_url(text: str) -> bool:
    return has_web_scheme(text) or bool(_BARE_HOST.match(text))


def start_url(text: str) -> StartUrl:
    """Raises ValueError unless it is an http(s) URL, or one that lacks only `https://`."""
    text = text.strip()
    typed = text if has_web_scheme(text) else f"https://{text}"
    if not looks_like_url(text) or not (url := resolve(typed)):
        shown = _PASSWORD.sub("…@", without_credentials(text))
        raise ValueError(f"must be an http(s) URL such as https://example.com, not {shown!r}")
    if "@" in typed and ((parts := ada_url.URL(typed)).username or parts.password):
        login = b64encode(unquote_to_bytes(f"{parts.username}:{parts.password}"))
        return StartUrl(without_fragment(url), f"Basic {login.decode()}")
    return StartUrl(without_fragment(url))


def split_urls(text: str) -> list[str]:
    """Split at each line end, and at each comma that cannot belong to the URL before it."""
    found: list[str] = []
    for line in text.splitlines():
        first, *pieces = line.split(",")
        found.append(first)
        for piece in pieces:
            before = found[-1].strip()
            if (
                _HOST_ONLY.fullmatch(before)
                or (has_web_scheme(piece) and "?" not in before)
                or (piece[:1].isspace() and looks_like_url(piece.strip()))
            ):
                found.append(piece)
            else:
                found[-1] += f",{piece}"
    return found
