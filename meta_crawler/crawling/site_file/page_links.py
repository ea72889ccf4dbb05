"""Every link of a page. Most repeat from page to page, and then cost one hash and one look-up."""

import re
from itertools import filterfalse

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.extract.document import Document
from meta_crawler.extract.links import role_of
from meta_crawler.extract.new_links import SAME_PAGE, HrefBases
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import resolve, stands_for_an_email
from meta_crawler.records.site_file.ids import row_id, row_ids

_NEEDS_ESCAPES = re.compile(r"[^!#-;=?-_a-~]")
_LONGEST_TEXT = 200
_MOST_REMEMBERED = 300_000
_NO_LINK = 0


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
        links = document.page_links.written()
        bases = HrefBases(visit.home, visit.url, document.base_url or visit.url, document.encoding)
        places = bases.of([link[0] for link in links])
        ids = row_ids(links, places)
        forms = []
        for number, place, link in zip(ids, places, links, strict=True):
            if number in met:
                continue
            met.add(number)
            href, text, rel, element = link
            reference, mark, fragment = href.partition("#")
            role = role_of(element, rel)
            target_id = None
            if place != SAME_PAGE:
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
