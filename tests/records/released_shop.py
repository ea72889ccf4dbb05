"""The site that the files in release-0.2/shop/ are crawls of. It must never change.

Much of it is read, judged or left out otherwise by later releases.
"""

import hashlib

from tests.support.site import Reply, page, redirect, sitemap, text

# Those crawls reached it through a proxy, so that their URLs hold no port.
START = "http://shop.test/"
_GOODS = [f"goods/{name}" for name in ("spade", "boots", "flask")]
_HEAD = """<link rel=stylesheet href=/shop.css><link rel=manifest href=/lost.webmanifest>
<link rel=sitemap href=/more.xml><link rel=alternate type=application/rss+xml href=/lost.rss>
<style>p { background: url(/lost-in-style.png) }</style>"""
_FRONT = """<img src=/dot.gif data-src=/lost-lazy.png alt=""><iframe data-src=/framed></iframe>
<svg><use href=/lost.svg#icon /></svg><a href="htp://shop.test/">Mistyped</a><a href=/bare></a>
<a href=/logout>Log out</a><a href="/cart?add-to-cart=7">Add to cart</a>
<a href=/prices rel=nofollow>Prices</a><a href=#template>Up</a><template id=template></template>
<a href=http://localhost:1313/>Draft</a><input type=text src=/no-asset.png>"""
_FORM = page(title="Tell a friend", head="<meta name=robots content=noindex>")
_JSON_LD = '<script type="application/ld+json">{"@type": "Product", "name": "A", }</script>'


def _forms(good):
    return [f"/tell?about={good}&by={way}" for way in range(12)]


_PAGES = {
    "": page(*(f"/{path}" for path in (*_GOODS, "old", "gone")), head=_HEAD, body=_FRONT),
    **{
        path: page(*_forms(number), title=f"Our {path} for the bog", head=_HEAD + _JSON_LD)
        for number, path in enumerate(_GOODS)
    },
    **{path: page(title=f"The {path} page") for path in ("bare", "prices", "framed", "listed")},
    "logout": redirect("/"),
    "cart?add-to-cart=7": redirect("/"),
    "old": redirect("/goods/spade", 301),
    "dot.gif": Reply(b"GIF89a", type="image/gif"),
    "shop.css": Reply("a { background: url(lost-in-sheet.png) }", type="text/css"),
    "robots.txt": text(f"User-agent: GPTBot\nDisallow: /\n\nSitemap: {START}sitemap.xml"),
    "sitemap.xml": sitemap(START, *(f"/{path}" for path in _GOODS)),
    "more.xml": sitemap(f"{START}listed"),
}


def answer(asked):
    path = asked.path.removeprefix(START)
    content = _FORM if path.startswith("tell?") else _PAGES.get(path)
    if not isinstance(content, str):
        return content
    version = hashlib.sha1(content.encode()).hexdigest()
    if asked.headers["If-None-Match"] == version:
        return Reply(status=304, type=None)
    return Reply(content, headers={"ETag": version})
