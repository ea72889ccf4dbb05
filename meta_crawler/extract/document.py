"""A page, parsed once, with the parts that several sources share."""

import weakref
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Namespace

from meta_crawler.extract import shells, xhtml
from meta_crawler.extract.content.prose import Prose
from meta_crawler.extract.limits import MAX_PAGE_BYTES, MAX_VALUES, within_limits
from meta_crawler.extract.links import PageLinks
from meta_crawler.extract.templates import fill_templates
from meta_crawler.extract.values.text import text_of
from meta_crawler.net.headers import Headers
from meta_crawler.net.queries import resolve_in
from meta_crawler.net.responses import XML_TYPES, parse_refresh
from meta_crawler.net.urls import page_key, resolve
from meta_crawler.patterns import pattern

_HEADER_LINK = pattern(r"""<([^<>]*)>((?:[^,"<]|"[^"]*")*)""")
_HEADER_PARAMETER = pattern(r""";\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))""")
_HOME_PAGE = pattern(r"[^/]+/(?:[a-z]{2}(?:[-_][A-Za-z]{2})?/?)?(?:(?:index|default)\.\w+)?")
_TELLING_LINKS = "link[rel]:not([rel=stylesheet], [rel^=pre]:not([rel^=prev]), [rel=dns-prefetch])"
_UNSEEN = ("script", "style", "template", "title", "desc")
_LONGEST_REL = 200


class Link(NamedTuple):
    """One relation of a link element, or of an entry of the Link header."""

    rel: str
    href: str
    # Gives the others, such as "type" and "hreflang", by name.
    attribute: Callable[[str], str | None]


