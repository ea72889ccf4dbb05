"""The oEmbed endpoint for a link whose page names none: the user's, or one from oembed.com."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import orjson

from meta_crawler.errors import OptionError
from meta_crawler.net.urls import resolve, without_fragment
from meta_crawler.patterns import pattern

# Endpoints by URL pattern, a list in the form of oembed.com's, or a JSON file that holds either.
GivenProviders = Mapping[str, str] | Iterable[Mapping[str, Any]] | str | PathLike[str]
# For each host, the patterns of a path with its query, and their endpoints.
_Table = dict[str, list[tuple[str, str]]]

_URL = pattern(r"(?i)(?:https?://)?((?:\*\.)*)(?:www\.)?([^\s/?#*]+)(/.*)?")
_EXAMPLE = '{"https://example.com/videos/*": "https://example.com/oembed"}'


class Providers:
    """Raises OptionError."""

    def __init__(self, given: GivenProviders | None) -> None:
        self._own = _table(_given_pairs(given)) if given else {}

    def request_for(self, url: str) -> str | None:
        """The URL at which a provider describes this one."""
        url = without_fragment(url)
        if not (parts := _URL.fullmatch(url)):
            return None
        labels, path = parts[2].split("."), parts[3] or "/"
        hosts = [parts[2], *("*." + ".".join(labels[n:]) for n in range(len(labels)))]
        rows = (row for table in (self._own, _known()) for at in hosts for row in table.get(at, ()))
        endpoint = next((endpoint for paths, endpoint in rows if fnmatchcase(path, paths)), None)
        if not endpoint:
            return None
        query = {"url": url} if "format" in endpoint else {"url": url, "format": "json"}
        joint = "&" if "?" in endpoint else "?"
        return resolve(f"{endpoint.replace('{format}', 'json')}{joint}{urlencode(query)}", None)


def listed_pairs(providers: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each URL pattern with its endpoint, from a list in the form of oembed.com's."""
    for provider in providers:
        for endpoint in provider["endpoints"]:
            for scheme in endpoint.get("schemes", ()):
                # An app's own URLs, such as spotify:*, are no links that we could fetch.
                if "/" in scheme:
                    yield scheme, endpoint["url"]


@cache
def _known() -> _Table:
    from importlib.resources import files

    stored = orjson.loads(files(__package__).joinpath("providers.json").read_bytes())
    return _table((each, url) for url, schemes in stored["endpoints"].items() for each in schemes)


def _given_pairs(given: Any) -> list[tuple[str, str]]:
    if isinstance(given, str | PathLike):
        try:
            given = orjson.loads(Path(given).read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else f"not JSON in UTF-8: {error}"
            raise OptionError(f"oembed_providers cannot read {given}: {reason}") from None
    try:
        return list(given.items() if isinstance(given, Mapping) else listed_pairs(given))
    except (TypeError, KeyError, AttributeError):
        raise OptionError(f"oembed_providers must be like {_EXAMPLE}") from None


def _table(pairs: Iterable[tuple[str, str]]) -> _Table:
    table: _Table = {}
    for scheme, endpoint in pairs:
        parts = isinstance(scheme, str) and _URL.fullmatch(scheme)
        # As a link has it: with its host in ASCII, and its path escaped.
        encoded = parts and resolve(f"https://{parts[2]}{parts[3] or '/*'}", None)
        if not (parts and encoded):
            raise OptionError(
                f"oembed_providers has {scheme!r}, which is no pattern such as"
                " https://*.example.com/videos/*"
            )
        if not (isinstance(endpoint, str) and resolve(endpoint, None)):
            # An endpoint may hold a key, so it is not shown.
            raise OptionError(f"oembed_providers needs an http(s) URL for {scheme}")
        _, _, host, path = encoded.split("/", 3)
        host = f"*.{host}" if parts[1] else host
        paths = f"/{path}".replace("[", "[[]").replace("?", "[?]")
        table.setdefault(host, []).append((paths, without_fragment(endpoint)))
    return table
