import random

import pytest

from meta_crawler.net.families import Families
from meta_crawler.net.urls import page_key

NAMES = [f"thing-{a}{b}" for a in "abcdefgh" for b in "klmnopq"]
SITE = {
    "/": ["/"],
    "/*/": ["/about/", "/contact/"],
    "/*/*/*/": [f"/2026/{n % 12 + 1:02}/{name}/" for n, name in enumerate(NAMES)],
    "/*/*/*/?replytocom=*": [
        *(f"/2026/01/{name}/?replytocom={n}" for n, name in enumerate(NAMES[:4])),
        *(f"/2026/02/much-discussed/?replytocom={n}" for n in range(100, 140)),
    ],
    "/catalogue/*/reviews/add/": [f"/catalogue/{name}/reviews/add/" for name in NAMES],
    "/shop/*/specs": [f"/shop/{name}/specs" for name in NAMES],
    **{f"/shop/*/{tab}": [f"/shop/{name}/{tab}" for name in NAMES] for tab in "vwxyz"},
    "/docs/*.html": [f"/docs/{name}.html" for name in NAMES],
    "/team/*.html": [f"/team/{name}.html" for name in NAMES[:5]],
    "/w/index.php?action=*&title=*": [
        "/w/index.php?title=A&action=edit",
        "/w/index.php?action=history&title=B&utm_source=mail",
    ],
    "/list?f[*]=*": ["/list?f%5B0%5D=red", "/list?f[0]=red&f[1]=large"],
    "/list?*": ["/list?1712", "/list?1713"],
}


@pytest.mark.parametrize("seed", range(3))
def test_urls_of_one_shape_are_one_family_in_any_order(seed):
    expected = {page_key(f"http://a.test{p}"): name for name, paths in SITE.items() for p in paths}
    families = Families()
    for key in random.Random(seed).sample(list(expected), len(expected)):
        families.add(key)
    assert {key: families.pattern(key) for key in expected} == expected
