"""The site that the files in release-*/ are crawls of. It must never change."""

import hashlib

from tests.support.site import Reply, page, redirect

# Those crawls reached it through a proxy, so that their URLs hold no port.
START = "http://almanac.test/"
_HEAD = """
<meta name="description" content="How a bog grows, a millimetre a year.">
<meta name="googlebot" content="noindex">
<meta property="og:title" content="Peat"><meta property="og:video" content="/peat.mp4">
<link rel="icon" href="/icon.png" sizes="32x32">
<link rel="alternate" hreflang="es-419" href="http://almanac.test/peat">
<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product"}</script>
"""
_ITEM = """
<div itemscope itemtype="https://schema.org/Offer">
<a itemprop="url" href="/peat">Peat</a> <span itemprop="price" content="1000.00">1,000</span></div>
"""
_PAGES = {
    "": page("/peat", "/old", "/gone", title="Tørv | The Bog Almanac"),
    "peat": page(title="Peat | The Bog Almanac", head=_HEAD, body=_ITEM),
    "old": redirect("/moss", 301),
    "moss": page(title="=Moss", head='<meta name="author" content="By Tova Halvern">'),
}


def answer(asked):
    content = _PAGES.get(asked.path.removeprefix(START))
    if not isinstance(content, str):
        return content
    version = hashlib.sha1(content.encode()).hexdigest()
    if asked.headers["If-None-Match"] == version:
        return Reply(status=304, type=None)
    return Reply(content, headers={"ETag": version})
