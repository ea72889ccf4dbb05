"""Run the rules on a night's pages, into the table `findings`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.ignores import Ignored, take_out_ignored
from meta_crawler.auditing.own_checks import run_checks
from meta_crawler.auditing.page_checks import check_pages
from meta_crawler.auditing.parallel import in_batches
from meta_crawler.auditing.redirect_map import MOVE_COLUMNS
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.rules import Need, Rule
from meta_crawler.auditing.rules.preconditions import WHAT_IS_THERE, fruitless
from meta_crawler.auditing.rules.shared_sql import READ_PAGES
from meta_crawler.auditing.tables import AddLines, Schema
from meta_crawler.auditing.timeline import Snapshot, start_key_of
from meta_crawler.processes import run_all
from meta_crawler.records.site_file.database import quoted, read_rows
from meta_crawler.records.site_file.feed_records import INSPECTED
from meta_crawler.records.site_file.history import History
from meta_crawler.records.site_file.spool import stored_time

_COLUMNS = dict.fromkeys(
    ("rule", "url", "key", "field", "value", "detail", "subject", "text", "href", "other_key"),
    "VARCHAR",
) | {"severity": "VARCHAR", "file": "VARCHAR", "line": "INTEGER", "pages": "INTEGER"}
_LONGEST_INSPECTED = 2**23
_NOT_INSPECTED = """
    page_records WHERE error IS NULL AND NOT coalesce(record_id IN (FROM inspected), false)
