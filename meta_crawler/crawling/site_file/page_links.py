"""Every link of a page. Most repeat from page to page, and then cost one hash and one look-up."""

import re
from functools import lru_cache
from itertools import filterfalse

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.crawling.site_file.written_links import role_of, written_links
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import folder_of, origin_of, resolve, stands_for_an_email
from meta_crawler.records.site_file.ids import Row, row_id, row_ids

_NEEDS_ESCAPES = re.compile(r"[^!#-;=?-_a-~]")
_FROM_THE_ROOT = ("/", "http://", "https://", "mailto:", "tel:")
_LONGEST_TEXT = 200
_MOST_REMEMBERED = 300_000
_MOST_LEVELS = 6
_NO_LINK = 0
# The place of a link into the page that has it, whichever that is.
_ITSELF = 0


class _Places:
    """Numbers for what a page's hrefs are relative to. One href in one place is one link."""

    def __init__(self, document: Document, visit: Visit) -> None:
        base = document.base_url or visit.url
        context = visit.home, origin_of(visit.url), document.encoding
        *self._folders, self._root = _upwards(context, folder_of(base))
        self._page = row_id((*context, base, visit.url))
        # A base element sends even a bare fragment to another page.
        self._of_fragment = _ITSELF if base == visit.url else self._page

    def of(self, hrefs: list[str]) -> list[int]:
        root = self._root
        return [root if href.startswith(_FROM_THE_ROOT) else self._relative(href) for href in hrefs]

    def _relative(self, href: str) -> int:
        if (first := href[:1]) == "#":
            return self._of_fragment
        if first == ".":
            folders, up = self._folders, 0
            while up + 1 < len(folders) and href.startswith("../", 3 * up):
                up += 1
            return folders[up]
        # Without its slashes, even "https:" may mean this page.
        is_of_page = first <= " " or first == "?" or (first in "hH" and ":" in href)
        return self._page if is_of_page else self._folders[0]


@lru_cache(maxsize=16)
def _upwards(context: Row, folder: str) -> list[int]:
    """The places of a folder, of the first few above it, and of the root."""
    above = (folder_of(folder, up=up) for up in range(_MOST_LEVELS))
    return [row_id((*context, each)) for each in (*above, origin_of(folder))]


class LinkReader:
    def __init__(self, log: UrlLog) -> None:
        self._log = log
        self._met: set[int] = set()
        self._not_links: set[int] = set()
        # By the hash of the place, the href without its fragment, and whether a crawl follows it.
        self._target_ids: dict[int, int] = {}

    def outline_id(self, document: Document, visit: Visit) -> int:
        """Spool the page's links and the ids of its elements."""
        select = document.tree.select
        names = [element.attr("id") for element in select("[id]")]
        names += [a.attr("name") for a in select("a[name]")]
        form_ids, names = self._form_ids(document, visit), list(dict.fromkeys(names))
        # By their sum, the same links in another order are the same outline.
        number = row_id((hex(sum(form_ids)), names))
        if number not in self._met:
            self._met.add(number)
            self._log.spool.add_shared("outlines", [(number, form_ids, names)])
        return number

    def _form_ids(self, document: Document, visit: Visit) -> list[int]:
        """Spools the forms that are new."""
        met, target_ids = self._met, self._target_ids
        if len(met) > _MOST_REMEMBERED:
            for each in (met, target_ids, self._not_links):
                each.clear()
        links = written_links(document)
        places = _Places(document, visit).of([link[0] for link in links])
        ids = row_ids(links, places)
        forms = []
        for number, place, link in zip(ids, places, links, strict=True):
            if number in met:
                continue
            met.add(number)
            href, text, rel, element = link
            reference, mark, fragment = href.partition("#")
            role = "anchor" if element == "a" else role_of(element, rel)
            target_id = None
            if place != _ITSELF:
                is_followed = role != "asset" or element == "iframe"
                key = hash((place, reference, mark, is_followed))
                if (target_id := target_ids.get(key)) is None:
                    target_id = self._target_id(reference + mark, is_followed, document, visit)
                    target_ids[key] = target_id
                if target_id == _NO_LINK:
                    self._not_links.add(number)
                    continue
            if fragment and _NEEDS_ESCAPES.search(fragment):
                fragment = (resolve(f"#{fragment}", visit.url) or "").partition("#")[2]
            text, rel = text and tidy(text)[:_LONGEST_TEXT], tidy(rel).lower() if rel else None
            forms.append((number, target_id, fragment or None, href, text, rel, element, role))
        self._log.spool.add_shared("link_forms", forms)
        return list(filterfalse(self._not_links.__contains__, dict.fromkeys(ids)))

    def _target_id(self, reference: str, is_followed: bool, page: Document, visit: Visit) -> int:
        url = page.resolve(reference)
        if not url and has_web_scheme(reference.strip()):
            return self._log.malformed(reference.strip().removesuffix("#"), visit)
        if not url or stands_for_an_email(url):
            return _NO_LINK
        return self._log.meet(url, visit, is_followed=is_followed)
