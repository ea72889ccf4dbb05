"""The links in style sheets and web app manifests."""

import re

import orjson
from turbohtml import Element

from meta_crawler.patterns import pattern
from meta_crawler.records.page import WrittenLink

# A namespace and a test of support load nothing, and a custom property's URL is relative to
# wherever it is used.
_NOT_LOADED = pattern(
    r"""(?:@namespace[\s\w-]{1,50}?|@supports[^{]{1,200}?|--[\w-]{1,100}\s*:\s*)"""
    r"""url\(\s*['"]?([^'")]*)""",
    re.IGNORECASE,
)
_HAS_LINKS = pattern(r"url\(|@import", re.IGNORECASE)


def css_links(css: str) -> list[WrittenLink]:
    """Each distinct `url()` and `@import` that names a file."""
    if not _HAS_LINKS.search(css):
        return []
    sheet = Element("style")
    sheet.text = css
    urls = dict.fromkeys(link.url for link in sheet.links())
    left_out = {url.strip() for url in _NOT_LOADED.findall(css)} if urls else set()
    return [
        (url, None, None, "css")
        for url in urls
        if url.strip() and not url.startswith(("#", "%23", "data:")) and url not in left_out
    ]


def manifest_links(text: str) -> list[WrittenLink]:
    """A manifest's icons. One that is no JSON has none."""
    try:
        manifest = orjson.loads(text)
    except orjson.JSONDecodeError:
        return []
    icons = manifest.get("icons") if isinstance(manifest, dict) else None
    listed = icons if isinstance(icons, list) else []
    sources = (icon.get("src") for icon in listed if isinstance(icon, dict))
    return [(url, None, None, "manifest") for url in sources if url and isinstance(url, str)]
