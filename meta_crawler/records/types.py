"""The record: one shape for every page, in feeds and from the library."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, TypedDict, get_origin, is_typeddict

from meta_crawler.net.urls import origin_of
from meta_crawler.records.error_codes import ErrorCode

SCHEMA_VERSION = 3

FoundBy = Literal["start", "link", "sitemap", "folder"]
SourceName = Literal["open_graph", "twitter_card", "html_meta", "schema_org", "content"]
# A preview also takes values from the documents that a page names.
Origin = SourceName | Literal["oembed", "manifest"]


class Fields(TypedDict):
    """What the merged result and each source alone have in common."""

    title: str | None
    summary: str | None
    image: str | None
    author: str | None
    language: str | None
    feed: str | None
    favicon: str | None
    keywords: list[str]
    headline: str | None
    authors: list[str]
    published: str | None
    modified: str | None
    site_name: str | None
    canonical: str | None
    type: str | None


class Result(Fields):
    icon: str | None
    video: str | None
    audio: str | None


class Media(TypedDict):
    url: str
    secure_url: str | None
    type: str | None
    width: int | None
    height: int | None
    alt: str | None


class OpenGraph(Fields):
    """`canonical` is og:url. `locale` is as written; `language` is its BCP 47 form."""

    locale: str | None
    locale_alternates: list[str]
    determiner: str | None
    images: list[Media]
    videos: list[Media]
    audio: list[Media]
    article: dict[str, Any]
    book: dict[str, Any]
    profile: dict[str, Any]
    music: dict[str, Any]
    video: dict[str, Any]
    product: dict[str, Any]


class TwitterCard(Fields):
    """`card` is kept even when it is no known card type."""

    card: str | None
    site: str | None
    site_id: str | None
    creator: str | None
    creator_id: str | None
    image_alt: str | None
    player: dict[str, Any]
    app: dict[str, Any]
    video: str | None
    audio: str | None


class Alternate(TypedDict):
    """An hreflang link. `language` is as written, valid or not."""

    language: str
    url: str


class Icon(TypedDict):
    url: str | None
    rel: str
    sizes: str | None
    type: str | None


class TypedLink(TypedDict):
    url: str
    type: str | None
    title: str | None


class HtmlMeta(Fields):
    """`favicon` is a declared icon only. `robots` holds lower-case directives, one an entry."""

    titles: list[str]
    descriptions: list[str]
    robots: list[str]
    robots_for_all: list[str]
    canonicals: list[str]
    hreflang: list[Alternate]
    icons: list[Icon]
    feeds: list[TypedLink]
    oembed: list[TypedLink]
    manifest: str | None
    amp: str | None
    theme_color: str | None
    h1: list[str]
    dublin_core: dict[str, list[str]]
    citation: dict[str, list[str]]
    icon: str | None
    video: str | None
    audio: str | None


class SchemaOrg(Fields):
    json_ld: list[Any]
    microdata: list[Any]
    rdfa: list[Any]
    main_entity: dict[str, Any] | None
    video: str | None
    audio: str | None


class Content(Fields):
    video: str | None
    audio: str | None


class Sources(TypedDict):
    open_graph: OpenGraph
    twitter_card: TwitterCard
    html_meta: HtmlMeta
    schema_org: SchemaOrg
    content: Content


class Links(TypedDict):
    deep: str | None
    shallow: str | None
    base: str | None


class CheckedImage(TypedDict):
    """What fetching a social image showed. `checked` is false when it may not be fetched."""

    url: str
    checked: bool
    status: int | None
    error: str | None
    type: str | None
    bytes: int | None
    width: int | None
    height: int | None


class Rendered(TypedDict):
    """`added` names the tags that only scripts gave the page: "title", "og:image", "canonical"."""

    engine: str
    added: list[str]


class Embed(TypedDict):
    """A player to show in a frame. `url` is the frame's."""

    url: str
    type: str | None
    width: int | None
    height: int | None
    provider: str | None


class Note(TypedDict):
    code: str
    source: str | None
    field: str | None
    value: str | None


class Record(TypedDict):
    schema: int
    url: str | None
    status: int | None
    error: str | None
    error_code: ErrorCode | None
    start_url: str | None
    crawled_at: str
    depth: int
    referrer: str | None
    found_by: FoundBy
    redirects: list[str]
    result: Result
    origin: dict[str, Origin | None]
    source: Sources
    meta: dict[str, str | list[str] | None]
    links: Links
    selected: dict[str, Any]
    images: list[CheckedImage]
    rendered: Rendered | None
    notes: list[Note]
    content_type: str | None
    text: str | None
    embed: Embed | None


def timestamp() -> str:
    """The present moment, in the form of `crawled_at`."""
    minutes, milliseconds = divmod(time.time_ns() // 1_000_000, 60_000)
    return f"{_minute(minutes)}:{milliseconds // 1000:02}.{milliseconds % 1000:03}Z"


@lru_cache(maxsize=1)
def _minute(since_1970: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M", time.gmtime(60 * since_1970))


def _maker_of_blanks(shape: type) -> Callable[[], Any]:
    """Makes values of a TypedDict with every key present and nothing known."""
    nothing = dict.fromkeys(shape.__annotations__)
    containers: dict[str, Callable[[], Any]] = {}
    for name, kind in shape.__annotations__.items():
        origin: Any = get_origin(kind)
        if is_typeddict(kind):
            containers[name] = _maker_of_blanks(kind)
        elif origin in (list, dict):
            containers[name] = origin

    def make() -> dict[str, Any]:
        blank = nothing.copy()
        for name, make_empty in containers.items():
            blank[name] = make_empty()
        return blank

    return make


_blank_keys = _maker_of_blanks(Record)
_NO_ORIGINS = dict.fromkeys(Result.__annotations__)


def blank_record() -> Record:
    record: Record = _blank_keys()
    record["origin"] = _NO_ORIGINS.copy()
    return record


def new_record(url: str | None, status: int | None = None) -> Record:
    """The record of a lone page that says nothing; extraction and the crawl fill it in."""
    record = blank_record()
    record.update(
        {
            "schema": SCHEMA_VERSION,
            "url": url,
            "status": status,
            "start_url": url,
            "crawled_at": timestamp(),
            "depth": 0,
            "found_by": "start",
        }
    )
    if url:
        shallow = url.partition("#")[0].partition("?")[0]
        record["links"] = {"deep": url, "shallow": shallow, "base": origin_of(url)}
    return record
