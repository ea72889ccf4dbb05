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
from meta_crawler.auditing.rules.shared_sql import PRIVATE_PATH
from meta_crawler.auditing.templates import FEWEST_PAGES
from meta_crawler.net.families import Families
from meta_crawler.net.urls import page_key

_FEWEST_TARGETS = 10

_RULE_COLUMNS = {
    "rule": "VARCHAR",
    "usual_severity": "VARCHAR",
    "cost": "INTEGER",
    "rule_order": "INTEGER",
    **dict.fromkeys(("of_link", "of_group", "of_family", "is_tag", "only_its_field"), "BOOLEAN"),
    "explains": "VARCHAR[]",
    "gives_way_to": "VARCHAR",
}

# `page_order` ranks the pages as examples: one with a query, or a cart, seldom matters.
# Links that only pages which cannot be indexed have are a strand apart.
_STRANDS = f"""
    CREATE TABLE {{name}} AS
    WITH page AS MATERIALIZED (
        SELECT key, family, coalesce(indexable, true) AS indexable,
            coalesce(clicks, 0) AS page_clicks, row_number() OVER (
                ORDER BY coalesce(clicks, 0) DESC, indexable IS FALSE, '?' IN key,
                    regexp_matches(key, '{PRIVATE_PATH}'), length(key), key
            ) AS page_order
        FROM (SELECT DISTINCT key FROM {{table}}) LEFT JOIN {{pages}} USING (key)
        LEFT JOIN (SELECT key, clicks FROM {{traffic}}) USING (key)
    ), target AS (
        SELECT rule, value, true AS of_link, pattern, NOT bool_or(indexable) AS is_aside,
            count(*) >= {FEWEST_PAGES}
            AND count(*) FILTER (indexable) * 2 > (SELECT count(*) FROM {{pages}} WHERE indexable)
                AS is_in_menu
        FROM {{table}} JOIN page USING (key) LEFT JOIN {{name}}_targets USING (rule, value)
        WHERE rule IN (SELECT rule FROM {{name}}_rules WHERE of_link) GROUP BY ALL
    ), finding AS (
        SELECT finding.* REPLACE (coalesce(severity, usual_severity) AS severity),
            cost, rule_order, of_link, is_tag, if(of_family, subject, page.family) AS family,
            indexable, page_order, page_clicks, is_aside IS TRUE AS is_aside,
            CASE
                WHEN is_aside THEN 'rest'
                WHEN is_in_menu THEN 'menu'
                WHEN pattern IS NOT NULL THEN 'targets'
                WHEN of_group THEN 'group'
                WHEN of_family THEN 'family'
                WHEN is_tag AND part IS NOT NULL THEN 'template'
                ELSE 'rest'
            END AS kind,
            CASE kind
                WHEN 'menu' THEN value
                WHEN 'targets' THEN pattern
                WHEN 'group' THEN least(key, other_key)
                WHEN 'family' THEN subject
                WHEN 'template' THEN part
                ELSE ''
            END AS label
        FROM {{with_templates}} finding JOIN {{name}}_rules USING (rule) JOIN page USING (key)
        LEFT JOIN target USING (rule, value, of_link)
    )
    SELECT *, hash(rule, severity, is_aside, kind, label) AS own_strand, own_strand AS strand,
        false AS follows
    FROM finding
"""

# A root explains the findings on its page, and the links to its URL. What a far wider template has
# is not the doing of a few of its pages.
_FOLLOW_ROOTS = """
    UPDATE {name} SET strand = chosen.strand, follows = true FROM (
        WITH root AS MATERIALIZED (
            SELECT key, url, unnest(explains) AS rule, rule AS root_rule, strand, own.cost,
                count(*) OVER (PARTITION BY own.rule) AS reach,
                if(only_its_field, field, NULL) AS field
            FROM {name} own JOIN {name}_rules USING (rule) WHERE len(explains) > 0
            UNION ALL
            SELECT other_key, NULL, rules.rule, own.rule, strand, own.cost, 0, NULL
            FROM {name} own JOIN {name}_rules rules ON rules.gives_way_to = own.rule
        )
        SELECT own.rowid AS number, arg_min(root.strand, (root.cost, root.strand)) AS strand
        FROM (
            FROM root ANTI JOIN (SELECT key, rule AS root_rule FROM root) USING (key, root_rule)
        ) root
        JOIN (SELECT rule, of_link FROM {name}_rules) explained USING (rule)
        JOIN {name} own ON own.rule = root.rule
            AND if(own.of_link, own.value, own.key) = if(explained.of_link, root.url, root.key)
        WHERE (root.field IS NULL OR root.field = own.field)
            AND coalesce(part_pages, 0) <= 2 * reach
        GROUP BY ALL
    ) chosen WHERE rowid = number
"""

# Where a family explains all of a group but one page, that one is the original and has no fault.
_FOLLOW_FAMILIES = """
    UPDATE {name} SET strand = family_strand, follows = true FROM (
        SELECT own_strand AS group_strand, min(strand) FILTER (is_explained) AS family_strand
        FROM (
            SELECT *, strand IN (SELECT strand FROM {name} WHERE kind = 'family') AS is_explained
            FROM {name} WHERE kind = 'group'
        )
        GROUP BY own_strand HAVING count_if(NOT is_explained) = 1 AND family_strand IS NOT NULL
    ) WHERE strand = group_strand
"""


def make_strands(findings: Findings, *, has_traffic: bool) -> str:
    """The name of a new table: the findings, each with its `strand`.

    One that `follows` from another is in that one's strand.
    """
    schema, name = findings.schema, f"{findings.table}_strands"
    rules = [rule for rule in findings.rules if rule.id in findings.found]
    rows = [_rule_row(rule, rules) for rule in rules]
    schema.fill(f"{name}_rules", _RULE_COLUMNS, rows)
    columns = dict.fromkeys(("rule", "value", "pattern"), "VARCHAR")
    targets = (row for rule in rules if rule.of_link for row in _target_patterns(findings, rule))
    schema.fill(f"{name}_targets", columns, targets)
    tables = {"table": findings.table, "pages": findings.pages}
    tables["traffic"] = "traffic" if has_traffic else "(SELECT '' AS key, 0 AS clicks)"
    schema.run(_STRANDS.format(name=name, with_templates=findings.with_templates, **tables))
    if any(row["explains"] or row["gives_way_to"] for row in rows):
        schema.run(_FOLLOW_ROOTS.format(name=name))
    if any(rule.of_family for rule in rules):
        schema.run(_FOLLOW_FAMILIES.format(name=name))
    return name


def _rule_row(rule: Rule, rules: list[Rule]) -> dict[str, object]:
    explained = [
        other.id
        for other in rules
        if other is not rule and (rule.of_answer or not other.of_link)
        if any(fnmatch(other.id, pattern) for pattern in rule.explains)
    ]
    return {
        "rule": rule.id,
        "usual_severity": rule.severity,
        "cost": COSTS.index(rule.cost),
        "rule_order": rules.index(rule),
        "of_link": rule.of_link,
        "of_group": rule.of_group,
        "of_family": rule.of_family,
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
