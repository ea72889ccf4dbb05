"""Gather strands of findings into causes, and put those in the order of what they cost."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.causes.examples import Item, examples_of, items_by_cause
from meta_crawler.auditing.causes.stakes import Stake, stakes_by_cause
from meta_crawler.auditing.causes.strands import make_strands
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.places import FileFinder
from meta_crawler.auditing.rules import SEVERITIES, Rule, Severity
from meta_crawler.auditing.rules.registry import COSTS
from meta_crawler.auditing.templates import described, pattern_of
from meta_crawler.auditing.wording import tag_of
from meta_crawler.processes import run_all
from meta_crawler.records.site_file.database import quoted
from meta_crawler.terminal.messages import counted

# So many of a rule's strands of each kind are causes of their own. The others are one together.
_MOST_APART = {"group": 5, "family": 5, "template": 3, "menu": 3, "targets": 2, "copies": 3}
_FEWEST_COPIES, _MOST_NAMED = 3, 4
# A family that is a parameter on any list. The filters of a shop are one job.
_FILTER = "/*?"
_PART = re.compile(r"[/?&][^/?&]+")


class _Strand(NamedTuple):
    """`signature` is the same for strands on the same pages. Only a group has `keys`."""

    id: int
    rule: str
    severity: Severity
    is_aside: bool
    kind: str
    label: str
    signature: int
    keys: list[str] | None


class _Reach(NamedTuple):
    """`plain_pages` have no query. The last four are set if all the findings share one."""

    findings: int
    pages: int
    plain_pages: int
    urls: int
    rules: list[str]
    severities: list[Severity]
    part: str | None
    out_of: int | None
    family: str | None
    field: str | None


class Causes:
    """`ordered` has the costliest first. `table` has the findings, each with its `cause`'s id."""

    def __init__(self, findings: Findings, file_at: FileFinder | None = None) -> None:
        """With `file_at`, the examples get the places that the findings lack."""
        self.table = f"{findings.table}_explained"
        self._findings = findings
        self._schema = schema = findings.schema
        self._rules = {rule.id: rule for rule in findings.rules}
        self._page_count: int = schema.value(f"SELECT count(*) FROM {findings.pages}")

        # The findings of a comparison are no audit's, and have no worth.
        audit = schema if isinstance(schema, Audit) else None
        self._unit = audit and audit.traffic_unit

        strands = make_strands(findings, has_traffic=bool(self._unit))
        bundles = dict(self._bundles(strands))
        rows = (
            {"strand": strand.id, "cause": name, "is_pooled": is_pooled}
            for name, some in bundles.items()
            for is_pooled in [_labels(some) > 1]
            for strand in some
        )
        columns = {"strand": "UBIGINT", "cause": "VARCHAR", "is_pooled": "BOOLEAN"}
        schema.fill(f"{strands}_causes", columns, rows)
        schema.run(f"""
            CREATE VIEW {self.table} AS
            SELECT *, finding.rowid AS number
            FROM {strands} finding JOIN {strands}_causes USING (strand)
        """)
        items, reaches, self._stakes = run_all(
            [
                lambda: items_by_cause(schema, self.table, self._rules),
                lambda: list(self._reaches()),
                lambda: stakes_by_cause(schema, self.table, audit.worth) if audit else {},
            ],
            at_once=schema.history.is_small,
        )
        if file_at:
            items = {name: [item.placed(file_at) for item in items[name]] for name in bundles}
        ranked = [self._ranked(name, bundles[name], reach, items[name]) for name, reach in reaches]
        self.ordered = [cause for _, cause in sorted(ranked, key=lambda pair: pair[0])]

    def findings_of(self, cause: str) -> Findings:
        """Those that the cause with this id explains."""
        chosen = f"(FROM {self.table} WHERE cause = {quoted(cause)})"
        return Findings(self._schema, chosen, self._findings.pages, self._findings.rules)

    def _bundles(self, table: str) -> Iterator[tuple[str, list[_Strand]]]:
        """Each cause's id and strands."""
        same: defaultdict[tuple[object, ...], list[_Strand]] = defaultdict(list)
        places = list(self._rules)
        for row in self._schema.rows(
            f"""SELECT strand, rule, severity, is_aside, kind, label, signature, keys FROM (
                    SELECT strand, min(rowid) AS number, count(DISTINCT page_order) AS reach,
                        bit_xor(DISTINCT hash(page_order)) AS signature,
                        list(key) FILTER (kind = 'group') AS keys
                    FROM {table} WHERE NOT follows GROUP BY strand
                ) JOIN {table} finding USING (strand) WHERE finding.rowid = number
                ORDER BY reach DESC, label, list_position(?::VARCHAR[], rule), severity""",
            [places],
        ):
            strand = _Strand._make(row)
            same[self._bond(strand)].append(strand)

        alike: defaultdict[tuple[object, ...], list[list[_Strand]]] = defaultdict(list)
        for strands in _with_copies_joined(list(same.values())):
            first = strands[0]
            rule = "tags" if first.kind == "template" else first.rule
            alike[rule, first.severity, first.is_aside, first.kind].append(strands)
        together: defaultdict[str, list[_Strand]] = defaultdict(list)
        for bundles in alike.values():
            kind = bundles[0][0].kind
            is_notice = kind == "group" and bundles[0][0].severity == "info"
            most = 0 if is_notice else _MOST_APART.get(kind, 1)
            # Many faults in a menu are one job, and one more is not worth a cause for "the rest".
            apart = len(bundles) if len(bundles) <= most + 1 else 0 if kind == "menu" else most
            for place, strands in enumerate(bundles):
                together[self._id(strands[0], is_apart=place < apart)] += strands
        yield from together.items()

    def _bond(self, strand: _Strand) -> tuple[object, ...]:
        """What the strands of several rules have in common, if they are one cause."""
        if strand.kind == "template":
            return strand.severity, strand.label
        if strand.kind == "family" and strand.label.startswith(_FILTER):
            return strand.rule, strand.severity, _FILTER
        if strand.kind == "menu":
            return strand.rule, strand.severity, strand.signature
        if strand.kind == "group" or self._rules[strand.rule].lacks:
            return strand.severity, strand.kind, strand.signature
        return (strand.id,)

    def _id(self, strand: _Strand, *, is_apart: bool) -> str:
        if strand.is_aside:
            return "links:aside"
        name = "tags" if strand.kind == "template" else strand.rule
        is_milder = strand.severity != self._rules[strand.rule].severity
        label = strand.label if is_apart else "" if strand.kind == "targets" else strand.kind
        words = name, is_milder and strand.severity, label
        return ":".join(word for word in words if word)

    def _reaches(self) -> Iterator[tuple[str, _Reach]]:
        for name, *reach in self._schema.rows(f"""
            SELECT cause, count(*),
                count(DISTINCT page_order) FILTER (pages IS NULL AND NOT follows)
                    + coalesce(sum(pages) FILTER (NOT follows), 0),
                count(*) FILTER ('?' NOT IN key AND NOT follows),
                count(DISTINCT hash(value)) FILTER (of_link AND NOT follows), list(DISTINCT rule),
                list(DISTINCT severity), {_if_shared("part")}, {_if_shared("out_of")},
                {_if_shared("family")}, {_if_shared("field")}
            FROM {self.table} GROUP BY cause
        """):
            yield name, _Reach._make(reach)

    def _ranked(
        self, name: str, strands: list[_Strand], reach: _Reach, items: list[Item]
    ) -> tuple[tuple[object, ...], Cause]:
        strands.sort(key=lambda strand: SEVERITIES.index(strand.severity))
        own: dict[str, Severity] = {}
        for strand in strands:
            own.setdefault(strand.rule, strand.severity)
        rules = [self._rules[rule].at(own[rule]) for rule in own]
        severity = min(reach.severities, key=SEVERITIES.index)
        clicks, score = self._stakes.get(name, Stake(0 if self._unit else None))
        cause = Cause(
            id=name,
            title=_title(rules, strands, name, reach.field),
            severity=severity,
            rules=(*own, *(rule for rule in self._rules if rule in set(reach.rules) - set(own))),
            pages=reach.pages,
            findings=reach.findings,
            reach=_in_words(reach, strands),
            pattern=_pattern(reach, strands),
            examples=examples_of(items),
            fix=_fix(rules, strands),
            clicks=clicks,
            score=score,
            at_stake=f"{counted(clicks, self._unit)} at stake" if clicks and self._unit else None,
        )
        cost = min((self._rules[rule].cost for rule in reach.rules), key=COSTS.index)
        # A noindex is meant on most sites, but not on most of a site's pages.
        hides = cost == "hides" and (severity != "info" or reach.plain_pages * 2 > self._page_count)
        grade = -1 if hides and severity == "info" else SEVERITIES.index(severity)
        if strands[0].is_aside:
            grade = max(grade, SEVERITIES.index("warning"))
        rank = (
            not hides,
            grade,
            strands[0].is_aside,
            cost not in ("hides", "breaks"),
            -(clicks or 0),
            COSTS.index(cost),
            _is_overflow(strands, name),
            -(score or 0),
            -reach.pages,
            -reach.findings,
            name,
        )
        return rank, cause


