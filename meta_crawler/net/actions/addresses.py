"""The parts of a URL that tell an action from a page about one."""

import re
from functools import cached_property
from urllib.parse import parse_qsl, unquote

from meta_crawler.net.urls import host_of, origin_of, without_fragment
from meta_crawler.patterns import pattern

_STATIC_FILE = pattern(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|m?js|map|wasm|woff2?|ttf|mp[34]|webm|pdf|zip|txt)$",
    re.IGNORECASE,
)
_ENDING = pattern(
    r"\.(?:(?P<html>[sx]?html?|md)|php\d?|as[hp]x?|js[pf]?|do|action|cgi|pl|cfm|json)$",
    re.IGNORECASE,
)
# Below these, a verb at any depth is a page's subject.
_MANUAL = pattern(
    r"docs?|documentation|dokumentation|manuals?|man\d?|handbook|handbuch|guides?|ref|reference"
    r"|api-?(?:docs|reference)|help|hilfe|aide|ayuda|faqs?|kb|tutorials?|how-?tos?|learn|glossary"
    r"|dictionary|library|commands|statements|sql|methods|functions|operators|keywords|cli"
    r"|tags?|tagged|category|search",
    re.IGNORECASE,
)
# Right below these it is a title. Further down it is done to the article.
_ARTICLES = pattern(r"blog|news|articles|stories|support|wiki", re.IGNORECASE)
_MANUAL_HOSTS = ("docs.", "doc.", "developer.", "developers.", "help.", "learn.")
_DATE = pattern(r"/(?:19|20)\d\d/[01]?\d(?:/[0-3]?\d)?(?=/)")
_ID = pattern(r"\d+(?::\d+)?|(?=.*\d)[0-9a-fA-F-]{8,}|(?=.*\d)[A-Za-z0-9]{16,}|\S+@\S+\.\w+")
_ID_NAME = pattern(r"(?:.*[\W_]|[a-z]?)ids?(?:[\W_].*)?|.*(?:token|key|hash)|e?mail|item|sku|user")
_CHOOSES_A_VIEW = pattern(r"p|paged?|page_id|start|offset|v|ver|version|year|tabs?|lang|utm_\w+")
SEARCH_PARAMETERS = frozenset({"q", "s", "query", "search", "highlight", "tag", "term", "keyword"})


class Address:
    """`segments` are those of the decoded path, with no file ending. A date reads as `news`."""

    def __init__(self, url: str) -> None:
        self.url = without_fragment(url)
        path, _, query = self.url[len(origin_of(url)) :].partition("?")
        self.pairs = parse_qsl(query, keep_blank_values=True) if query else []
        path = unquote(path.partition(";")[0])
        self.is_static = bool(_STATIC_FILE.search(path))
        ending = _ENDING.search(path)
        self.is_html = bool(ending and ending["html"])
        self.is_script = bool(ending) and not self.is_html
        path = path[: ending.start()] if ending else path
        self.segments = [each for each in _DATE.sub("/news", path).split("/") if each]
        if self.segments[-1:] == ["index"]:
            self.segments.pop()

    @cached_property
    def has_id_parameter(self) -> bool:
        """Whether the query names a thing to act on."""
        return any(
            value and (_ID_NAME.fullmatch(name) or name.endswith("id") or _ID.fullmatch(value))
            for name, value in ((name.lower(), value) for name, value in self.pairs)
            if not _CHOOSES_A_VIEW.fullmatch(name)
        )

    def is_id(self, place: int) -> bool:
        return 0 <= place < len(self.segments) and bool(_ID.fullmatch(self.segments[place]))

    def is_in_manual(self, place: int) -> bool:
        is_search = any(name in SEARCH_PARAMETERS for name, _ in self.pairs) and not self.segments
        return (
            is_search
            or host_of(self.url).startswith(_MANUAL_HOSTS)
            or any(map(_MANUAL.fullmatch, self.segments[:place]))
        )

    def is_title(self, place: int) -> bool:
        """Whether the segment there stands where a page's subject does."""
        before = self.segments[place - 1] if place > 0 else ""
        return bool(_ARTICLES.fullmatch(before)) or self.is_in_manual(place)
