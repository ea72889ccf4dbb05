"""Every link of a page. Most repeat from page to page, and then cost one look-up."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson
from turbohtml import Element

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.urls import origin_of, resolve, stands_for_an_email
from meta_crawler.records.site_file.ids import content_id

# The href, text and rel as they stand in the page, and the element.
Written = tuple[str | None, str | None, str | None, str]

_ROLES = {"a": "anchor", "area": "anchor", "frame": "anchor"}
_SOURCE_ATTRIBUTES = {
    **dict.fromkeys(("frame", "iframe", "source", "track", "audio", "embed"), ("src",)),
    "video": ("src", "poster"),
    "object": ("data",),
}
_ASSET_RELATIONS = frozenset(
    {"stylesheet", "icon", "apple-touch-icon", "mask-icon", "manifest", "preload", "modulepreload"}
)
_LINKED_RELATIONS = _ASSET_RELATIONS | {"next", "prev", "previous"}
_DECORATION = ("presentation", "none")
_NEEDS_ESCAPES = re.compile(r"[^!#-;=?-_a-~]")
_FROM_THE_ROOT = ("/", "http://", "https://", "mailto:", "tel:")
_LONGEST_TEXT = 200
_MOST_REMEMBERED = 100_000
_NO_LINK = 0


class _Known(NamedTuple):
    """What hrefs of one kind have turned out to be: whole links, and URLs without a fragment."""

    forms: dict[Written, int]
    targets: dict[tuple[str, bool], int | None]


class LinkReader:
    def __init__(self, log: UrlLog) -> None:
        self._log = log
        # By what the hrefs were relative to.
        self._known: dict[tuple[str | None, ...], _Known] = {}
        self._remembered = 0

    def outline_id(self, document: Document, visit: Visit) -> int:
        """Spool the page's links and the ids of its elements."""
        tree = document.tree
        written: list[Written] = [
            (a.attr("href"), a.text.strip() or _label(a), a.attr("rel"), "a")
            for a in tree.select("a")
        ]
        written += _other_links(document)
        names = [element.attr("id") for element in tree.select("[id]")]
        names += [a.attr("name") for a in tree.select("a[name]")]
        outline = {
            "form_ids": sorted(self._form_ids(set(written), document, visit)),
            "element_ids": list(dict.fromkeys(names)),
        }
        return self._add("outlines", outline)

    def _form_ids(self, written: set[Written], document: Document, visit: Visit) -> set[int]:
        if self._remembered > _MOST_REMEMBERED:
            self._known.clear()
            self._remembered = 0
        base = document.base_url or visit.url
        folder = base.partition("?")[0].rpartition("/")[0]
        parent = folder.rpartition("/")[0] if folder.count("/") > 2 else folder
        context = visit.home, origin_of(visit.url), document.tree.encoding
        on_site, in_folder, in_parent, in_page = (
            self._known.setdefault((*context, *place), _Known({}, {}))
            for place in ((origin_of(base),), (folder, "."), (parent, ".."), ())
        )
        self._remembered += 2
        shared = [on_site, in_folder, in_parent, *([in_page] if base == visit.url else [])]
        ids: set[int] = set()
        for known in shared:
            if repeated := written & known.forms.keys():
                ids.update(map(known.forms.__getitem__, repeated))
                written -= repeated
        here_only = _Known({}, {})
        for link in written:
            if (href := link[0]) is None:
                continue
            if href.startswith(_FROM_THE_ROOT):
                known = on_site
            elif href.startswith("../"):
                known = in_parent
            elif href[:1].isalnum() or href.startswith((".", "_")):
                known = in_folder
            else:
                known = in_page if href.startswith("#") and base == visit.url else here_only
            known.forms[link] = number = self._new_form(
                link, known, known is in_page, document, visit
            )
            ids.add(number)
        self._remembered += len(written)
        return ids - {_NO_LINK}

    def _new_form(
        self, link: Written, known: _Known, is_in_page: bool, document: Document, visit: Visit
    ) -> int:
        href, text, rel, element = link
        assert href is not None
        rel = tidy(rel.lower()) or None if rel else None
        role = _ROLES.get(element, "asset")
        if element == "link" and _ASSET_RELATIONS.isdisjoint((rel or "").split()):
            role = "hint"
        reference, _, fragment = href.partition("#")
        target = None
        if not is_in_page:
            key = reference + "#" * bool(fragment), role != "asset" or element == "iframe"
            if key not in known.targets:
                known.targets[key] = self._target(*key, document, visit)
            if (target := known.targets[key]) is None:
                return _NO_LINK
        if _NEEDS_ESCAPES.search(fragment):
            fragment = (resolve(f"#{fragment}", visit.url) or "").partition("#")[2]
        form = {
            "target_id": target,
            "fragment": fragment or None,
            "href": href,
            "text": text and tidy(text[: 10 * _LONGEST_TEXT])[:_LONGEST_TEXT],
            "rel": rel,
            "element": element,
            "role": role,
        }
        return self._add("link_forms", form)

    def _target(
        self, reference: str, is_followed: bool, document: Document, visit: Visit
    ) -> int | None:
        url = document.resolve(reference)
        if not url or stands_for_an_email(url):
            return None
        return self._log.meet(url, visit, is_followed=is_followed)

    def _add(self, table: str, row: dict[str, Any]) -> int:
        row["id"] = number = content_id(orjson.dumps(row))
        self._log.spool.add(table, row)
        return number


def _label(anchor: Element) -> str:
    """What stands for the text of a link that has none."""
    picture = anchor.select_one("img[alt]")
    return (picture and picture.attr("alt")) or anchor.attr("aria-label") or ""


def _other_links(document: Document) -> Iterator[Written]:
    select = document.tree.select
    for tag in select("area"):
        yield tag.attr("href"), tag.attr("alt") or "", tag.attr("rel"), "area"
    for tag in select("img"):
        source = tag.attr("src")
        if not source or source.startswith("data:"):
            # A script puts the picture in place as it comes into view.
            source = tag.attr("data-src")
        yield source or None, _alternative_text(tag), None, "img"
        yield from _candidates(tag)
    for tag in select("source"):
        yield from _candidates(tag)
    for name, attributes in _SOURCE_ATTRIBUTES.items():
        for tag in select(name):
            yield from ((tag.attr(each) or None, None, None, name) for each in attributes)
    for tag in document.scripts:
        yield tag.attr("src") or None, None, None, "script"
    for tag in select("link"):
        rel = tag.attr("rel") or ""
        if not _LINKED_RELATIONS.isdisjoint(rel.lower().split()):
            yield tag.attr("href") or None, None, rel, "link"


def _alternative_text(image: Element) -> str | None:
    if (alt := image.attr("alt")) is not None:
        return alt
    is_decoration = image.attr("aria-hidden") == "true" or image.attr("role") in _DECORATION
    return "" if is_decoration else image.attr("aria-label")


def _candidates(image: Element) -> list[Written]:
    if not image.attr("srcset"):
        return []
    return [
        (link.url, None, None, "srcset") for link in image.links() if link.attribute == "srcset"
    ]