def causes_of(findings: Findings) -> list[Cause]:
    """Whatever hides pages, then what is broken, then the rest by severity, worth and reach."""
    return Causes(findings).ordered


def _with_copies_joined(bundles: list[list[_Strand]]) -> Iterator[list[_Strand]]:
    """Groups whose URLs differ in the same way are one fault, such as a manual's old versions."""
    copies: defaultdict[tuple[object, ...], list[list[_Strand]]] = defaultdict(list)
    for strands in bundles:
        if (first := strands[0]).keys:
            copies[first.rule, first.severity, _difference(first)].append(strands)
        else:
            yield strands
    for (*_, difference), groups in copies.items():
        if difference and len(groups) >= _FEWEST_COPIES:
            yield [strand._replace(kind="copies") for group in groups for strand in group]
        else:
            yield from groups


def _difference(group: _Strand) -> str:
    """The segments and parameters that only some of its pages have."""
    parts = [set(_PART.findall(key)) for key in (group.label, *(group.keys or ()))]
    odd = sorted(set.union(*parts) - set.intersection(*parts))
    return ", ".join(odd[:_MOST_NAMED]) + (", …" if odd[_MOST_NAMED:] else "")


def _if_shared(column: str) -> str:
    own = "FILTER (NOT follows)"
    return f"""if(
        count({column}) {own} = count(*) {own} AND min({column}) {own} = max({column}) {own},
        min({column}) {own}, NULL
    )"""


