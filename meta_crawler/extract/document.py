"""A page, parsed once, with the parts that several sources share."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Namespace

from meta_crawler.extract.content.regions import is_never_content
from meta_crawler.extract.limits import MAX_VALUES, enforce_limits
from meta_crawler.extract.values.text import text_of
from meta_crawler.net.urls import page_key, resolve

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_HEADER_LINK = re.compile(r"""<([^<>]*)>((?:[^,"<]|"[^"]*")*)""")
_HEADER_PARAMETER = re.compile(r""";\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))""")
_HOME_PAGE = re.compile(r"[^/]+/(?:[a-z]{2}(?:[-_][A-Za-z]{2})?/?)?(?:(?:index|default)\.\w+)?")
_TELLING_LINKS = "link[rel]:not([rel=stylesheet], [rel^=pre]:not([rel^=prev]), [rel=dns-prefetch])"
_PAGING = frozenset({"next", "prev", "previous"})
_LONGEST_REL = 200
_SHELL_TEXT_LENGTH = 80
# Where a framework mounts its application.
_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app], [ng-view], [ui-view]"
)
_LOADING = re.compile(r"\W*(?:(?:loading|please wait)\b.{0,40})?", re.IGNORECASE)


class Link(NamedTuple):
    """One relation of a link element, or of an entry of the Link header."""

    rel: str
    href: str
    type: str | None
    title: str | None
    hreflang: str | None
    sizes: str | None


class Document:
    """`headers` has lower-case names. Raises PageTooLargeError past the limits."""

    def __init__(self, html: str | bytes, url: str | None, headers: Mapping[str, str]) -> None:
        charset: str | None = "utf-8"
        if isinstance(html, str):
            html = html.encode(errors="replace")
        else:
            declared = _CHARSET.search(headers.get("content-type", ""))
            charset = declared[1] if declared else None
        enforce_limits(html)
        self.url = url
        self.headers = headers
        self.markup = html
        self.tree = _parse(html, charset)
        # What a reader never sees leaves the tree, so that any element's text is visible text.
        if self.tree.select_one("template"):
            self.tree.remove("template:not([shadowrootmode])")
        self.json_ld_blocks = [tag.text for tag in self.tree.select("script[type*='ld+json' i]")]
        unseen = [self.tree.select(name) for name in ("script", "style", "svg title", "desc")]
        self._has_scripts = len(unseen[0]) > len(self.json_ld_blocks)
        for element in chain.from_iterable(unseen):
            element.extract()
        base = self.tree.select_one("base[href]")
        self.base_url = (resolve(base.attr("href") or "", url) if base else None) or url
        # Each meta tag's lower-case name and its value, in order, once for each name it has.
        self.meta_tags = _meta_tags(self.tree)
        self.meta: dict[str, list[str]] = {}
        for name, value in self.meta_tags:
            self.meta.setdefault(name, []).append(value)
        self.titles = [
            tag.text for tag in self.tree.select("title") if tag.namespace is Namespace.HTML
        ]
        root = self.tree.root
        # As written.
        self.lang = (root and (root.attr("lang") or root.attr("xml:lang"))) or ""

    @cached_property
    def h1(self) -> list[tuple[Element, str]]:
        """Each h1 with its text."""
        return [(tag, text_of(tag)) for tag in self.tree.select("h1")[:MAX_VALUES]]

    @cached_property
    def items(self) -> list[Element]:
        """The elements that open a microdata or RDFa item."""
        return self.tree.select("[itemscope], [typeof]")

    @cached_property
    def body(self) -> Element | None:
        return self.tree.select_one("body")

    @cached_property
    def main_content(self) -> Element | None:
        main = self.tree.main_content()
        return None if main is None or is_never_content(main) else main

    @cached_property
    def is_home_page(self) -> bool:
        return bool(self.url and _HOME_PAGE.fullmatch(page_key(self.url)))

    def links(self, relations: frozenset[str]) -> list[Link]:
        """The link elements, then the entries of the Link header, with one of these relations."""
        found = []
        for tag in self.tree.select(_TELLING_LINKS):
            words = (tag.attr("rel") or "")[:_LONGEST_REL].lower().split()
            for rel in words:
                if rel in relations and not (rel == "alternate" and "stylesheet" in words):
                    details = map(tag.attr, Link._fields[2:])
                    found.append(Link(rel, tag.attr("href") or "", *details))
        for href, rest in _HEADER_LINK.findall(self.headers.get("link", "")):
            given = {name.lower(): a or b for name, a, b in _HEADER_PARAMETER.findall(rest)}
            # A header knows nothing of the base element.
            target = resolve(href, self.url) if self.base_url != self.url else href
            found += [
                Link(rel, target or href, *map(given.get, Link._fields[2:]))
                for rel in given.get("rel", "").lower().split()
                if rel in relations
            ]
        return found

    def hrefs(self) -> list[str]:
        """Where the page leads, as written: anchors, frames and its next and previous pages."""
        select = self.tree.select
        found = [tag.attr("href") for tag in select("a")]
        found += [tag.attr("href") for tag in select("area")]
        found += [tag.attr("src") for tag in select("frame")]
        found += [link.href for link in self.links(_PAGING)]
        return list(filter(None, found))

    def refresh(self) -> tuple[float, str] | None:
        """The delay and target of a meta refresh. One that names no URL reloads the page."""
        if "refresh" not in self.meta or not (found := self.tree.meta_refresh()):
            return None
        delay, reference = found
        target = resolve(reference, self.base_url) if reference else self.url
        return (delay, target) if target else None

    def is_empty_shell(self) -> bool:
        """Whether the page has next to nothing to read until its scripts have run."""
        body = self.body
        if not self._has_scripts or body is None:
            return False
        text = _text_outside_noscript(body)
        if len(text) > _SHELL_TEXT_LENGTH:
            return False
        if _LOADING.fullmatch(text):
            return True
        return any(_LOADING.fullmatch(mount.text) for mount in body.select(_MOUNT_POINTS))

    def tag_names(self) -> set[str]:
        """The metadata tags that are present with a value."""
        names = {name for name, value in self.meta_tags if value.strip()}
        others = {
            "title": self.titles,
            "json-ld": self.json_ld_blocks,
            "canonical": [link.href for link in self.links(frozenset({"canonical"}))],
            "hreflang": [link.hreflang or "" for link in self.links(frozenset({"alternate"}))],
        }
        return names | {name for name, values in others.items() if any(map(str.strip, values))}


def _parse(markup: bytes, charset: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(
            markup,
            encoding=charset,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
    except LookupError:
        # Browsers ignore a charset that they do not know.
        return _parse(markup, None)


def _meta_tags(tree: turbohtml.Document) -> list[tuple[str, str]]:
    tags = []
    for tag in tree.select("meta"):
        attribute = tag.attr
        name, role = attribute("name") or attribute("http-equiv"), attribute("property")
        value = attribute("content") or attribute("value") or ""
        if name:
            name = name.strip().lower()
            tags.append((name, value))
        if role:
            for each in role.lower().split():
                if each != name:
                    tags.append((each, value))
    return tags


def _text_outside_noscript(body: Element) -> str:
    """The start of the body's text: enough to tell whether there is more than a shell has."""
    text = ""
    for node in body.descendants:
        if isinstance(node, turbohtml.Text) and (words := node.data.strip()):
            if node.parent and not node.parent.closest("noscript"):
                text += words + " "
            if len(text) > _SHELL_TEXT_LENGTH:
                break
    return text
