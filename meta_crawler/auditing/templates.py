"""Faults that most pages of a site, or of one of its sections, share: one fix in a template."""

from collections import defaultdict
from typing import NamedTuple

from meta_crawler.auditing.findings import Findings
from meta_crawler.records.site_file.database import quoted

_FEWEST_PAGES = 5
_MOST_FOR_A_RULE = 100

# The parts that a page lies in: its host, and the folders one and two steps down.
_PARTS = """unnest(list_distinct([
    regexp_extract(key, '^[^/?]*/'),
    regexp_extract(key, '^([^/?]*/){1,2}'),
    regexp_extract(key, '^([^/?]*/){1,3}')
]))"""


class TemplateFault(NamedTuple):
    """`part` is how the keys of those pages begin. `pages` of its `out_of` have the fault."""

    field: str | None
    subject: str | None
    part: str
    pages: int
    out_of: int

    @property
    def condition(self) -> str:
        """SQL that picks its rows from the rule's findings."""
        field, subject = ("NULL" if text is None else quoted(text) for text in self[:2])
        return (
            f"field IS NOT DISTINCT FROM {field} AND subject IS NOT DISTINCT FROM {subject} "
            f"AND starts_with(key, {quoted(self.part)})"
        )


def template_faults(findings: Findings) -> dict[str, list[TemplateFault]]:
    """By rule, the widest first. No finding belongs to two."""
    rules = [rule.id for rule in findings.counts if not (rule.of_answer or rule.of_link)]
    candidates: defaultdict[tuple[str, str, str], list[TemplateFault]] = defaultdict(list)
    for rule, *fault in findings.schema.rows(
        f"""
        WITH page AS MATERIALIZED (SELECT key, {_PARTS} AS part FROM {findings.pages}),
        size AS (
            SELECT part, count(*) AS out_of FROM page WHERE part <> ''
            GROUP BY part HAVING out_of >= {_FEWEST_PAGES}
        ), fault AS (
            SELECT DISTINCT rule, field, subject, key FROM {findings.table}
            WHERE list_contains(?::VARCHAR[], rule)
        )
        SELECT rule, field, subject, part, count(*) AS pages, out_of
        FROM fault JOIN page USING (key) JOIN size USING (part)
        GROUP BY ALL HAVING pages >= {_FEWEST_PAGES} AND pages * 2 > out_of
        ORDER BY part, field, subject
        """,
        [rules],
    ):
        candidates[rule, *fault[:2]].append(TemplateFault(*fault))
    by_rule: defaultdict[str, list[TemplateFault]] = defaultdict(list)
    for (rule, _, _), faults in candidates.items():
        by_rule[rule] += _without_overlap(faults)
    return {
        rule: sorted(faults, key=lambda fault: -fault.pages)[:_MOST_FOR_A_RULE]
        for rule, faults in by_rule.items()
    }


def _without_overlap(faults: list[TemplateFault]) -> list[TemplateFault]:
    """The widest parts, unless a subfolder has all their faults. `faults` has parents first."""
    kept: list[TemplateFault] = []
    for fault in faults:
        if not (kept and fault.part.startswith(kept[-1].part)):
            kept.append(fault)
        elif fault.pages == kept[-1].pages and fault.out_of < kept[-1].out_of:
            kept[-1] = fault
    return kept
