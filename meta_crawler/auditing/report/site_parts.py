"""The site by folder and by family: each part's pages, indexable share, causes and score."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.causes import Causes
from meta_crawler.auditing.report.filters import Filter, Filters, count_in
from meta_crawler.auditing.report.listing import Row
from meta_crawler.auditing.report.texts import readable_path, short_name
from meta_crawler.auditing.rules import SEVERITIES

_DEEPEST_FOLDER = 3
_MOST_SIDE_BY_SIDE = 30
_MOST_FOLDERS = 200
_FEWEST_PAGES = 2


@dataclass
class Part:
    """`filter` counts its pages. A family has an `example`, and `unread` URLs besides."""

    filter: Filter
    example: str | None = None
    indexable: int = 0
    broken: int = 0
    unread: int = 0
    clicks: int = 0
    score_sum: float = 0
    scored: int = 0
    pages_by_cause: Counter[str] = field(default_factory=Counter)
    parts: list["Part"] = field(default_factory=list)

    @property
    def mean_score(self) -> float | None:
        return self.score_sum / self.scored if self.scored else None


class SiteParts:
    """Every page is in one of `families` and one of `folders`, whose last holds the rest.

    Needs the table `site_urls`. Each listed page joins the filters of its parts and its causes.
    """

    def __init__(
        self,
        audit: Audit,
        causes: Causes,
        rows: dict[int, Row],
        filters: Filters,
        origin: str | None,
    ) -> None:
        self._filters, self._origin, self._causes = filters, origin, causes.ordered
        self._cause_filters = {
            cause.id: filters.add(f"cause:{cause.id}", "Causes", cause.title)
            for cause in causes.ordered
        }
        self.folders: list[Part] = []
        folders = self._choose_folders(audit)
        families = {}
        for family, example, unread in audit.rows(_LARGEST_FAMILIES):
            families[family] = self._part("family", family, readable_path(family))
            families[family].example, families[family].unread = example, unread
        elsewhere = self._part("folder", "other", "Other pages")
        unrelated = self._part("family", "other", "Other families")

        query = _PAGES.format(explained=causes.table)
        for url_id, url, family, *facts in audit.rows(query):
            is_indexable, is_broken, score, clicks, its_causes = facts
            names = self._folders_of(url)
            parts = [folders[name] for name in names if name in folders] or [elsewhere]
            parts.append(families.get(family, unrelated))
            for part in parts:
                part.indexable += bool(is_indexable)
                part.broken += bool(is_broken)
                part.clicks += clicks or 0
                part.score_sum += score or 0
                part.scored += score is not None
                part.pages_by_cause.update(its_causes)
            numbers = count_in(part.filter for part in parts)
            numbers += count_in(self._cause_filters[cause] for cause in its_causes)
            if row := rows.get(url_id):
                row["filters"] += numbers
        self.folders += [elsewhere] if self.folders and elsewhere.filter.total else []
        self.families = list(families.values())
        self.families += [unrelated] if families and unrelated.filter.total else []

    def causes_of(self, part: Part) -> list[tuple[Cause, Filter, int]]:
        """The costliest first, each with its filter and its number of the part's pages."""
        return [
            (cause, self._cause_filters[cause.id], pages)
            for cause in self._causes
            if (pages := part.pages_by_cause[cause.id])
        ]

    def causes_by_severity(self, part: Part) -> dict[str, int]:
        counts = Counter(cause.severity for cause, *_ in self.causes_of(part))
        return {severity: counts[severity] for severity in SEVERITIES if counts[severity]}

    def _part(self, kind: str, name: str, label: str) -> Part:
        return Part(self._filters.add(f"{kind}:{name}", "Parts", label))

    def _choose_folders(self, audit: Audit) -> dict[str, Part]:
        """The largest, of those that hold pages besides their own first page."""
        sizes, below = Counter[str](), Counter[str]()
        for (url,) in audit.rows("SELECT url FROM site_urls WHERE is_page"):
            path = self._path_of(url)
            for name in self._folders_of(url):
                sizes[name] += 1
                below[name] += len(path) > len(name)
        chosen: dict[str, Part] = {}
        # A folder sorts after its parent, which is at least as large and has a shorter name.
        names = (name for name in sizes if below[name] >= _FEWEST_PAGES)
        for name in sorted(names, key=lambda name: (-sizes[name], name)):
            above = name[: name.rfind("/", 0, -1) + 1]
            if above not in chosen and above not in ("", "/"):
                continue
            siblings = chosen[above].parts if above in chosen else self.folders
            if len(siblings) < _MOST_SIDE_BY_SIDE and len(chosen) < _MOST_FOLDERS:
                chosen[name] = self._part("folder", name, name)
                siblings.append(chosen[name])
        return chosen

    def _path_of(self, url: str) -> str:
        """With its host before it, unless it is on the report's one site."""
        path = short_name(url, self._origin).partition("?")[0]
        return path if path.startswith("/") else path.partition("://")[2]

    def _folders_of(self, url: str) -> Iterator[str]:
        """From the outermost in. /docs counts as the first page of /docs/."""
        host, *steps = self._path_of(url).split("/")
        name = f"{host}/"
        if host:
            yield name
        for step in takewhile(bool, steps[:_DEEPEST_FOLDER]):
            yield (name := f"{name}{step}/")


_LARGEST_FAMILIES = f"""
    SELECT family, arg_min(
            urls.url, (urls.indexable IS NOT TRUE, -coalesce(urls.score, 0), urls.url)
        ) FILTER (is_page),
        count(*) FILTER (urls.reason = 'not checked')
    FROM site_urls JOIN urls USING (id) WHERE family IS NOT NULL GROUP BY family
    HAVING count(*) FILTER (is_page) >= {_FEWEST_PAGES}
    ORDER BY count(*) FILTER (is_page) DESC, family LIMIT {_MOST_SIDE_BY_SIDE}
"""

# A finding with `pages` stands for those of its family.
_PAGES = """
    WITH reached AS (
        SELECT cause, key FROM {explained} WHERE pages IS NULL AND NOT follows
        UNION
        SELECT cause, urls.key FROM {explained} finding JOIN urls ON urls.family = subject
        WHERE pages IS NOT NULL AND NOT follows
    )
    SELECT id, page.url, family, page.indexable, page.broken, page.score, clicks,
        coalesce(causes, [])
    FROM site_urls page JOIN urls USING (id)
    LEFT JOIN (SELECT key, list_sort(list(cause)) AS causes FROM reached GROUP BY key) USING (key)
    WHERE is_page
"""
