"""The rules by which a folder's host redirects, in `_redirects` and its kin."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds


def _host_rules(detail: str) -> str:
    return f"""
        SELECT url, key, rule AS value, rule AS subject, {detail} AS detail, path AS file, line
        FROM stored.crawl_host_rules SEMI JOIN crawls USING (file, crawled_at)
        WHERE {detail} IS NOT NULL
    """


@site_rule(
    "host-rule-broken",
    "error",
    "Redirect rule leads nowhere",
    "Point the rule at a page that the build has, or remove it.",
    needs="site file",
    of_answer=True,
    cost="breaks",
)
def host_rule_broken(thresholds: Thresholds) -> str:
    return _host_rules("ends_in")


@site_rule(
    "host-rule-skipped",
    "info",
    "Host's rule was not applied",
    "If it is mistyped, correct it. Otherwise check its URLs on the deployed site.",
    needs="site file",
    of_answer=True,
)
def host_rule_skipped(thresholds: Thresholds) -> str:
    return _host_rules("problem")
