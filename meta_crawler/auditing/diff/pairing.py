"""Which page of the old night is which of the new one, and what is known of each."""

import re
from collections.abc import Callable
from functools import partial

from meta_crawler.auditing.findings import Audit
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.timeline import Snapshot, site_key_of, start_key_of
from meta_crawler.net.urls import origin_of, site_key
from meta_crawler.records.site_file.database import quoted
from meta_crawler.records.site_file.history import Run
from meta_crawler.records.site_file.spool import stored_time

_COLUMNS = "id, url, start_url, status, error, title, words, schema, referrer"

# `before` and `now` have each side's pages, by the keys of the new side.
_PAGES = f"""
    CREATE TABLE before AS
    SELECT paired_key(key) AS key, {_COLUMNS}, coalesce(status IN (404, 410), false) AS is_gone
    FROM old.pages;

    CREATE TABLE now AS
    SELECT key, {_COLUMNS}, coalesce(status IN (404, 410), false) AS is_gone FROM new.pages;

    CREATE VIEW read_now AS
    SELECT *, true AS indexable, NULL::VARCHAR AS family FROM now WHERE error IS NULL;

    CREATE VIEW gone AS
    SELECT key, now.url, now.status, now.error, before.status AS old_status, before.title AS old_title
    FROM now JOIN before USING (key) WHERE now.is_gone AND NOT before.is_gone;

    CREATE TABLE not_reached AS
    SELECT before.key, before.url, before.status, before.error,
        before.title, last.url AS redirects_to, met.reason
    FROM before ANTI JOIN now USING (key)
    LEFT JOIN new.urls met ON met.key = before.key
    LEFT JOIN new.urls last ON last.id = met.final_id AND met.hops > 0
    WHERE before.start_url NOT IN (FROM old_starts_unknown_now)
    QUALIFY 1 = row_number() OVER (PARTITION BY before.key ORDER BY met.kind = 'unchecked', met.url);

    -- Pages that are read now, and were not on the old night but on one before it.
    CREATE TABLE returned AS
    SELECT readings.key AS old_key, paired_key(readings.key) AS key, max(crawled_at) AS crawled_at
    FROM main.readings SEMI JOIN believed_runs USING (file, crawled_at, start_url)
    WHERE paired_key(readings.key) IN (
        SELECT key FROM read_now EXCEPT SELECT key FROM before WHERE error IS NULL
    )
    GROUP BY ALL;

    -- Pages that were there, but of which nothing has ever been read.
    CREATE TABLE never_read AS
    SELECT key FROM before WHERE error IS NOT NULL
    UNION SELECT key FROM now WHERE start_url IN (FROM new_starts_unknown_before)
    EXCEPT SELECT key FROM returned EXCEPT SELECT key FROM before WHERE error IS NULL;

    -- A new link to a missing page is a new finding, and no page was added.
    CREATE TABLE added AS
    SELECT key, url, status, title, key IN (SELECT key FROM returned) AS is_back
    FROM read_now ANTI JOIN before USING (key)
    WHERE start_url NOT IN (FROM new_starts_unknown_before);

    -- Pages of a site that had failed in the old file, which holds no earlier night of it.
    CREATE VIEW not_compared AS
    SELECT key, url, status FROM read_now SEMI JOIN never_read USING (key)
    WHERE start_url IN (FROM new_starts_unknown_before) AND url <> start_url;

    -- URLs that gave no answer now, or none that tells what became of them.
    CREATE TABLE unknown_now AS
    SELECT key FROM new.urls GROUP BY key
    HAVING bool_and(kind IN ('unchecked', 'blocked') OR coalesce(status = 429, false))
    UNION
    SELECT key FROM before LEFT JOIN now USING (key) LEFT JOIN not_reached USING (key)
    WHERE before.error IS NULL AND redirects_to IS NULL
        AND (now.key IS NULL OR (now.error IS NOT NULL AND NOT now.is_gone));
"""  # noqa: E501


def pair_pages(diff: Schema, old: Audit, new: Audit, believed: list[Run]) -> Callable[[str], str]:
    """Make the tables above. `believed` are the runs in which to look for a page's last reading.

    Gives `paired`, for records.
    """
    paired: Callable[[str], str] = str
    old_site, new_site = _only_site(old.snapshot), _only_site(new.snapshot)
    if old_site and new_site and old_site != new_site:
        paired = _pair_by_path(diff, _origin(old), _origin(new))
    else:
        diff.run("CREATE MACRO paired_key(key) AS key; CREATE MACRO paired(text) AS text")

    def path_or_key(start: str) -> str:
        return start.partition("/")[2] if old_site and new_site else start

    for table, night, other in (
        ("old_starts_unknown_now", old.snapshot, new.snapshot),
        ("new_starts_unknown_before", new.snapshot, old.snapshot),
    ):
        unknown = set(map(path_or_key, other.never_read))
        starts = (run.start_url for run in night.runs if path_or_key(start_key_of(run)) in unknown)
        diff.fill(table, {"start_url": "VARCHAR"}, ({"start_url": url} for url in starts))
    rows = (
        {"file": file, "crawled_at": stored_time(run.crawled_at), "start_url": run.start_url}
        for run in believed
        for file in run.files
    )
    columns = {"file": "INTEGER", "crawled_at": "TIMESTAMP", "start_url": "VARCHAR"}
    diff.fill("believed_runs", columns, rows)
    diff.run(_PAGES)
    return paired


def _only_site(night: Snapshot) -> str | None:
    runs = [*night.runs, *night.failures]
    sites = {site_key_of(run) if "://" in run.start_url else None for run in runs}
    return sites.pop() if len(sites) == 1 else None


def _origin(audit: Audit) -> str:
    """Where the site's pages are, which may not be where the start URL was."""
    typed = next(iter(audit.snapshot.starts))
    url = audit.value("SELECT arg_min(url, (found_by <> 'start', url)) FROM pages")
    return origin_of(f"{url or typed}/")


def _pair_by_path(diff: Schema, old: str, new: str) -> Callable[[str], str]:
    """`paired` puts the new site's address for the old one's, in a URL or a whole record."""
    old_site, new_site = (site_key(f"{origin}/") for origin in (old, new))
    in_text = rf'https?://(?:www\.)?{re.escape(old_site)}([/?#"\s]|$)'
    diff.run(f"""
        CREATE MACRO paired_key(key) AS
            regexp_replace(key, {quoted(f"^{re.escape(old_site)}/")}, {quoted(f"{new_site}/")});
        CREATE MACRO paired(text) AS
            regexp_replace(text, {quoted(in_text)}, {quoted(new)} || '\\1', 'g');
    """)
    return partial(re.compile(in_text).sub, lambda found: new + found[1])
