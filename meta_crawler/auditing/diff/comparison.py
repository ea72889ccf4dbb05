"""Compare two known states of a site: their pages, their declared values and their findings."""

from collections.abc import Iterator, Sequence

import orjson

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.diff.finding_changes import compare_findings
from meta_crawler.auditing.diff.hosts import host_change
from meta_crawler.auditing.diff.ignored_changes import leave_out_ignored
from meta_crawler.auditing.diff.page_changes import (
    CHANGE_COLUMNS,
    PageComparer,
    change_line,
    matcher,
)
from meta_crawler.auditing.diff.pairing import pair_pages
from meta_crawler.auditing.diff.record_pairs import record_pairs
from meta_crawler.auditing.diff.shuffling import find_shuffling
from meta_crawler.auditing.diff.site_changes import site_changes
from meta_crawler.auditing.diff.upgrade import Upgrade
from meta_crawler.auditing.parallel import in_batches
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.timeline import Snapshot
from meta_crawler.records.site_file.history import History

# That one of two sites is hidden as a whole is said once, of its start page.
_SAY_ONCE_THAT_STAGING_IS_HIDDEN = """
    CREATE VIEW other_pages AS SELECT key FROM now WHERE depth IS DISTINCT FROM 0;
    DELETE FROM changes WHERE kind IN ('hidden', 'shown') AND key IN (FROM other_pages);
    DELETE FROM came WHERE key IN (FROM other_pages) AND rule IN (FROM hiding_rules);
    DELETE FROM went WHERE key IN (FROM other_pages) AND rule IN (FROM hiding_rules);
"""
# A feed knows neither robots.txt nor which tags Google ignores.
_VERDICTS_THAT_A_FEED_SHOWS = """
    DELETE FROM verdicts WHERE site_of(key) NOT IN (FROM turned_sites) AND key NOT IN (
        SELECT key FROM changes WHERE fields && ['html_meta.robots', 'html_meta.canonicals']
    )
"""
# Pages with a query that cannot be indexed, such as forms, are read by samples or by chance.
# One that is broken from the first is told by the links to it on other pages.
_DROP_THE_INCIDENTAL = """
    CREATE TABLE incidental AS SELECT key FROM now LEFT JOIN before USING (key)
    WHERE '?' IN key AND now.depth IS DISTINCT FROM 0
        AND NOT (now.matters OR now.in_sitemap OR coalesce(before.matters, false))
        AND if(now.is_read, now.state = 'up', before.key IS NULL AND now.has_record)
        AND (now.is_read OR (FROM have_links))
    UNION FROM further_variants;
    DELETE FROM added WHERE key IN (FROM varying);
    DELETE FROM not_reached WHERE key IN (FROM varying);
    DELETE FROM changes WHERE key IN (FROM incidental) AND kind <> 'status';
    DELETE FROM came WHERE key IN (FROM incidental);
    DELETE FROM went WHERE key IN (FROM incidental);
"""
_DROP_WHAT_ONE_SIDE_DID_NOT_CHECK = """
    DELETE FROM came WHERE (rule, key) IN (
        SELECT (rule, coalesce(renamed.key, paired(unseen.key))) FROM old.unseen
        LEFT JOIN renamed ON old_key = paired(unseen.key)
    );
    DELETE FROM went WHERE (rule, key) IN (SELECT (rule, key) FROM new.unseen);
"""
_HIDING_RULES = """
    CREATE VIEW hiding_rules AS SELECT rule FROM rules
    WHERE is_urgent OR rule IN ('site-hidden', 'sitemap-not-indexable', 'canonical-noindex',
        'canonical-blocked', 'hreflang-not-indexable')
"""
HIDING_FIELDS = ("robots", "googlebot", "noindex")


class Comparison(Schema):
    """Its tables are `changes`, `came` and `went`, and those of pairing.py.

    The schemas of the two sides are `old` and `new`. Only if `whole` are all of the new side's
    findings in `new.findings`.
    """

    def __init__(
        self,
        history: History,
        sides: tuple[Snapshot, Snapshot],
        rule_set: RuleSet,
        ignored: Sequence[str] = (),
        *,
        whole: bool = False,
    ) -> None:
        super().__init__(history, "diff")
        history.db.execute("CREATE SCHEMA diff")
        self.new = new = Audit(history, "new", sides[1], rule_set)
        self.old = old = Audit(history, "old", sides[0], rule_set, later=new.name)
        self.hosts = host_change(old, new)
        self._has_links = old.has("site file") and new.has("site file")
        was_cut = not old.facts.sitemaps_whole and not old.value("SELECT count(*) FROM sitemaps")
        # A staging site often has its sitemaps switched off.
        was_cut |= bool(self.hosts) and not old.value("SELECT count(*) FROM sitemap_entries")
        pair_pages(
            self, self.hosts, have_links=self._has_links, old_was_cut=was_cut and self._has_links
        )
        find_shuffling(self)
        upgrade = Upgrade(self)
        is_staging = bool(self.hosts) and self.value("SELECT EXISTS (FROM turned_sites)")
        ignored = (*ignored, *HIDING_FIELDS) if is_staging else tuple(ignored)
        self._find_changes(PageComparer(rule_set, ignored, upgrade), whole=whole)
        if not self._has_links:
            self.run(_VERDICTS_THAT_A_FEED_SHOWS)
        self.new_findings, self.fixed_findings = compare_findings(self, old, new, upgrade)
        self.run(f"{_HIDING_RULES}; {_DROP_THE_INCIDENTAL}")
        if is_staging:
            self.run(_SAY_ONCE_THAT_STAGING_IS_HIDDEN)
        if rule_set.checks:
            self.run(_DROP_WHAT_ONE_SIDE_DID_NOT_CHECK)
        leave_out_ignored(self, rule_set)
        new.drop_ignored()

    def changes(self, *kinds: str) -> Iterator[tuple[str, list[Change]]]:
        """Those of these kinds, or of all, by URL. A URL may come several times in a row."""
        query = """SELECT url, items FROM changes WHERE $1::VARCHAR[] = [] OR kind IN $1::VARCHAR[]
                   ORDER BY key, kind <> 'status', kind, fields[1], url"""
        for url, items in self.rows(query, [kinds]):
            yield url, list(map(Change._make, orjson.loads(items)))

    def _find_changes(self, comparer: PageComparer, *, whole: bool) -> None:
        """Also checks both sides."""
        is_ignored = matcher(comparer.ignored)
        # In a page that has not changed, the page rules would find the same on both sides.
        # But what they find there tells which of a new page's faults are its template's.
        has_new_pages = self.value("SELECT EXISTS (FROM read_now ANTI JOIN pairs USING (key))")
        pairs = record_pairs(self, self.hosts, unchanged_too=whole or has_new_pages)
        with (
            self.collecting("changes", CHANGE_COLUMNS) as add_changes,
            self.old.checking() as add_old_findings,
            self.new.checking() as add_new_findings,
        ):
            add_changes(
                change_line(url, key, kind, [change])
                for url, key, kind, change in site_changes(self, self._has_links)
                if not is_ignored(change.field)
            )
            for old_findings, new_findings, changes in in_batches(comparer.compare, pairs):
                add_old_findings(old_findings)
                add_new_findings(new_findings)
                add_changes(changes)