class Document:
    """Raises PageTooLargeError past the limits."""

    def __init__(self, html: str | bytes, url: str | None, headers: Mapping[str, str]) -> None:
        self.url = url
        self.headers = headers if isinstance(headers, Headers) else Headers.from_plain(headers)
        charset = self.headers.charset
        if isinstance(html, str):
            html, charset = html.encode(errors="replace"), "utf-8"
        if self.headers.media_type in XML_TYPES and len(html) <= MAX_PAGE_BYTES:
            html, charset = xhtml.as_html(html), charset or xhtml.encoding_of(html)
        html = within_limits(html)
        self.markup = html
        self.tree = _parse(html, charset)
        self.encoding = self.tree.encoding or "UTF-8"
        # What a reader never sees leaves the tree, so that any element's text is visible text.
        self.unseen = _take_out_unseen(self.tree)
        self.scripts = [element for element in self.unseen if element.tag == "script"]
        self.json_ld_blocks = [
            script.text
            for script in self.scripts
            if "ld+json" in (script.attr("type") or "").lower()
        ]
        base = self.tree.select_one("base[href]")
        self.base_url = (resolve(base.attr("href") or "", url) if base else None) or url
        # Each meta tag's lower-case name and its value, in order, once for each name it has.
        self.meta_tags = _meta_tags(self.tree)
        self.meta: dict[str, list[str]] = {}
        for name, value in self.meta_tags:
            self.meta.setdefault(name, []).append(value)
        # For a rendered page, `meta` as it was before scripts ran, and its size then.
        self.sent_meta: dict[str, list[str]] = {}
        self.sent_size = len(html)
        self.titles = [
            tag.text for tag in self.tree.select("title") if tag.namespace is Namespace.HTML
        ]
        root = self.tree.root
        # As written.
        self.lang = (root and (root.attr("lang") or root.attr("xml:lang"))) or ""

    @cached_property
    def h1(self) -> list[tuple[Element, str]]:
        """Each h1 with its text. Unclosed ones repeat each other, so the page's size is a bound."""
        found, allowance = [], len(self.markup)
        for tag in self.tree.select("h1")[:MAX_VALUES]:
            found.append((tag, text := text_of(tag)))
            if (allowance := allowance - len(text)) < 0:
                break
        return found

    @cached_property
    def items(self) -> list[Element]:
        """The elements that open a microdata or RDFa item."""
        return self.tree.select("[itemscope], [typeof]")

    @cached_property
    def body(self) -> Element | None:
        return self.tree.select_one("body")

    @cached_property
    def prose(self) -> Prose:
        """Where the running text is, as far as can be told without a heading."""
        return Prose(self.body or Element("body"), None)

    @property
    def main_content(self) -> Element | None:
        return self.prose.core if self.prose else None

    @cached_property
    def is_home_page(self) -> bool:
        return bool(self.url and _HOME_PAGE.fullmatch(page_key(self.url)))

    def links(self, relations: frozenset[str]) -> list[Link]:
        """The link elements, then the entries of the Link header, with one of these relations."""
        found = [
            Link(rel, tag.attr("href") or "", tag.attr)
            for rel, tag in self._link_elements
            if rel in relations
        ]
        return found + self.header_links(relations) if "link" in self.headers else found

    @cached_property
    def _link_elements(self) -> list[tuple[str, Element]]:
        """Each with its relation, once for each that it has."""
        tags = self.tree.select(_TELLING_LINKS)
        return [(rel, tag) for tag in tags for rel in _relations(tag.attr("rel") or "")]

    def header_links(self, relations: frozenset[str]) -> list[Link]:
        found = []
        for href, rest in _HEADER_LINK.findall(",".join(self.headers.all("link"))):
            given = {name.lower(): a or b for name, a, b in _HEADER_PARAMETER.findall(rest)}
            # A header knows nothing of the base element.
            target = resolve(href, self.url) if self.base_url != self.url else href
            found += [
                Link(rel, target or href, given.get)
                for rel in given.get("rel", "").lower().split()
                if rel in relations
            ]
        return found

    @cached_property
    def page_links(self) -> PageLinks:
        # A proxy, so that the tree is freed with the document and not by the cycle collector.
        return PageLinks(weakref.proxy(self))

    def resolve(self, reference: str) -> str | None:
        """The http(s) URL that a browser requests for a link on this page; else None."""
        return resolve_in(self.encoding, reference, self.base_url)

    def refresh(self) -> tuple[float, str] | None:
        """The delay and target of a meta refresh. One that names no URL reloads the page."""
        if "refresh" not in self.meta:
            return None
        tags = self.tree.select("meta[http-equiv=refresh i]")
        # One that every browser obeys comes before one for those without scripts.
        plain = [tag for tag in tags if not tag.closest("noscript")]
        parsed = (parse_refresh(tag.attr("content") or "") for tag in plain or tags)
        if not (found := next(filter(None, parsed), None)):
            return None
        delay, reference = found
        if not plain and not shells.is_stub(self.tree, self.scripts, reference):
            return None
        target = self.resolve(reference) if reference else self.url
        return (delay, target) if target else None

    @cached_property
    def is_empty_shell(self) -> bool:
        """Whether the page has next to nothing to read until its scripts have run."""
        has_scripts = len(self.scripts) > len(self.json_ld_blocks)
        return has_scripts and self.body is not None and shells.is_empty_shell(self.body)

    def tag_names(self) -> set[str]:
        """The metadata tags that are present with a value."""
        names = {name for name, value in self.meta_tags if value.strip()}
        alternates = self.links(frozenset({"alternate"}))
        others = {
            "title": self.titles,
            "json-ld": self.json_ld_blocks,
            "canonical": [link.href for link in self.links(frozenset({"canonical"}))],
            "hreflang": [link.attribute("hreflang") or "" for link in alternates],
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


def _take_out_unseen(tree: turbohtml.Document) -> list[Element]:
    """By a plain walk, since `select` builds an index of the tree that each change discards."""
    unseen = []
    in_templates: set[Element] = set()
    templates = []
    for element in list(tree.iter_elements(_UNSEEN)):
        tag = element.tag
        if element in in_templates or (tag == "title" and not element.closest("svg")):
            continue
        if tag == "template":
            if element.attr("shadowrootmode") is None:
                in_templates.update(element.iter_elements(_UNSEEN))
            templates.append(element)
            continue
        if tag == "title" and (icon := element.closest("svg")):
            icon.attrs.setdefault("aria-label", element.text)
        elif tag == "script" and (kind := element.attr("type") or "").startswith("math/tex"):
            display = "block" if "display" in kind else "inline"
            element.insert_before(Element("math", {"alttext": element.text, "display": display}))
        unseen.append(element.extract())
    fill_templates(tree, templates)
    return unseen + [template.extract() for template in templates]


def _relations(written: str) -> list[str]:
    words = written[:_LONGEST_REL].lower().split()
    # An alternate style sheet is no version of the page.
    return [rel for rel in words if rel != "alternate"] if "stylesheet" in words else words


def _meta_tags(tree: turbohtml.Document) -> list[tuple[str, str]]:
    tags = []
    for tag in tree.select("meta"):
        name, role = tag.attr("name") or tag.attr("http-equiv"), tag.attr("property")
        value = tag.attr("content") or tag.attr("value") or ""
        if name:
            name = name.strip().lower()
            tags.append((name, value))
        if role:
            for each in role.lower().split():
                if each != name:
                    tags.append((each, value))
    return tags
