"""A link's query as a browser sends it from a page that is not in UTF-8."""

import re
from urllib.parse import quote

from meta_crawler.net.urls import resolve
from meta_crawler.patterns import pattern

_REFERENCE = pattern(rb"(&#\d+;)")
# The second byte of a character may be one of these, which the URL standard leaves as they are.
_KEPT_IN_QUERY = "!$%&()*+,/:;=?@[\\]^`{|}"
_NOT_ASCII = pattern(r"[^\x00-\x7f]+")


def resolve_in(encoding: str, reference: str, base: str | None) -> str | None:
    """The http(s) URL that a browser requests for a link on a page in `encoding`; else None."""
    return resolve(reference if reference.isascii() else _with_query_in(encoding, reference), base)


def _with_query_in(encoding: str, reference: str) -> str:
    """A path is always escaped as UTF-8, but a query in its page's encoding."""
    path, mark, query = reference.partition("?")
    if not mark or "#" in path or encoding.startswith(("UTF-", "x-user", "replacement")):
        return reference
    from w3lib.encoding import resolve_encoding

    codec = resolve_encoding(encoding) or "utf-8"
    query, mark, fragment = query.partition("#")

    def escaped(run: re.Match[str]) -> str:
        # As with a form, a character that the encoding lacks goes as an escaped "&#1234;".
        pieces = _REFERENCE.split(run[0].encode(codec, "xmlcharrefreplace"))
        return "".join(
            quote(piece, "" if at % 2 else _KEPT_IN_QUERY) for at, piece in enumerate(pieces)
        )

    return f"{path}?{_NOT_ASCII.sub(escaped, query)}{mark}{fragment}"
