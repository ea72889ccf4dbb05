"""The causes, bars and lines of the opening screen."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from meta_crawler.auditing.cause import Cause, Example
from meta_crawler.auditing.report.filters import Filter, Filters
from meta_crawler.auditing.report.folds import Fold
from meta_crawler.auditing.report.values import MEASURES
from meta_crawler.auditing.trend import CrawlTotals
from meta_crawler.terminal.messages import counted

_EXAMPLES = 2
# These keep a URL out of the index without anybody having meant it.
_FAILURES = ("HTTP", "No answer")


class ShownCause(NamedTuple):
    """`folds` are the ids of its findings' sections."""

    cause: Cause
    badge: str
    examples: list[Example]
    folds: list[str]


class Bar(NamedTuple):
    """`share` is its length, in percent, or None for a figure that is not to scale."""

    label: str
    figure: str
    share: int | None
    tone: str
    filter: Filter


class Panel(NamedTuple):
    title: str
    lead: str
    bars: list[Bar]


class Point(NamedTuple):
    crawled_at: datetime
    figure: int
    x: float
    y: float


class Trend(NamedTuple):
    title: str
    tone: str
    movement: str
    points: list[Point]


def percent(part: int, whole: int) -> int:
    """Rounded towards the middle, so that 100 means all and 0 means none."""
    return min(max(100 * part // whole, 1), 100) if part and whole else 0


def rounded_score(score: float | None) -> str:
    """As in the table: most pages of a large site have a score below 1."""
    if score is None:
        return "–"
    return f"{float(f'{score:.2g}'):g}" if score < 10 else f"{score:.0f}"


def shown_causes(causes: list[Cause], findings: list[Fold]) -> list[ShownCause]:
    folds: dict[str, list[Fold]] = {}
    for fold in findings:
        if rule := fold.section.rule:
            folds.setdefault(rule.id, []).append(fold)
    shown = []
    for cause in causes:
        own = [fold for rule in cause.rules for fold in folds[rule]]
        own.sort(key=lambda fold: fold.section.tone != cause.severity)
        badge = "notice" if cause.severity == "info" else cause.severity
        examples = list(cause.examples[:_EXAMPLES])
        shown.append(ShownCause(cause, badge, examples, [fold.id for fold in own]))
    return shown


def panels(filters: Filters) -> list[Panel]:
    return [_indexing(filters), _depth(filters), _rich_results(filters)]


def _bars(rows: Sequence[tuple[str, str, Filter]]) -> list[Bar]:
    """From each row's label, tone and filter. The longest bar is full."""
    most = max((each.total for *_, each in rows), default=0)
    return [
        Bar(label, f"{each.total:,}", percent(each.total, most), tone, each)
        for label, tone, each in rows
    ]


def _indexing(filters: Filters) -> Panel:
    """What was not checked is only named: the sampled URLs of a trap would dwarf the rest."""
    good = [filters["indexable"], filters["indexable-files"]]
    unchecked = filters.get("reason:not-checked")
    verdicts = [each for each in filters.of("Indexing") if each is not unchecked]
    verdicts.sort(key=lambda f: (good.index(f) if f in good else len(good), -f.total))
    rows = [(f.label, "good" if f in good else _tone_of_reason(f.label), f) for f in verdicts]
    total = counted(sum(each.total for each in verdicts), "URL")
    lead = f"{sum(each.total for each in good):,} of {total} can appear in search results."
    bars = _bars(rows)
    if unchecked:
        bars.append(Bar(unchecked.label, f"{unchecked.total:,}", None, "plain", unchecked))
    return Panel("Indexing", lead, bars)


def _tone_of_reason(reason: str) -> str:
    return "error" if reason.startswith(_FAILURES) else "plain"


def _depth(filters: Filters) -> Panel:
    rows = [
        (f.label, "warning" if f.id == "depth:none" else "info", f) for f in filters.of("Depth")
    ]
    return Panel("Depth", "Pages by the fewest clicks from the start.", _bars(rows))


def _rich_results(filters: Filters) -> Panel:
    rows = [(f.label, "good", f) for f in filters.of("Eligible for a rich result")]
    rows += [(f.label, "error", f) for f in filters.of("Not eligible")]
    lead = (
        "Pages that are eligible for each."
        if rows
        else "No page has structured data for a rich result."
    )
    return Panel("Rich results", lead, _bars(sorted(rows, key=lambda row: row[0])))


def coverage(filters: Filters) -> dict[str, list[Bar]]:
    """The share of the pages for search that have each field, by group."""
    pages = filters["for-search"].total
    groups: dict[str, list[Bar]] = {}
    for measure in MEASURES if pages else ():
        lacking = filters[measure.filter]
        share = percent(pages - lacking.total, pages)
        tone = "plain" if measure.group == "Optional" else "warning" if lacking.total else "good"
        bar = Bar(measure.label, f"{share}%", share, tone, lacking)
        groups.setdefault(measure.group, []).append(bar)
    return groups


def trends(nights: Sequence[CrawlTotals]) -> list[Trend]:
    if len(nights) < 2:
        return []
    times = [night.crawled_at for night in nights]
    return [
        _trend("Errors", "error", times, [night.totals["error"] for night in nights]),
        _trend("Warnings", "warning", times, [night.totals["warning"] for night in nights]),
        _trend("Pages", "info", times, [night.pages for night in nights]),
    ]


def _trend(title: str, tone: str, times: list[datetime], figures: list[int]) -> Trend:
    """The scale starts at zero, so that a small change looks small."""
    highest, last = max(figures) or 1, len(figures) - 1
    points = [
        Point(moment, figure, round(100 * place / last, 1), round(100 - 100 * figure / highest, 1))
        for place, (moment, figure) in enumerate(zip(times, figures, strict=True))
    ]
    step = figures[-1] - figures[-2]
    movement = f"{'up' if step > 0 else 'down'} by {abs(step):,}" if step else "unchanged"
    return Trend(
        f"{title} over {len(figures)} crawls", tone, f"{movement} since the one before", points
    )
