"""Choose each field of the result from the sources."""

from datetime import datetime, timedelta, timezone
from typing import Any

from meta_crawler.extract.names import is_personal_name
from meta_crawler.extract.titles import Site, site_called
from meta_crawler.record import Record, SourceName, Sources
from meta_crawler.urls import host_of

# The order that users are promised.
_DECLARED_FIRST: tuple[SourceName, ...] = (
    *("open_graph", "twitter_card", "html_meta", "schema_org", "content"),
)
PRIORITY: dict[str, tuple[SourceName, ...]] = {
    **dict.fromkeys(
        ("title", "summary", "image", "author", "language", "feed", "favicon", "keywords"),
        _DECLARED_FIRST,
    ),
    "headline": ("content", "schema_org", "open_graph", "twitter_card", "html_meta"),
    "authors": ("schema_org", "open_graph", "html_meta", "twitter_card", "content"),
    "published": ("open_graph", "schema_org", "html_meta", "content"),
    "modified": ("open_graph", "schema_org", "html_meta", "content"),
    "site_name": ("open_graph", "schema_org", "html_meta"),
    "canonical": ("html_meta", "open_graph", "twitter_card", "schema_org"),
    "type": ("open_graph", "schema_org"),
}
_UTC = "+00:00"
_ZONE_STEP = timedelta(minutes=30)
_WIDEST_OFFSET = timedelta(hours=14)


def values_of(sources: Sources, field: str) -> dict[SourceName, Any]:
    """What each source that gives a field says, in order of priority."""
    by_name: Any = sources
    return {name: value for name in PRIORITY[field] if (value := by_name[name][field])}


def site_of(url: str | None, sources: Sources) -> Site:
    names = tuple(values_of(sources, "site_name").values())
    return site_called(names, url and host_of(url), sources["html_meta"]["title"])


def named_people(names: list[str], site: Site) -> list[str]:
    """The full names: neither user names nor the site itself."""
    return [name for name in names if is_personal_name(name) and not site.is_mentioned(name)]


def merge(record: Record) -> None:
    sources: Any = record["source"]
    result: Any = record["result"]
    origin = record["origin"]
    site = site_of(record["url"], sources)
    for name in _DECLARED_FIRST[:-1]:
        if title := sources[name]["title"]:
            sources[name]["headline"] = site.without_name(title)
    for field, order in PRIORITY.items():
        for name in order:
            if value := sources[name][field]:
                result[field], origin[field] = value, name
                break
    better = {
        "author": origin["author"] == "twitter_card" and _past_the_publisher(sources),
        "headline": origin["headline"] != "content" and _past_the_site(sources, site),
        "authors": _fullest_byline(sources, site),
        "published": _in_own_offset(values_of(sources, "published")),
        "modified": _in_own_offset(values_of(sources, "modified")),
    }
    for field, found in better.items():
        if found:
            origin[field], result[field] = found


def _past_the_publisher(sources: Sources) -> tuple[SourceName, str] | None:
    """A twitter:creator that repeats twitter:site names the publisher, so it comes last."""
    card = sources["twitter_card"]
    creator, site = (
        (handle or "").lstrip("@").lower() for handle in (card["creator"], card["site"])
    )
    others = (pair for pair in values_of(sources, "author").items() if pair[0] != "twitter_card")
    return next(others, None) if creator == site else None


def _past_the_site(sources: Sources, site: Site) -> tuple[SourceName, str] | None:
    headlines = values_of(sources, "headline").items()
    return next((pair for pair in headlines if not site.is_named(pair[1])), None)


def _fullest_byline(sources: Sources, site: Site) -> tuple[SourceName, list[str]] | None:
    """People come before the site or a user name, and a whole list before its first name."""
    best: tuple[SourceName, list[str]] | None = None
    for source, names in values_of(sources, "authors").items():
        if best and len(names) <= len(best[1]):
            continue
        people = named_people(names, site)
        if people and (not best or set(best[1]) < set(people)):
            best = source, [name for name in names if not site.is_named(name)]
    return best


def _in_own_offset(dates: dict[SourceName, str]) -> tuple[SourceName, str] | None:
    """A time in UTC, moved to the publisher's zone if another source shows the local time."""
    if len(dates) < 2:
        return None
    (source, first), *others = dates.items()
    if not first.endswith(_UTC):
        return None
    moment = datetime.fromisoformat(first)
    for _, other in others:
        if "T" in other and not other.endswith(_UTC):
            local = datetime.fromisoformat(other)
            offset = local.replace(second=0, tzinfo=None) - moment.replace(second=0, tzinfo=None)
            is_zone = abs(offset) <= _WIDEST_OFFSET and not offset % _ZONE_STEP
            # Two round times may differ by whole hours by chance.
            if local.utcoffset() == offset or (is_zone and not local.tzinfo and moment.minute % 30):
                return source, moment.astimezone(timezone(offset)).isoformat()
    return None