"""


class Audit(Schema):
    """A snapshot's tables (records/site_file/selection.py) and, once checked, its `findings`."""

    def __init__(
        self,
        history: History,
        name: str,
        snapshot: Snapshot,
        rule_set: RuleSet,
        later: str | None = None,
    ) -> None:
        """`later` is the schema that this one will be compared with."""
        super().__init__(history, name)
        self.snapshot = snapshot
        self.rule_set = rule_set
        self.facts = history.load(name, snapshot.runs, snapshot.past(later))
        self.findings = Findings(self, "findings", "read_pages", rule_set.rules)
        self.drops_repeats = self._has_moves = self._has_baseline = False
        # What the table `traffic` counts, such as "click", if there is one.
        self.traffic_unit: str | None = None
        self.ignored = Ignored()
        # Why the crawl holds too little for a check of the project's, by its id.
        self.checks_not_run: dict[str, str] = {}
        self._list_failures()
        self.run(READ_PAGES)

    def add_moves(self, outcomes: Iterable[dict[str, Any]]) -> None:
        """Before the check, for a redirect map."""
        self.fill("moves", MOVE_COLUMNS, outcomes)
        self._has_moves = True

    def add_once_indexable(self, pages: Iterable[dict[str, str]]) -> None:
        """Before the check: the `url` and `key` of each page that a baseline has as indexable."""
        self.fill("once_indexable", dict.fromkeys(("url", "key"), "VARCHAR"), pages)
        self._has_baseline = True

    def _list_failures(self) -> None:
        """`of_start` is false if the start page was read, and the site went down later."""
        columns = dict.fromkeys(("url", "key", "error"), "VARCHAR") | {"crawled_at": "TIMESTAMP"}
        rows = (
            {"url": run.start_url, "key": start_key_of(run), "error": run.failure}
            | {"crawled_at": stored_time(run.crawled_at)}
            for run in self.snapshot.failures
        )
        self.fill("failed_runs", columns, rows)
        self.run("""
            CREATE TABLE failures AS
            SELECT DISTINCT ON (run.key) run.url, run.key, run.error, page.status,
                page.id IS NOT NULL AS of_start
            FROM failed_runs run LEFT JOIN stored.crawl_pages page
                ON (page.crawled_at, start_url, page.error) = (run.crawled_at, run.url, run.error)
                AND found_by = 'start';

            INSERT INTO failures
            SELECT url, key, lapse.error, lapse.status, true FROM lapses lapse JOIN pages USING (id)
            WHERE state <> 'absent' AND key NOT IN (SELECT key FROM failures);

            -- It answered when it was asked again.
            DELETE FROM failures WHERE of_start AND (key, true) IN (
                SELECT (urls.key, kind = 'page') FROM urls JOIN failed_runs USING (key, crawled_at)
            )
        """)

    def has(self, need: Need | None) -> bool:
        if need == "check_images":
            return self._has_checked_images
        if need == "--traffic":
            return self.traffic_unit is not None
        if need == "--baseline":
            return self._has_baseline
        if need == "--redirect-map":
            return self._has_moves
        return need is None or (
            self.facts.has_links and (need != "sitemaps" or self.facts.sitemaps_whole)
        )

    @property
    def worth(self) -> str:
        """A query for each URL's `id` and `key`, with its `clicks` and `score` if known."""
        if not self.traffic_unit:
            return "SELECT id, key, NULL::BIGINT AS clicks, score FROM urls WHERE score IS NOT NULL"
        return """
            SELECT id, coalesce(urls.key, traffic.key) AS key, coalesce(clicks, 0) AS clicks, score
            FROM (FROM urls WHERE internal) urls FULL JOIN traffic USING (id)
        """

    @cached_property
    def _has_checked_images(self) -> bool:
        return bool(self.value("SELECT EXISTS (FROM pages WHERE images_checked)"))

    @cached_property
    def page_count(self) -> int:
        return cast(int, self.value("SELECT count(*) FROM pages"))

    @property
    def skipped(self) -> list[Rule]:
        """The rules that a JSON feed holds too little for."""
        needs = () if self.facts.has_links else ("site file", "sitemaps")
        return [rule for rule in self.rule_set.rules if rule.needs in needs]

    def check(self) -> "Audit":
        """Run all the rules."""
        self._start_findings()
        self._run_rules(self._run_page_rules)
        return self

    @contextmanager
    def checking(self) -> Iterator[AddLines]:
        """The block adds the page rules' findings, and the site rules run when it ends."""
        self._start_findings()
        with self.collecting("findings", _COLUMNS, adds=True) as add:
            yield add
        self._run_rules()

    def _start_findings(self) -> None:
        self.run(f"CREATE TABLE findings ({', '.join(map(' '.join, _COLUMNS.items()))})")

    def _run_page_rules(self) -> None:
        left = "page_records WHERE error IS NULL"
        for file in self.history.folder.glob(f"*{INSPECTED}"):
            if file.stat().st_size:
                self._add_inspected(file)
                left = _NOT_INSPECTED
        pages = self.records("url, key", left)
        with self.collecting("findings", _COLUMNS, adds=True) as add:
            for lines in in_batches(partial(check_pages, self.rule_set), pages):
                add(lines)

    def _add_inspected(self, file: Path) -> None:
        """The page rules have run on most of a feed's records as it was read."""
        found = f"STRUCT({', '.join(map(' '.join, _COLUMNS.items()))})[]"
        rows = read_rows(file, {"record_id": "BIGINT", "found": found}, _LONGEST_INSPECTED)
        self.run(f"""
            CREATE TABLE IF NOT EXISTS inspected (record_id BIGINT);
            INSERT INTO inspected SELECT record_id FROM {rows};
            INSERT INTO findings BY NAME SELECT unnest(found, recursive := true) FROM {rows}
            WHERE record_id IN (SELECT record_id FROM pages)
        """)

    def _run_rules(self, *first: Callable[[], None]) -> None:
        """The site rules, after or beside the `first` jobs."""
        skipped = fruitless(self.value(WHAT_IS_THERE))
        due = [
            partial(self._run_site_rule, rule)
            for rule in self.rule_set.rules
            if rule.query and self.has(rule.needs) and rule.id not in skipped
        ]
        run_all([*first, *due], at_once=self.history.is_small or not self.facts.has_links)
        self.run(
            """DELETE FROM findings WHERE list_contains(?::VARCHAR[], rule)
               AND key IN (SELECT key FROM read_pages WHERE NOT indexable)""",
            [[rule.id for rule in self.rule_set.rules if rule.is_for_search]],
        )
        if regraded := list(self.rule_set.project.severities):
            self.run("UPDATE findings SET severity = NULL WHERE rule IN ?", [regraded])
        if checks := self.rule_set.checks:
            self.checks_not_run = run_checks(self, checks, has_links=self.facts.has_links)

    def _run_site_rule(self, rule: Rule) -> None:
        assert rule.query
        if rule.prepare:
            rule.prepare(self)
        query = rule.query(self.rule_set.thresholds)
        self.run(f"INSERT INTO findings BY NAME SELECT {quoted(rule.id)} AS rule, * FROM ({query})")

    def drop_repeats(self) -> None:
        """Tell each thing once. A comparison keeps all findings, as each may come or go alone."""
        self.drops_repeats = True
        for rule in filter(lambda rule: rule.needless_where, self.rule_set.rules):
            self.run(f"DELETE FROM findings WHERE rule = ? AND ({rule.needless_where})", [rule.id])
        for rule in filter(lambda rule: rule.gives_way_to, self.rule_set.rules):
            self.run(
                """DELETE FROM findings
                   WHERE rule = ? AND key IN (SELECT other_key FROM findings WHERE rule = ?)""",
                [rule.id, rule.gives_way_to],
            )

    def drop_ignored(self) -> None:
        """Call it last: a repeat of an ignored finding must not come back in its place."""
        if self.rule_set.project.ignores:
            self.ignored = take_out_ignored(self, "findings", self.rule_set)
