"""Sort findings into strands: those of one rule that plainly belong together.

A strand's `kind` says what holds it together, and its `label` which one it is:

    template   the part of the site whose pages share the fault
    menu       a link's target, which most pages link to
    targets    the pattern of many links' targets
    family     the family that the finding is about
    group      the first page of a group of duplicates
    rest       nothing but the rule
"""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch

from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.rules.registry import COSTS
from meta_crawler.auditing.templates import FEWEST_PAGES
from meta_crawler.net.families import Families
from meta_crawler.net.urls import page_key

_FEWEST_TARGETS = 10

_RULE_COLUMNS = {
    "rule": "VARCHAR",
    "usual_severity": "VARCHAR",
    "cost": "INTEGER",
    **dict.fromkeys(("of_link", "of_group", "is_tag", "only_its_field"), "BOOLEAN"),
    "explains": "VARCHAR[]",
    "gives_way_to": "VARCHAR",
}

# Links that only pages which cannot be indexed have are a strand apart.
_STRANDS = f"""
    CREATE TABLE {{name}} AS
    WITH finding AS MATERIALIZED (
        SELECT finding.* REPLACE (coalesce(severity, usual_severity) AS severity),
            rules.* EXCLUDE (rule, usual_severity), family, coalesce(indexable, true) AS indexable
        FROM {{findings}} finding JOIN {{name}}_rules rules USING (rule)
        LEFT JOIN {{pages}} USING (key)
    ), target AS (
        SELECT rule, value, NOT bool_or(indexable) AS is_aside,
            count(*) >= {FEWEST_PAGES}
            AND count(*) FILTER (indexable) * 2 > (SELECT count(*) FROM {{pages}} WHERE indexable)
                AS is_in_menu
        FROM finding WHERE of_link GROUP BY ALL
    ), sorted AS (
        SELECT finding.*, coalesce(is_aside, false) AS is_aside, CASE
            WHEN is_in_menu THEN ('menu', finding.value)
            WHEN pattern IS NOT NULL THEN ('targets', pattern)
            WHEN of_group THEN ('group', least(key, other_key))
            WHEN subject = family AND pages IS NULL THEN ('family', family)
            WHEN is_tag AND part IS NOT NULL THEN ('template', part)
            ELSE ('rest', '')
        END AS sort
        FROM finding
        LEFT JOIN target ON of_link AND (target.rule, target.value) = (finding.rule, finding.value)
        LEFT JOIN {{name}}_targets named
            ON of_link AND (named.rule, named.value) = (finding.rule, finding.value)
    ), own AS MATERIALIZED (
        SELECT * EXCLUDE (sort), sort[1] AS kind, sort[2] AS label,
            hash(rule, severity, is_aside, sort) AS own_strand
        FROM sorted
    ), root AS MATERIALIZED (
        -- The page or URL of each finding that explains others, with each rule that it explains.
        SELECT key, unnest(explains) AS rule, rule AS root_rule, own_strand, cost,
            count(*) OVER (PARTITION BY own.rule) AS reach, if(only_its_field, field, NULL) AS field
        FROM own WHERE len(explains) > 0
        UNION ALL
        SELECT other_key, rules.rule, own.rule, own_strand, own.cost, 0, NULL
        FROM own JOIN {{name}}_rules rules ON rules.gives_way_to = own.rule
    ), first_root AS (
        SELECT key, own.own_strand, own.field,
            arg_min(root.own_strand, (root.cost, root.own_strand)) AS strand, max(reach) AS reach
        FROM (FROM root ANTI JOIN (SELECT key, rule AS root_rule FROM root) USING (key, root_rule)) root
        JOIN own USING (key, rule) WHERE root.field IS NULL OR root.field = own.field
        GROUP BY ALL
    )
    -- What a far wider template has is not the doing of a few of its pages.
    SELECT own.* EXCLUDE (explains, gives_way_to, own_strand),
        strand IS NOT NULL AND coalesce(part_pages, 0) <= 2 * reach AS follows,
        if(follows, strand, own.own_strand) AS strand
    FROM own LEFT JOIN first_root root ON root.key = own.key AND root.own_strand = own.own_strand
        AND root.field IS NOT DISTINCT FROM own.field
"""  # noqa: E501


def make_strands(findings: Findings) -> str:
    """The name of a new table: the findings, each with its `strand`.

    One that `follows` from another is in that one's strand.
    """
    schema, name = findings.schema, f"{findings.table}_strands"
    rules = list({rule.id: rule for rule in findings.rules if rule.id in findings.found}.values())
    schema.fill(f"{name}_rules", _RULE_COLUMNS, (_rule_row(rule, rules) for rule in rules))
    columns = dict.fromkeys(("rule", "value", "pattern"), "VARCHAR")
    targets = (row for rule in rules if rule.of_link for row in _target_patterns(findings, rule))
    schema.fill(f"{name}_targets", columns, targets)
    schema.run(_STRANDS.format(name=name, findings=findings.with_templates, pages=findings.pages))
    return name


def _rule_row(rule: Rule, rules: list[Rule]) -> dict[str, object]:
    explained = [
        other.id
        for other in rules
        if other is not rule and not other.of_link
        if any(fnmatch(other.id, pattern) for pattern in rule.explains)
    ]
    return {
        "rule": rule.id,
        "usual_severity": rule.severity,
        "cost": COSTS.index(rule.cost),
        "of_link": rule.of_link,
        "of_group": rule.of_group,
        "is_tag": bool(rule.lacks),
        "explains": explained,
        "only_its_field": rule.explains_only_its_field,
        "gives_way_to": rule.gives_way_to,
    }


def _target_patterns(findings: Findings, rule: Rule) -> Iterator[dict[str, str]]:
    """The targets that are many of one family, if its pattern says more than its depth."""
    query = f"""SELECT DISTINCT value FROM {findings.table}
                WHERE rule = ? AND starts_with(value, 'http') AND '#' NOT IN value"""
    keys = {url: page_key(url) for (url,) in findings.schema.rows(query, [rule.id])}
    if len(keys) < _FEWEST_TARGETS:
        return
    families = Families()
    for key in set(keys.values()):
        families.add(key)
    patterns = {url: key.partition("/")[0] + families.pattern(key) for url, key in keys.items()}
    sizes = Counter(patterns.values())
    for url, pattern in patterns.items():
        path = pattern.partition("/")[2].partition("*.")[0]
        if sizes[pattern] >= _FEWEST_TARGETS and path.strip("*/"):
            yield {"rule": rule.id, "value": url, "pattern": pattern}
