"""Which findings are new, and which are fixed. What one side could not have seen is neither."""

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.diff.upgrade import Upgrade
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.rules import RULES, Rule
from meta_crawler.auditing.tables import Schema

# A finding is its page, rule, field and subject. The value is left out: a long title that was
# reworded is still long. `fault` is the same without the page, and `steady_key` the page.
# A finding that stands for many `pages` is the same one whichever of them it names.
_FOUND = """
    CREATE TABLE {table} AS
    SELECT finding.* REPLACE (
            coalesce(page.key, finding.key) AS key, coalesce(other.key, other_key) AS other_key
        ),
        hash(rule, field, steady(paired(
            coalesce(target.url || substr(subject, length(target.old_url) + 1), subject)
        ))) AS fault,
        if(pages IS NULL, steady(coalesce(page.key, finding.key)), site_of(finding.key))
            AS steady_key
    FROM ({findings}) finding
    LEFT JOIN successors page ON page.old_key = finding.key AND {is_of_page}
    LEFT JOIN renamed other ON other.old_key = other_key
    LEFT JOIN successors target ON target.old_url = split_part(subject, '#', 1)
    SEMI JOIN rules USING (rule)
"""
_OLD_FINDINGS = """
    SELECT * REPLACE (
        paired(key) AS key, paired(other_key) AS other_key, paired(subject) AS subject
    ) FROM old.findings
"""

# The parts of a site that a template may make: the whole, a top folder, and the URLs of one shape.
_TEMPLATES = r"""
    CREATE MACRO parts_of(key) AS list_distinct([
        regexp_extract(key, '^[^/?]*/'),
        regexp_extract(key, '^([^/?]*/){1,2}'),
        regexp_replace(regexp_replace(split_part(key, '?', 1), '/[^/]*[^/\d][^/]*', '/*', 'g'), '/\d+', '/0', 'g')
    ]);

    CREATE TABLE templates AS
    WITH page AS MATERIALIZED (
        SELECT coalesce(successor.key, before.key) AS key,
            unnest(parts_of(coalesce(successor.key, before.key))) AS part
        FROM before LEFT JOIN unredirected successor ON old_key = before.key
        WHERE is_read AND matters AND EXISTS (FROM read_now ANTI JOIN pairs USING (key))
    )
    SELECT fault, part FROM (SELECT DISTINCT fault, key FROM found_before) JOIN page USING (key)
    JOIN (SELECT part, count(*) AS size FROM page GROUP BY part) USING (part)
    GROUP BY fault, part, size HAVING count(*) > 1 AND count(*) * 2 > size;
"""  # noqa: E501

# What holds for both lists: chance and a page's visibility explain no finding's coming or going.
_DIFFERING = """
    CREATE TABLE {table} AS
    SELECT a.* FROM {side} a ANTI JOIN {other_side} b USING (steady_key, fault)
    JOIN rules USING (rule) LEFT JOIN before USING (key) LEFT JOIN now USING (key)
    WHERE NOT (of_link AND key IN (FROM only_shuffled))
        AND NOT (of_reach AND (key IN (FROM linked_by_chance) OR (
            coalesce(before.depth <> now.depth, false) AND EXISTS (FROM linked_by_chance)
        )))
        AND NOT (of_answer AND coalesce(subject, '') IN (SELECT url FROM random_redirects))
        AND NOT ((of_reach OR of_content) AND key IN (SELECT key FROM unredirected))
        AND NOT (of_group AND coalesce(other_key, '') IN (FROM turned))
        AND NOT (
            of_listing AND key IN (SELECT key FROM pairs) AND before.in_sitemap = now.in_sitemap
            AND before.matters = now.matters
        )
        AND NOT (
            of_content AND key IN (FROM same_text) AND coalesce(other_key, key) IN (FROM same_text)
        )
        OR (of_link AND key IN (FROM only_shuffled) AND {of_a_shuffled_link})
    QUALIFY 1 = row_number() OVER (PARTITION BY steady_key, fault ORDER BY a.detail)
"""

_CAME = _DIFFERING.format(
    table="came",
    side="found_now",
    other_side="found_before",
    # The list showed a link that was known to be faulty, unless its target has changed.
    of_a_shuffled_link="""fault NOT IN (SELECT fault FROM found_before) AND NOT EXISTS (
        FROM was JOIN now target USING (key)
        WHERE key = a.other_key AND was.broken AND target.broken
    )""",
)
_WENT = _DIFFERING.format(
    table="went",
    side="found_before",
    other_side="found_now",
    of_a_shuffled_link="""fault NOT IN (SELECT fault FROM found_now)
        AND coalesce(other_key, '') IN (SELECT key FROM restored)""",
)

_NOT_NEW = """
    DELETE FROM came WHERE rowid IN (
        SELECT came.rowid FROM came JOIN rules USING (rule)
        LEFT JOIN now USING (key) LEFT JOIN before USING (key) LEFT JOIN first_read USING (key)
        WHERE CASE
            -- A URL whose answer was unknown may have had its faults all along. Errors are told.
            WHEN of_answer THEN NOT is_error AND if(
                before.key IS NULL,
                '?' IN key AND NOT now.matters,
                before.state = 'unknown' AND NOT is_urgent AND (FROM have_links)
            )
            WHEN first_read.key IS NOT NULL THEN
                NOT (is_error AND now.matters) AND NOT (was_down AND (is_error OR is_urgent))
            -- A new page.
            WHEN now.is_read AND NOT coalesce(before.is_read, false) THEN
                NOT (now.matters OR '?' NOT IN key)
                OR EXISTS (
                    FROM templates
                    WHERE templates.fault = came.fault AND part IN parts_of(came.key)
                )
                OR fault IN (SELECT fault FROM found_before SEMI JOIN shuffled USING (key))
            -- What rules passed over while a page was hidden or out of reach still stands.
            WHEN (now.matters AND NOT before.matters) OR before.state = 'absent'
                OR (site_of(key) IN (FROM opened_sites) AND NOT of_page) THEN
                NOT (of_link OR is_urgent OR (is_error AND NOT of_page))
                AND (key, coalesce(field, '')) NOT IN (SELECT (key, unnest(fields)) FROM changes)
            ELSE NOT is_error AND coalesce(other_key, '') IN (
                SELECT key FROM first_read UNION ALL
                SELECT key FROM before WHERE state = 'unknown' AND (FROM have_links)
            ) AND coalesce(other_key, '') IN (SELECT key FROM now WHERE state <> 'unknown')
        END
    )
"""

