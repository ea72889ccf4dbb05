"""Choose each field of the result from the sources."""

from datetime import datetime, timedelta, timezone
from typing import Any

from meta_crawler.extract.values.names import is_personal_name
from meta_crawler.extract.values.recordings import Recording, first_recordings
from meta_crawler.extract.values.titles import Site, site_called
from meta_crawler.net.urls import host_of
from meta_crawler.records.types import FIELDS, Record, SourceName, Sources

_DECLARED = ("open_graph", "twitter_card", "html_meta", "schema_org")
UTC_SUFFIX = "+00:00"
_ZONE_STEP = timedelta(minutes=30)
_WESTMOST, _EASTMOST = timedelta(hours=-10), timedelta(hours=13)


def values_of(sources: Sources, field: str) -> dict[SourceName, Any]:
    """What each source that gives a field says, in order of priority."""
    by_name: Any = sources
    return {name: value for name in FIELDS[field].sources if (value := by_name[name][field])}


def site_named_by(url: str | None, sources: Sources) -> Site:
    declared = values_of(sources, "site_name")
    declared.pop("content", None)
    return site_called(tuple(declared.values()), url and host_of(url))


def named_people(names: list[str], site: Site) -> list[str]:
    """The full names: neither user names nor the site itself."""
    return [name for name in names if is_personal_name(name) and not site.is_mentioned(name)]


def merge(record: Record) -> None:
    sources: Any = record["source"]
    result: Any = record["result"]
    origin = record["origin"]
    site = site_named_by(record["url"], sources)
    for name in _DECLARED:
        if title := sources[name]["title"]:
            sources[name]["headline"] = site.without_name(title)
    for field, merged in FIELDS.items():
        for name in merged.sources:
            if value := sources[name][field]:
                result[field], origin[field] = value, name
                break
    better: dict[str, Any] = {
        "author": origin["author"] == "twitter_card" and _past_the_publisher(sources),
        "headline": origin["headline"] != "content" and _past_the_site(sources, site),
        "authors": _fullest_byline(sources, site),
        "published": _in_own_offset(values_of(sources, "published")),
        "modified": _in_own_offset(values_of(sources, "modified")),
    }
    for field, url in _shared_recordings(sources).items():
        better[field] = "open_graph", url
    for field, found in better.items():
        if found:
            origin[field], result[field] = found


def _shared_recordings(sources: Sources) -> dict[str, str]:
    shared = sources["open_graph"]
    return first_recordings(
        Recording(field, media["url"], media["type"])
        for field, offered in (("video", shared["videos"]), ("audio", shared["audio"]))
        for media in offered
    )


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
    bylines = values_of(sources, "authors")
    best: tuple[SourceName, list[str]] | None = None
    for source, names in bylines.items():
        if best and not 1 == len(best[1]) < len(names):
            continue
        people = named_people(names, site)
        if people and (not best or set(best[1]) < set(people)):
            others = [name for name in names if not _is_the_site(name, site)]
            best = source, people if source == "content" else others
    declared = (pair for pair in bylines.items() if pair[0] != "content")
    return best or next((pair for pair in declared if not _is_the_site(pair[1][0], site)), None)


def _is_the_site(name: str, site: Site) -> bool:
    return site.is_declared_as(name) if is_personal_name(name) else site.is_named(name)


def _in_own_offset(dates: dict[SourceName, str]) -> tuple[SourceName, str] | None:
    """A time in UTC gives way to the publisher's own time or day, if another source shows it."""
    if len(dates) < 2:
        return None
    (source, first), *others = dates.items()
    if not first.endswith(UTC_SUFFIX):
        return None
    moment = datetime.fromisoformat(first)
    for name, other in others:
        if zone := _zone_shown(moment, other):
            return source, moment.astimezone(zone).isoformat()
        is_local = len(other) <= len("2000-01-01T00:00:00")
        if is_local and other[:10] != first[:10] and other[:10] in _local_days(moment):
            return name, other
    return None


def _zone_shown(moment: datetime, written: str) -> timezone | None:
    """The zone in which a moment has the written time."""
    if "T" not in written or written.endswith(UTC_SUFFIX):
        return None
    local = datetime.fromisoformat(written)
    offset = local.replace(second=0, tzinfo=None) - moment.replace(second=0, tzinfo=None)
    if local.tzinfo:
        return timezone(offset) if local.utcoffset() == offset else None
    # Two round times may differ by whole hours by chance.
    is_round = not (moment.minute % 30 or moment.second)
    is_zone = _WESTMOST <= offset <= _EASTMOST and not offset % _ZONE_STEP
    return timezone(offset) if is_zone and not is_round else None


def _local_days(moment: datetime) -> set[str]:
    return {(moment + offset).date().isoformat() for offset in (_WESTMOST, _EASTMOST)}