def _labels(strands: list[_Strand]) -> int:
    return len({strand.label for strand in strands})


def _is_overflow(strands: list[_Strand], name: str) -> bool:
    """Whether it holds the groups or families beyond those that are causes of their own."""
    kind = strands[0].kind
    return kind in ("group", "family") and name.endswith(f":{kind}")


def _title(rules: list[Rule], strands: list[_Strand], name: str, field: str | None) -> str:
    kind, title = strands[0].kind, rules[0].title
    if kind == "copies":
        differences = {_difference(strand) for strand in strands}
        how = f"only in {min(differences)}" if len(differences) == 1 else "in the same few ways"
        return f"{title}: {_labels(strands):,} groups whose URLs differ {how}"
    if field and rules[0].explains_only_its_field:
        title = f"{title}: {tag_of(field)}"
    if len(rules) > 1 and rules[0].lacks:
        tags = [rule.lacks for rule in rules if rule.lacks]
        title = f"No {', '.join(tags[:-1])} or {tags[-1]}"
    if all(strand.kind == "menu" for strand in strands):
        return f"{title}, on most pages"
    if strands[0].is_aside:
        return (
            f"{title if len(rules) == 1 else 'Faulty links'}, only on pages that cannot be indexed"
        )
    if _is_overflow(strands, name):
        more = "" if kind == "group" and strands[0].severity == "info" else "more "
        return f"{title}: {_labels(strands):,} {more}{'groups' if kind == 'group' else 'families'}"
    return title


def _fix(rules: list[Rule], strands: list[_Strand]) -> str:
    kind = strands[0].kind
    if len(rules) > 1 and rules[0].lacks:
        where = "the template's <head>, once for all pages" if kind == "template" else "the <head>"
        return f"Add these <meta> tags to {where}: search results and shared links show them."
    if strands[0].is_aside and len(rules) > 1:
        return "Mend them after the others: they trouble visitors, and not search engines."
    if kind == "menu":
        return f"{rules[0].fix} One change in the template mends every page."
    return rules[0].fix


def _in_words(reach: _Reach, strands: list[_Strand]) -> str:
    pages = counted(reach.pages, "page")
    if reach.urls > 1:
        like = f" like {pattern}" if (pattern := _pattern(reach, strands)) else ""
        return f"{counted(reach.urls, 'URL')}{like} on {pages}"
    if reach.part and reach.out_of:
        return described(reach.part, reach.pages, reach.out_of)
    pattern = _pattern(reach, strands)
    return f"{pages} like {pattern}" if pattern and not reach.urls else pages


def _pattern(reach: _Reach, strands: list[_Strand]) -> str | None:
    if reach.urls:
        is_one_family = strands[0].kind == "targets" and len(strands) == 1
        return pattern_of(strands[0].label) if is_one_family else None
    if strands[0].kind == "family":
        labels = list(dict.fromkeys(strand.label for strand in strands))
        return " or ".join(labels) if len(labels) <= _MOST_NAMED else None
    if reach.part:
        return pattern_of(reach.part)
    return reach.family if reach.pages >= 5 and not strands[0].keys else None
