"""Findings and changes: each section's first lines for the document, and all for its pages."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from meta_crawler.auditing.report.blocks import PagedPart
from meta_crawler.auditing.report.filters import Filters
from meta_crawler.auditing.report.listing import Row
from meta_crawler.auditing.report.texts import changed_part, readable
from meta_crawler.auditing.sections import Entry, Group, Section
from meta_crawler.auditing.templates import described
from meta_crawler.auditing.wording import shortened
from meta_crawler.terminal.messages import counted

Line = dict[str, Any]

_LINES_IN_A_FOLD = 25
_LINES_OF_ONE_CAUSE = 5
# A section's lines are divided equally among its pages, each of which gets at least a few.
_LINES_OF_A_SECTION = 200_000
_FEW_LINES = 5
_LEFT_OUT = {"target": "more target", "template": "more group", "page": "other page"}


class ShownGroup(NamedTuple):
    kind: str
    heading: str | None
    detail: str | None
    lines: list[tuple[str, Line]]
    pages_left: int


class Fold:
    """A section as the document has it. `cause` says if a few fixes will mend many pages.

    `left_out` names the groups that it has no room for.
    """

    def __init__(self, section: Section, *, is_change: bool) -> None:
        self.section, self.is_change = section, is_change
        self.id = f"{'change' if is_change else 'rule'}:{section.id}"
        self.badge = "notice" if section.badge == "info" else section.badge
        self.groups: list[ShownGroup] = []
        left = Counter[str]()
        causes: list[Group] = []
        room = _LINES_IN_A_FOLD
        for group in section.groups():
            if group.kind != "page":
                causes.append(group)
            if room > 0:
                self.groups.append(_shown(group, room, has_causes=bool(causes)))
                room -= len(self.groups[-1].lines)
            else:
                left[group.kind] += group.page_count if group.kind == "page" else 1
        self.left_out = " and ".join(counted(n, _LEFT_OUT[kind]) for kind, n in left.items())
        self.cause = _cause(causes)

    @property
    def urls(self) -> list[str]:
        return [url for group in self.groups for url, _ in group.lines]


def _shown(group: Group, room: int, *, has_causes: bool) -> ShownGroup:
    entries = list(islice(group.entries, room if group.kind == "page" else _LINES_OF_ONE_CAUSE))
    heading, detail = "Other pages" if has_causes else None, None
    if group.kind == "template":
        heading = described(group.heading or "", group.page_count, group.out_of or 0)
        heading = heading[0].upper() + heading[1:]
        detail = "probably one fix, in their template"
    elif group.kind == "target":
        heading, detail = group.heading, group.detail
        entries = [
            entry._replace(label=None, value=None, detail=None, href=_telling_href(entry))
            for entry in entries
        ]
    return ShownGroup(
        group.kind,
        _fit(heading),
        _fit(detail),
        [(entry.url, _line(entry)) for entry in entries],
        group.page_count - len({entry.url for entry in entries}),
    )


def _cause(groups: list[Group]) -> str | None:
    if not groups:
        return None
    if groups[0].kind == "target":
        return f"{counted(len(groups), 'URL')} to fix"
    parts = len({group.heading for group in groups})
    return "one template fix" if parts == 1 else f"{parts:,} template fixes"


def _fit(text: str | None) -> str | None:
    return text and shortened(readable(text))


def _telling_href(entry: Entry) -> str | None:
    """How a link is written, unless that is just its target's URL or path."""
    target = entry.value or ""
    return None if entry.href in (target, "/" + target.split("/", 3)[-1]) else entry.href


def _line(entry: Entry) -> Line:
    line: Line = {
        "label": _fit(entry.label),
        "detail": _fit(entry.detail),
        "text": _fit(entry.text),
        "href": _fit(_telling_href(entry)),
    }
    if entry.was is None:
        line["value"] = _fit(entry.value)
    else:
        line["change"] = changed_part(readable(entry.was), readable(entry.value or ""))
    return {key: value for key, value in line.items() if value}


def entries_of(folds: Iterable[Fold], rows: Iterable[Row], filters: Filters) -> PagedPart:
    """Each listed page's lines. It also joins the filter of each section that it has lines in."""
    pages: dict[str, tuple[Row, list[Line]]] = {row["url"]: (row, []) for row in rows}
    for fold in folds:
        section = fold.section
        label = section.title
        if fold.is_change and section.badge in ("new", "fixed"):
            label = f"{section.badge.capitalize()}: {label}"
        choice = filters.add(fold.id, "Changes" if fold.is_change else "Findings", label)
        choice.total = section.page_count
        most = max(_FEW_LINES, _LINES_OF_A_SECTION // section.page_count)
        counts = Counter[str]()
        for place, group in enumerate(section.groups()):
            for entry in (entry for entry in group.entries if entry.url in pages):
                counts[entry.url] += 1
                if counts[entry.url] <= most:
                    pages[entry.url][1].append({"section": fold.id, "group": place} | _line(entry))
        for url, count in counts.items():
            row, lines = pages[url]
            row["filters"].append(choice.number)
            if count > most:
                detail = f"and {count - most:,} more, left out of this report"
                lines.append({"section": fold.id, "detail": detail})
    part = PagedPart("entries", len(pages))
    for row, lines in pages.values():
        part[row["number"]] = lines
    return part
