"""Which findings are new, and which are fixed. What one side could not have seen is neither."""

from meta_crawler.auditing.diff.upgrade import Upgrade
from meta_crawler.auditing.findings import Audit, Findings
from meta_crawler.auditing.tables import Schema

# The value is left out of the match: a long title that was reworded is still long.
_SAME = """
    a.key = b.key AND a.rule = b.rule AND a.field IS NOT DISTINCT FROM b.field
    AND a.subject IS NOT DISTINCT FROM b.subject
"""
_PAIRED = """
    SELECT * REPLACE (
        paired_key(key) AS key, paired_key(other_key) AS other_key, paired(subject) AS subject
    )
"""

# Where a page was last read on an earlier night, what was found about it then still stands.
_FOUND_WHEN_LAST_READ = f"""
    UNION ALL
    FROM ({_PAIRED} FROM earlier.findings) WHERE rule IN (SELECT rule FROM rules WHERE of_page) OR (
        rule IN (SELECT rule FROM rules WHERE NOT of_answer) AND (
            key IN (SELECT key FROM returned)
            OR other_key IN (SELECT key FROM returned EXCEPT SELECT key FROM before WHERE is_gone)
        )
    )
"""

# A page that could not be read before may have had its faults all along. The grave ones are told.
_COMPARE = f"""
    CREATE VIEW found_now AS {_PAIRED} FROM new.findings;

    CREATE TABLE came AS
    SELECT a.* FROM found_now a JOIN rules USING (rule) ANTI JOIN found_before b ON {_SAME}
    WHERE (of_answer OR is_grave OR a.key NOT IN (FROM never_read))
        AND a.key NOT IN (FROM newly_followed)
        AND coalesce(a.other_key, '') NOT IN (FROM newly_followed);

    CREATE TABLE went AS
    SELECT a.* REPLACE (coalesce(read_now.url, paired(a.url)) AS url)
    FROM found_before a JOIN rules USING (rule) ANTI JOIN found_now b ON {_SAME}
    LEFT JOIN read_now ON read_now.key = a.key
    WHERE coalesce(a.other_key, '') NOT IN (FROM unknown_now) AND if(
        of_answer,
        a.key IN (SELECT key FROM new.urls EXCEPT FROM unknown_now) OR read_now.key IS NOT NULL,
        read_now.key IS NOT NULL
    )
    -- Rules pass over a page that has come to be hidden, and that mends nothing.
    AND (of_answer OR of_link OR (of_page AND NOT is_for_search) OR NOT EXISTS (
        FROM new.urls WHERE (disallowed OR (of_page AND NOT indexable)) AND key = a.key
    ))
    QUALIFY 1 = row_number() OVER (PARTITION BY a.key, a.rule, a.field, a.subject);
"""

_UNDER_A_REREAD_PATH = """
    key IN (SELECT key FROM reread)
    AND (key, coalesce(field, '')) NOT IN (SELECT (key, unnest(fields)) FROM changes) AND (
        rule IN (SELECT rule FROM rules WHERE is_reread)
        OR EXISTS (FROM unnest(?::VARCHAR[]) t(path) WHERE starts_with(field || '.', path || '.'))
    )
"""

# A feed does not know which canonicals Google ignores, nor how a URL without a record answers.
_UNSEEN_IN_A_FEED = """
    rule IN (SELECT rule FROM rules WHERE NOT of_page AND NOT of_answer) AND (
        other_key IN (
            SELECT paired_key(key) FROM {site_file}.urls
            EXCEPT SELECT paired_key(key) FROM {site_file}.pages
        ) OR EXISTS (
            FROM {site_file}.canonicals JOIN {site_file}.urls page ON page.id = page_id
            WHERE ignored IS NOT NULL AND paired_key(page.key) = {table}.key
        )
    )
"""


def compare_findings(
    diff: Schema, old: Audit, new: Audit, upgrade: Upgrade, *, with_earlier: bool
) -> tuple[Findings, Findings]:
    flags = dict.fromkeys(("of_page", "of_answer", "of_link", "is_grave", "is_reread"), "BOOLEAN")
    flags["is_for_search"] = "BOOLEAN"
    rules = new.rule_set.rules
    rows = (
        {"rule": rule.id, "of_page": rule.check is not None, "of_answer": rule.of_answer}
        | {"of_link": rule.of_link, "is_grave": rule.urgent or rule.severity == "error"}
        | {"is_reread": upgrade.rereads(rule.reads), "is_for_search": rule.is_for_search}
        for rule in rules
        if not rule.comes_and_goes
    )
    diff.fill("rules", {"rule": "VARCHAR"} | flags, rows)
    earlier = _FOUND_WHEN_LAST_READ if with_earlier else ""
    diff.run(f"CREATE VIEW found_before AS {_PAIRED} FROM old.findings {earlier}; {_COMPARE}")

    differing = {rule for (rule,) in diff.rows("SELECT rule FROM came UNION SELECT rule FROM went")}
    one_sided = [
        rule.id
        for rule in rules
        if rule.id in differing
        and not all(
            side.has(need) for side in (old, new) for need in (rule.needs, rule.steady_with)
        )
    ]
    for table in ("came", "went"):
        diff.run(f"DELETE FROM {table} WHERE list_contains(?::VARCHAR[], rule)", [one_sided])
        if old.has("site file") != new.has("site file"):
            site_file = old.name if old.has("site file") else new.name
            unseen = _UNSEEN_IN_A_FEED.format(site_file=site_file, table=table)
            diff.run(f"DELETE FROM {table} WHERE {unseen}")
        if upgrade.paths:
            diff.run(f"DELETE FROM {table} WHERE {_UNDER_A_REREAD_PATH}", [upgrade.paths])
    if new.facts.check_external and not old.facts.check_external:
        diff.run(
            "DELETE FROM came WHERE other_key IN (SELECT key FROM new.urls WHERE NOT internal)"
        )
    return Findings(diff, "came", "read_now", rules), Findings(diff, "went", "read_now", rules)