_NOT_FIXED = """
    DELETE FROM went WHERE rowid IN (
        SELECT went.rowid FROM went JOIN rules USING (rule)
        LEFT JOIN now USING (key) LEFT JOIN before USING (key)
        WHERE now.key IS NULL OR now.state IN ('unknown', 'gone', 'down')
            OR (before.matters AND NOT now.matters)
            OR (site_of(key) IN (FROM closed_sites) AND before.state = 'up')
            OR NOT (of_answer OR now.is_read OR now.kind = 'file')
            OR before.state = 'absent'
            OR (of_link AND coalesce(value, '') IN (
                SELECT url FROM now WHERE broken EXCEPT SELECT paired(url) FROM was WHERE broken
            ))
            OR coalesce(other_key, '') IN (
                SELECT key FROM now JOIN before USING (key)
                WHERE now.state IN ('down', 'unknown') AND now.state <> before.state
            )
            OR (NOT of_link AND coalesce(other_key, '') IN (SELECT key FROM not_reached))
    );
    UPDATE went SET url = now.url FROM now WHERE now.key = went.key AND now.is_read;
    UPDATE went SET url = paired(url);
"""

# Links that nobody had asked for were not broken last night. Staging may so link to production.
_NOT_ASKED_BEFORE = """
    CREATE VIEW not_asked AS FROM now
    WHERE key IN (SELECT paired(key) FROM old.urls WHERE error_code = 'other_site');
    DELETE FROM came WHERE other_key IN (SELECT key FROM not_asked WHERE broken)
        OR rule IN (SELECT rule FROM rules WHERE of_link)
        AND subject IN (SELECT url FROM not_asked WHERE internal)
"""

# A feed does not know which canonicals Google ignores, nor how a URL without a record answers.
_UNSEEN_IN_A_FEED = """
    rule IN (SELECT rule FROM rules WHERE NOT of_page AND NOT of_answer) AND (
        other_key IN (
            SELECT paired(key) FROM {site_file}.urls
            EXCEPT SELECT paired(key) FROM {site_file}.pages
        ) OR EXISTS (
            FROM {site_file}.canonicals JOIN {site_file}.urls page ON page.id = page_id
            WHERE ignored IS NOT NULL AND paired(page.key) = {table}.key
        )
    )
"""


def compare_findings(
    diff: Schema, old: Audit, new: Audit, upgrade: Upgrade
) -> tuple[Findings, Findings]:
    """The new findings and the fixed ones, in the tables `came` and `went`."""
    rules = new.rule_set.rules
    rows = [_flags(rule) | {"rule": rule.id} for rule in rules if _is_comparable(rule, old, new)]
    diff.fill(
        "rules", dict.fromkeys(_flags(RULES["noindex"]), "BOOLEAN") | {"rule": "VARCHAR"}, rows
    )
    not_of_answer = "rule NOT IN (SELECT rule FROM rules WHERE of_answer)"
    diff.run(f"""
        {_FOUND.format(table="found_before", findings=_OLD_FINDINGS, is_of_page=not_of_answer)};
        {_FOUND.format(table="found_now", findings="FROM new.findings", is_of_page="false")};
        CREATE VIEW turned AS SELECT key FROM now JOIN before USING (key)
        WHERE now.is_read AND before.is_read AND now.matters <> before.matters;
        CREATE TABLE same_text AS SELECT key FROM pairs EXCEPT SELECT key FROM texts;
        CREATE VIEW only_shuffled AS FROM shuffled INTERSECT FROM same_text;
        {_TEMPLATES}; {_CAME}; {_WENT}; {_NOT_NEW}; {_NOT_FIXED}
    """)
    for table in ("came", "went") if old.has("site file") != new.has("site file") else ():
        site_file = old.name if old.has("site file") else new.name
        unseen = _UNSEEN_IN_A_FEED.format(site_file=site_file, table=table)
        diff.run(f"DELETE FROM {table} WHERE {unseen}")
    diff.run(_NOT_ASKED_BEFORE)
    upgrade.excuse_findings(diff, rules)
    return Findings(diff, "came", "read_now", rules), Findings(diff, "went", "read_now", rules)


def _flags(rule: Rule) -> dict[str, bool]:
    names = "of_answer", "of_link", "of_reach", "of_group", "of_content"
    flags = {name: getattr(rule, name) for name in names}
    return flags | {
        "of_page": rule.check is not None,
        "of_listing": rule.needs == "sitemaps",
        "is_error": rule.severity == "error",
        "is_notice": rule.severity == "info",
        "is_urgent": rule.urgent,
    }


def _lists_urls(side: Audit) -> bool:
    return bool(side.value("SELECT EXISTS (FROM sitemap_entries)"))


def _is_comparable(rule: Rule, old: Audit, new: Audit) -> bool:
    needs = rule.needs, rule.steady_with
    if "sitemaps" in needs and _lists_urls(old) != _lists_urls(new):
        return False
    return not rule.comes_and_goes and all(side.has(need) for side in (old, new) for need in needs)
