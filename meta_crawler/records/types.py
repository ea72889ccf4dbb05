"""The record: one shape for every page, in feeds and from the library."""

import time
from collections.abc import Callable
from functools import cache, lru_cache
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypedDict,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from meta_crawler.net.urls import origin_of
from meta_crawler.records.error_codes import ErrorCode

SCHEMA_VERSION = 3

FoundBy = Literal["start", "link", "sitemap", "folder"]
SourceName = Literal["open_graph", "twitter_card", "html_meta", "schema_org", "content"]
# A preview also takes values from the documents that a page names.
Origin = SourceName | Literal["oembed", "manifest"]


class Merged(NamedTuple):
    """The sources of a field of `result`, by priority, and the record schema that brought it."""

    sources: tuple[SourceName, ...]
    since: int = 1


# The order that users are promised.
_DECLARED_FIRST = Merged(("open_graph", "twitter_card", "html_meta", "schema_org", "content"))
_NOT_TWITTER = Merged(("open_graph", "schema_org", "html_meta", "content"))
# Open Graph comes before these, but keeps something else under the same names.
_RECORDING = Merged(("twitter_card", "html_meta", "schema_org", "content"), since=2)


class Fields(TypedDict):
    """What the merged result and each source alone have in common."""

    title: Annotated[str | None, _DECLARED_FIRST]
    summary: Annotated[str | None, _DECLARED_FIRST]
    image: Annotated[str | None, _DECLARED_FIRST]
    author: Annotated[str | None, _DECLARED_FIRST]
    language: Annotated[str | None, _DECLARED_FIRST]
    feed: Annotated[str | None, _DECLARED_FIRST]
    favicon: Annotated[str | None, _DECLARED_FIRST]
    keywords: Annotated[list[str], _DECLARED_FIRST]
    headline: Annotated[
        str | None, Merged(("content", "schema_org", "open_graph", "twitter_card", "html_meta"))
    ]
    authors: Annotated[
        list[str], Merged(("schema_org", "open_graph", "html_meta", "twitter_card", "content"))
    ]
    published: Annotated[str | None, _NOT_TWITTER]
    modified: Annotated[str | None, _NOT_TWITTER]
    site_name: Annotated[str | None, _NOT_TWITTER]
    canonical: Annotated[
        str | None, Merged(("html_meta", "open_graph", "twitter_card", "schema_org"))
    ]
    type: Annotated[str | None, Merged(("open_graph", "schema_org"))]


class Result(Fields):
    """A new field is one row here. Its key in each source, its merge and its CSV column follow."""

    icon: Annotated[str | None, Merged(("html_meta",), since=2)]
    video: Annotated[str | None, _RECORDING]
    audio: Annotated[str | None, _RECORDING]


FIELDS: dict[str, Merged] = {name: get_args(row)[1] for name, row in Result.__annotations__.items()}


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
    # The directive that keeps the page out of Google's index.
    noindex: str | None
    # For "robots", "canonical", "hreflang" and "language": the values that HTTP headers gave.
    from_headers: dict[str, list[str]]
    canonicals: list[str]
    hreflang: list[Alternate]
    icons: list[Icon]
    feeds: list[TypedLink]
    sitemaps: list[str]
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


class JsonLdError(TypedDict):
    """The first fault in a block. `block`, `line` and `column` count from 1, the last two in it.

    `index` is the block's place in `json_ld`, if it could be repaired. `before` and `after` are
    its text on either side of the fault.
    """

    block: int
    index: int | None
    line: int
    column: int
    problem: str
    before: str
    after: str


class SchemaOrg(Fields):
    json_ld: list[Any]
    json_ld_errors: list[JsonLdError]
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


class ChangedTag(TypedDict):
    """`tag` is "canonical" or "robots": what the server sent, and what scripts made of it."""

    tag: str
    sent: str | None
    rendered: str | None


class Rendered(TypedDict):
    """`added` names the tags that only scripts gave the page: "title", "og:image", "canonical"."""

    engine: str
    added: list[str]
    changed: list[ChangedTag]


class Embed(TypedDict):
    """A player to show in a frame. `url` is the frame's."""

    url: str
    type: str | None
    width: int | None
    height: int | None
    provider: str | None


class Section(TypedDict):
    """A heading and what stands under it up to the next: `text[start:end]`."""

    headings: list[str]
    anchor: str | None
    start: int
    end: int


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
    sections: list[Section]


def timestamp() -> str:
    """The present moment, in the form of `crawled_at`."""
    minutes, milliseconds = divmod(time.time_ns() // 1_000_000, 60_000)
    return f"{_minute(minutes)}:{milliseconds // 1000:02}.{milliseconds % 1000:03}Z"


@lru_cache(maxsize=1)
def _minute(since_1970: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M", time.gmtime(60 * since_1970))


@cache
def keys_of(shape: type) -> dict[str, Any]:
    """The type of each key of a part of the record. A source has each field that it may give."""
    keys = get_type_hints(shape)
    for source, its_shape in Sources.__annotations__.items():
        if shape is its_shape:
            of_result = keys_of(Result)
            keys |= {name: of_result[name] for name in FIELDS if source in FIELDS[name].sources}
    return keys


def _maker_of_blanks(shape: type) -> Callable[[], Any]:
    """Makes values of a TypedDict with every key present and nothing known."""
    nothing = dict.fromkeys(keys_of(shape))
    containers: dict[str, Callable[[], Any]] = {}
    for name, kind in keys_of(shape).items():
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
_NO_ORIGINS = dict.fromkeys(FIELDS)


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
