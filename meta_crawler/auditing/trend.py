"""The totals of a site's last nights, by today's rules."""

from datetime import datetime
from typing import NamedTuple

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.rules import Severity
from meta_crawler.auditing.timeline import Timeline

_NIGHTS_IN_A_TREND = 14


class CrawlTotals(NamedTuple):
    crawled_at: datetime
    pages: int
    totals: dict[Severity, int]


def trend(audit: Audit) -> list[CrawlTotals]:
    """The totals of the last nights of the audited job, oldest first, ending with `audit`'s."""
    last = audit.snapshot.crawled_at
    files = {file for run in (*audit.snapshot.runs, *audit.snapshot.failures) for file in run.files}
    timeline = Timeline([run for run in audit.history.runs if files.intersection(run.files)], "")
    moments = [crawl[0].crawled_at for crawl in timeline.finished if crawl[0].crawled_at < last]
    nights = []
    for moment in moments[1 - _NIGHTS_IN_A_TREND :]:
        past = Audit(
            audit.history, "past", timeline.latest_to_audit(moment), audit.rule_set
        ).check()
        if audit.drops_repeats:
            past.drop_repeats()
        past.drop_ignored()
        nights.append(CrawlTotals(moment, past.page_count, past.findings.totals()))
        audit.history.drop("past")
    return [*nights, CrawlTotals(last, audit.page_count, audit.findings.totals())]
