"""A shop with one of each fault that only a site file shows, on two nights."""

import hashlib
import textwrap

from tests.auditing.crawls import PICTURE, SITE, canonical, html, meta
from tests.support.site import Reply, redirect, sitemap, text

STORY = "Sphagnum holds twenty times its weight in water, and so it keeps the whole bog wet. " * 3
FOOTER = '<footer><a href="gone">Our terms</a></footer>'


def a(*hrefs):
    return "".join(f'<a href="{href}">to {href}</a>' for href in hrefs)


def _page(path, body="", **changes):
    words = " ".join(textwrap.wrap(hashlib.sha512(path.encode()).hexdigest(), 6))
    return html(path, body=f"<p>Only {path} says so: {words}</p>{body}", **changes)


def first_night(foreign):
    pages = {
        "/": _page(
            "/",
            a("/moss", "/peat", "/twin-1", "/twin-2", "/copy", "/stray", "/shut", "/lost", "/1")
            + a("/private/a", "/old", "/older", "/soon", "/dead-end", "/loop", "/map.pdf", "/guide")
            + a("/moss#care", "/moss#nowhere", "/moss#caf%C3%A9", "#top", "#", "#/route", "#own")
            + a(
                "/moss#named",
                "/moss#:~:text=water",
                "/members",
                "/unlisted",
                "/over",
                "/on",
                "/404.html",
            )
            + a(f"{foreign}/walled", f"{foreign}/theirs")
            + FOOTER,
        ),
        "/moss": _page(
            "/moss",
            f'<p id="care">{STORY}</p><p id="café"></p><a name="named"></a>{FOOTER}'
            '<img src="/card.png"><img src="/card.png?2" alt=""><img src="/none.png" alt="None">'
            '<img src="/card.png?2" width="1" height="1"><img src="/1" alt="A page">'
            '<input type="image" src="/none.gif"><svg><image xlink:href="/none.jpg"/></svg>'
            '<script src="/mislabelled.js"></script>',
        ),
        "/peat": _page("/peat", f'<script src="/none.js"></script>{FOOTER}'),
        **{f"/twin-{n}": html(f"/twin-{n}", body=f"<p>Twice: {STORY}</p>") for n in (1, 2)},
        "/copy": _page("/copy", canonical=canonical("/older")),
        "/stray": _page("/stray", canonical("/moss")),
        "/shut": _page("/shut", canonical=canonical("/private/a")),
        "/lost": _page("/lost", h1="<h1>Page not found</h1>"),
        "/404.html": _page("/404.html", h1="<h1>Page not found</h1>"),
        "/guide": _page("/guide", h1="<h1>What to do when a page is not found: 404 and 410</h1>"),
        "/unlisted": _page("/unlisted"),
        "/private/a": _page("/private/a"),
        "/over": _page("/over", extra=meta("robots", "unavailable_after: 25 Jun 2010 15:00 PST")),
        "/on": _page("/on", extra=meta("robots", "unavailable_after: 2999-01-01")),
        "/hidden": _page("/hidden", extra=meta("robots", "noindex")),
        **{f"/{n}": _page(f"/{n}", a(f"/{n + 1}") if n < 4 else "") for n in range(1, 5)},
    }
    listed = {*pages, "/old"} - {"/unlisted", "/copy", "/shut", "/private/a"}
    return pages | {
        "/sitemap.xml": sitemap(*(SITE + path for path in sorted(listed))),
        "/robots.txt": text("User-agent: Googlebot\nDisallow: /private/\n"),
        "/old": redirect("/moss", 301),
        "/older": redirect("/old", 308),
        "/soon": redirect("/peat", 302),
        "/dead-end": redirect("/gone", 301),
        "/loop": redirect("/loop", 301),
        "/members": Reply("Members only", status=403),
        "/mislabelled.js": Reply("dig();", type="text/html"),
        "/map.pdf": Reply(b"%PDF-1.7", type="application/pdf"),
        **dict.fromkeys(
            ("/card.png", "/card.png?2", "/icon.png"), Reply(PICTURE, type="image/png")
        ),
    }


def second_night(foreign):
    pages = first_night(foreign)
    return pages | {
        "/robots.txt": text("# New\nUser-agent: Googlebot\nDisallow: /private/\nDisallow: /guide"),
        "/soon": redirect("/twin-1", 302),
        "/moss": pages["/moss"].replace(STORY, "Loading…"),
        "/peat": _page("/peat", a("/gone-too") + FOOTER),
    }


def served_by(site, pages):
    site.pages.clear()
    for path, page in pages.items():
        site.pages[path] = page.replace(SITE, site.origin) if isinstance(page, str) else page
