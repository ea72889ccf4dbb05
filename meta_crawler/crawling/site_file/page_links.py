"""Every link of a page. Most repeat from page to page, and then cost one look-up."""

import re
from typing import NamedTuple

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.crawling.site_file.written_links import role_of, written_links
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import origin_of, resolve, stands_for_an_email
from meta_crawler.records.site_file.ids import SharedRow, row_id

_NEEDS_ESCAPES = re.compile(r"[^!#-;=?-_a-~]")
_FROM_THE_ROOT = ("/", "http://", "https://", "mailto:", "tel:")
_LONGEST_TEXT = 200
_MOST_REMEMBERED = 100_000
_NO_LINK = 0


class _Known(NamedTuple):
    """What the hrefs that are relative to one place have turned out to be."""

    # By the hash of the link as it is written, which is quicker to compare and to keep.
    form_ids: dict[int, int]
    # By the href without its fragment, and whether a crawl follows such a link.
    target_ids: dict[tuple[str, bool], int]


class LinkReader:
    def __init__(self, log: UrlLog) -> None:
        self._log = log
        self._known: dict[tuple[str | None, ...], _Known] = {}
        self._remembered = 0

    def outline_id(self, document: Document, visit: Visit) -> int:
        """Spool the page's links and the ids of its elements."""
        select = document.tree.select
        names = [element.attr("id") for element in select("[id]")]
        names += [a.attr("name") for a in select("a[name]")]
        outline = sorted(self._form_ids(document, visit)), list(dict.fromkeys(names))
        return self._log.spool.add_shared("outlines", outline)

    def _places(self, document: Document, visit: Visit) -> list[_Known]:
        """For hrefs from the root, from the folder, from its parent, and into the page itself."""
        if self._remembered > _MOST_REMEMBERED:
            self._known.clear()
            self._remembered = 0
        self._remembered += 2
        base = document.base_url or visit.url
        folder = base.partition("?")[0].rpartition("/")[0]
        parent = folder.rpartition("/")[0] if folder.count("/") > 2 else folder
        # A base element sends even a bare fragment to another page.
        itself = () if base == visit.url else (base, "#")
        context = visit.home, origin_of(visit.url), document.tree.encoding
        return [
            self._known.setdefault((*context, *place), _Known({}, {}))
            for place in ((origin_of(base),), (folder, "."), (parent, ".."), itself)
        ]

    def _form_ids(self, document: Document, visit: Visit) -> set[int]:
        links = written_links(document)
        written = dict(zip(map(hash, links), links, strict=True))
        unknown = set(written)
        places = on_site, in_folder, in_parent, in_page = self._places(document, visit)
        ids: set[int] = set()
        for known in places:
            repeated = known.form_ids.keys() & unknown
            ids.update(map(known.form_ids.__getitem__, repeated))
            unknown -= repeated
        self._remembered += len(unknown)
        here_only = _Known({}, {})
        itself = in_page if document.base_url == visit.url else None
        forms: dict[int, SharedRow] = {}
        for link in unknown:
            href, text, rel, element = written[link]
            if href is None:
                continue
            reference, mark, fragment = href.partition("#")
            if not reference:
                known = in_page if mark else here_only
            elif reference.startswith(_FROM_THE_ROOT):
                known = on_site
            elif reference.startswith("../"):
                known = in_parent
            else:
                known = in_folder if reference[0] > " " and reference[0] != "?" else here_only
            role = "anchor" if element == "a" else role_of(element, rel)
            target_id = None
            if known is not itself:
                key = reference + mark, role != "asset" or element == "iframe"
                if (target_id := known.target_ids.get(key)) is None:
                    target_id = known.target_ids[key] = self._target_id(*key, document, visit)
                if target_id == _NO_LINK:
                    known.form_ids[link] = _NO_LINK
                    continue
            if fragment and _NEEDS_ESCAPES.search(fragment):
                fragment = (resolve(f"#{fragment}", visit.url) or "").partition("#")[2]
            text, rel = text and tidy(text)[:_LONGEST_TEXT], tidy(rel).lower() if rel else None
            form = target_id, fragment or None, href, text, rel, element, role
            known.form_ids[link] = number = row_id(form)
            forms[number] = form
        self._log.spool.add_all_shared("link_forms", forms)
        ids.update(forms)
        ids.discard(_NO_LINK)
        return ids

    def _target_id(self, reference: str, is_followed: bool, page: Document, visit: Visit) -> int:
        url = page.resolve(reference)
        if not url and has_web_scheme(reference.strip()):
            return self._log.malformed(reference.strip().removesuffix("#"), visit)
        if not url or stands_for_an_email(url):
            return _NO_LINK
        return self._log.meet(url, visit, is_followed=is_followed)
