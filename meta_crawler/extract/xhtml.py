"""Spell XHTML so that the HTML parser builds the tree that an XML parser would.

Everything downstream reads HTML trees, and a page that is not quite well-formed stays readable.
"""

import re

from meta_crawler.patterns import pattern

_DECLARED_ENCODING = pattern(rb"""<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)""")
_ATTRIBUTES = rb"""(?:[^<>"'/]|/(?!>)|"[^"<]*+"|'[^'<]*+')*+"""
_CDATA = rb"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
# Each opening that is never closed runs to the end, so that no text is scanned twice.
_READ_OTHERWISE = pattern(
    rb"<!--.*?(?:-->|\Z)"
    rb"|" + _CDATA + rb"|"
    rb"(?P<opening><(?P<name>[a-zA-Z][\w:.-]*+)" + _ATTRIBUTES + rb")/>"
    rb"|(?P<script><script\b" + _ATTRIBUTES + rb">)(?P<code>.*?)(?=</script|\Z)",
    re.DOTALL,
)
_IN_CODE = pattern(_CDATA + rb"|&(?P<entity>amp|lt|gt|quot|apos);", re.DOTALL)
_ENTITIES = {b"amp": b"&", b"lt": b"<", b"gt": b">", b"quot": b'"', b"apos": b"'"}


def encoding_of(markup: bytes) -> str:
    """A meta tag has no say in XML."""
    found = _DECLARED_ENCODING.match(markup)
    return found[1].decode() if found else "utf-8"


def as_html(markup: bytes) -> bytes:
    return _READ_OTHERWISE.sub(_respelt, markup)


def _respelt(found: re.Match[bytes]) -> bytes:
    if found["cdata"] is not None:
        return found["cdata"].replace(b"&", b"&amp;").replace(b"<", b"&lt;")
    if found["script"]:
        code = _IN_CODE.sub(
            lambda part: part["cdata"] or _ENTITIES.get(part["entity"], b""), found["code"]
        )
        return found["script"] + code
    # The parser ignores the end tag of any other void element.
    if found["name"] and found["name"] != b"br":
        return b"%s></%s>" % (found["opening"], found["name"])
    return found[0]
