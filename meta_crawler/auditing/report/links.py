"""The links of the listed pages, and the targets that are broken or redirect."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from meta_crawler.auditing.report.blocks import first_within
from meta_crawler.auditing.report.texts import short_name
from meta_crawler.auditing.rules.shared_sql import LAST_ERROR
from meta_crawler.auditing.tables import Schema
from meta_crawler.terminal.messages import clipped

_MOST_BYTES = 8_000_000
_MOST_LINKS = 2_500_000
_MOST_TARGETS = 5_000
# How many links a sample keeps from each page and to each URL. The first that fits is used.
_SAMPLE_SIZES = (40, 10, 2, 0)
_LONGEST_TEXT = 120

# A hop's status, and the name of the URL that it leads to.
Hop = tuple[int | str | None, str]


class _Redirect(NamedTuple):
    status: int | str | None
    target_id: int
    target: str


class Links:
    """Needs the table `listed`. The ends of links are numbered: listed pages first, then others."""

    def __init__(self, schema: Schema, origin: str | None) -> None:
        self._schema, self._origin = schema, origin
        self._redirects = {
            url_id: _Redirect("refresh" if refresh else status, target_id, target)
            for url_id, status, refresh, target_id, target in schema.rows(
                "SELECT id, status, refresh, target_id, target FROM redirects"
            )
        }
        self._listed: dict[int, int] = dict(schema.rows("SELECT id, number FROM listed"))
        schema.run(_ANCHORS)

    def hops_from(self, url_id: int) -> list[Hop]:
        return [
            (hop.status, short_name(hop.target, self._origin)) for hop in self._route_from(url_id)
        ]

    def outlink_counts(self) -> dict[int, int]:
        """By the page's id."""
        return dict(self._schema.rows(_OUTLINK_COUNTS))

    def target_counts(self) -> dict[str, int]:
        return dict(self._schema.rows("SELECT kind, count(*) FROM faulty_targets GROUP BY ALL"))

    def targets(self) -> list[dict[str, Any]]:
        """Broken ones first, and then by the number of pages that link there."""
        return [
            {
                "url": url,
                "name": short_name(url, self._origin),
                "kind": kind,
                "outcome": outcome,
                "hops": self.hops_from(url_id),
                "total": total,
            }
            for url_id, url, kind, outcome, total in self._schema.rows(_TARGETS)
        ]

    def block(self) -> str:
        """Every link if there is room, and otherwise a sample."""
        return first_within(_MOST_BYTES, map(self._graph, self._ever_fewer_links()))

    def _ever_fewer_links(self) -> Iterator[str]:
        if self._schema.value(f"SELECT count(*) FROM ({_ALL_LINKS})") <= _MOST_LINKS:
            yield _ALL_LINKS
        for size in _SAMPLE_SIZES:
            yield f"""{_ALL_LINKS}
                QUALIFY row_number() OVER (PARTITION BY source ORDER BY anchor) <= {size}
                    OR row_number() OVER (PARTITION BY target_id ORDER BY source) <= {size}"""

    def _graph(self, links: str) -> dict[str, Any]:
        """Each page's anchor numbers are stored as differences, which repeat and compress well."""
        self._schema.run(f"""
            CREATE OR REPLACE TABLE kept_links AS
            SELECT source, anchor, (dense_rank() OVER (ORDER BY anchor) - 1)::INTEGER AS number
            FROM ({links})
        """)
        ends = self._listed.copy()
        other_ends: list[tuple[str, str | None]] = []

        def end_of(url_id: int, url: str) -> int:
            if url_id not in ends:
                ends[url_id] = len(ends)
                name = short_name(url, self._origin)
                other_ends.append((url, None if name == url else name))
            return ends[url_id]

        anchors = []
        for url_id, url, text, kind in self._schema.rows(_KEPT_ANCHORS):
            route = [end_of(url_id, url)]
            route += [end_of(hop.target_id, hop.target) for hop in self._route_from(url_id)]
            anchors.append((list(dict.fromkeys(route)), clipped(text, _LONGEST_TEXT), kind))
        by_source: list[list[int]] = [[] for _ in self._listed]
        for source, numbers in self._schema.rows(_KEPT_BY_SOURCE):
            by_source[source] = [after - before for before, after in pairwise([0, *numbers])]
        return {"otherEnds": other_ends, "anchors": anchors, "bySource": by_source}

    def _route_from(self, url_id: int) -> list[_Redirect]:
        route: dict[int, _Redirect] = {}
        while url_id in self._redirects and url_id not in route:
            route[url_id] = self._redirects[url_id]
            url_id = route[url_id].target_id
        return list(route.values())


# An anchor is a link as the report shows it, whatever its fragment and however it was written.
# Those with faulty targets come first, so that a sample keeps them.
_ANCHORS = f"""
    CREATE TABLE anchors AS
    SELECT form_id, target_id, url, text, kind, dense_rank() OVER (
        ORDER BY NOT broken, NOT (broken OR is_redirect), role <> 'anchor', NOT internal,
            url, text, kind
    ) AS anchor
    FROM (
        SELECT form.id AS form_id, urls.id AS target_id, url, broken, internal, role,
            urls.kind = 'redirect' AS is_redirect, coalesce(text, '') AS text,
            concat_ws(' ', nullif(element, 'a'), nullif(rel, '')) AS kind
        FROM link_forms form JOIN urls ON urls.id = form.target_id
    );

    CREATE TABLE faulty_targets AS
    WITH faulty AS (FROM urls WHERE broken OR (kind = 'redirect' AND internal))
    SELECT target.id, target.url, if(target.broken, 'broken', 'redirect') AS kind, total,
        if(target.broken, {LAST_ERROR}, NULL) AS outcome
    FROM faulty target
    JOIN (
        SELECT target_id AS id, count(DISTINCT source_id) AS total
        FROM page_links JOIN anchors USING (form_id)
        WHERE target_id IN (SELECT id FROM faulty) GROUP BY ALL
    ) USING (id)
    LEFT JOIN urls last ON last.id = target.final_id;
"""

_TARGETS = f"""
    SELECT id, url, kind, outcome, total FROM faulty_targets
    QUALIFY row_number() OVER (PARTITION BY kind ORDER BY total DESC, url) <= {_MOST_TARGETS}
    ORDER BY kind, total DESC, url
"""

_ALL_LINKS = """
    FROM (
        SELECT DISTINCT number AS source, anchor, target_id
        FROM page_links JOIN listed ON id = source_id JOIN anchors USING (form_id)
        WHERE target_id <> source_id
    )
"""

_OUTLINK_COUNTS = """
    SELECT source_id, count(DISTINCT target_id) FROM page_links JOIN anchors USING (form_id)
    WHERE source_id IN (SELECT id FROM listed) AND target_id <> source_id GROUP BY ALL
"""

_KEPT_ANCHORS = """
    SELECT DISTINCT ON (anchor) target_id, url, text, kind
    FROM anchors SEMI JOIN kept_links USING (anchor) ORDER BY anchor
"""

_KEPT_BY_SOURCE = "SELECT source, list_sort(list(number)) FROM kept_links GROUP BY source"
