"""What `diff` and `watch` take besides a crawl's options. Keywords and flags come from here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime
from typing import Any

from meta_crawler.api.audits.options import (
    CommonKeywords,
    CommonOptions,
    FileName,
    choice_option,
    option,
)
from meta_crawler.auditing.rules import SEVERITIES, Severity, Thresholds
from meta_crawler.options import parsers
from meta_crawler.options.table import CrawlKeywords

DEFAULT_FILE = "site.duckdb"


def _moment(value: object) -> datetime:
    """A date stands for its start, and a time without a zone is in UTC."""
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        example = "2027-01-31 or 2027-01-31T06:00+01:00"
        raise ValueError(f"must be a date or a time such as {example}, not {value!r}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _nights(value: object) -> int:
    if not (str(value).strip().isdecimal() and int(str(value))):
        raise ValueError(f"must be a number of nights, 1 or more, not {value!r}")
    return int(str(value))


@dataclass(frozen=True)
class ChangeOptions(CommonOptions):
    """The options of both commands."""

    severity: Severity | None = choice_option(SEVERITIES, "tell only changes this grave or graver")
    ignore: tuple[str, ...] = option(
        parsers.words,
        (),
        "fields not to compare, such as og:image or '*modified*'",
        metavar="FIELDS",
    )


@dataclass(frozen=True)
class DiffOptions(ChangeOptions):
    since: datetime | None = option(
        _moment, None, "compare with the site as it was known then", metavar="DATE"
    )
    every_job: bool = option(
        parsers.flag, False, "in a file that several jobs share, compare the crawls of each"
    )


@dataclass(frozen=True)
class WatchOptions(ChangeOptions):
    keep: int | None = option(
        _nights, None, "drop all but this many crawls from the site file", metavar="NIGHTS"
    )


DIFF_OPTIONS = {each.name: each for each in fields(DiffOptions)}
WATCH_OPTIONS = {each.name: each for each in fields(WatchOptions)}
# Those that decide what counts as a change, rather than how it is shown.
DEFINING_OPTIONS = {
    name: DIFF_OPTIONS[name]
    for name in ("ignore", "disable", "only", *(each.name for each in fields(Thresholds)))
}


class ChangeKeywords(CommonKeywords, total=False):
    """`ChangeOptions`, as a type checker sees them."""

    severity: Severity | None
    ignore: str | Iterable[str]


class DiffKeywords(ChangeKeywords, total=False):
    """`DiffOptions`, as a type checker sees them."""

    since: str | date | None
    every_job: bool
    config: FileName | None


class WatchKeywords(ChangeKeywords, CrawlKeywords, total=False):
    """`WatchOptions` and a crawl's, as a type checker sees them."""

    keep: int | None
    output: FileName | Iterable[FileName]
    settings: Mapping[str, Any] | None
