"""Leave out of a comparison what the project file ignores."""

from meta_crawler.auditing.ignores import take_out_ignored
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.url_patterns import matching

# The tables that tell as news what these rules tell as findings.
_TOLD_BY_RULES = {
    **dict.fromkeys(("gone", "down", "restored"), frozenset({"broken-page", "link-broken"})),
    "verdicts": frozenset({"noindex", "robots-blocked"}),
    **dict.fromkeys(("changes", "moved", "added", "not_reached", "first_read"), frozenset[str]()),
}
_IS_INTERNAL = "key NOT IN (SELECT key FROM now WHERE NOT internal)"


def leave_out_ignored(diff: Schema, rule_set: RuleSet) -> None:
    """Also makes `ignored_came`, whose findings still explain the changes behind them."""
    for table in ("came", "went"):
        take_out_ignored(diff, table, rule_set)
        for rule in filter(lambda rule: rule.gives_way_to, rule_set.rules):
            diff.run(
                f"""DELETE FROM {table} WHERE rule = ?
                    AND key IN (SELECT other_key FROM ignored_{table} WHERE rule = ?)""",
                [rule.id, rule.gives_way_to],
            )
    for entry in filter(lambda entry: entry.urls, rule_set.project.ignores):
        is_meant = matching(entry.urls, "url", paths_where=_IS_INTERNAL)
        for table, rules in _TOLD_BY_RULES.items():
            if not entry.rules or entry.rules & rules:
                rows = "now" if table == "first_read" else table
                diff.run(
                    f"DELETE FROM {table} WHERE key IN (SELECT key FROM {rows} WHERE {is_meant})"
                )
