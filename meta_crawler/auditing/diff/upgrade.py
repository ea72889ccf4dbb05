"""What differs between two crawls only because another release made one of them."""

from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.tables import Schema
from meta_crawler.net.urls import stands_for_an_email
from meta_crawler.records.migration import REREAD_IN
from meta_crawler.records.types import Record

# The site rules that find the same in a crawl of release 0.2 (schema 2) as in a later one.
_AS_IN_SCHEMA_2 = (
    *("broken-page", "unreadable-page", "site-hidden", "robots-blocked", "sitemap-not-indexable"),
    *("link-broken", "asset-broken", "link-redirects", "fragment-missing", "image-alt-missing"),
    *("redirect-chain", "redirect-temporary"),
    *("title-duplicate", "description-duplicate", "canonical-several", "canonical-broken"),
    *("canonical-noindex", "canonical-blocked", "canonical-redirects", "canonical-chain"),
)

_UNDER_A_REREAD_PATH = """
    key IN (SELECT key FROM reread)
    AND (key, coalesce(field, '')) NOT IN (SELECT (key, unnest(fields)) FROM changes) AND (
        list_contains(?::VARCHAR[], rule)
        OR EXISTS (FROM unnest(?::VARCHAR[]) t(path) WHERE starts_with(field || '.', path || '.'))
    )
"""

# Any other site rule counts only where what it rests on is known to have changed. Until a page is
# read again it has its old record, so that this holds for it on a later night too.
_NEWLY_SEEN = """
    key IN (FROM newly_followed) OR coalesce(other_key, '') IN (FROM newly_followed) OR (
        rule IN (SELECT rule FROM rules WHERE of_link)
        AND (key IN (SELECT key FROM reread) OR key NOT IN (SELECT key FROM read_now))
        AND (key NOT IN (SELECT key FROM read_now) OR href NOT IN (SELECT href FROM usual_links))
    ) OR (
        rule IN (SELECT rule FROM rules WHERE NOT of_page) AND NOT list_contains(?::VARCHAR[], rule)
        AND (key IN (SELECT key FROM reread) OR key NOT IN (SELECT key FROM read_now))
        AND coalesce(other_key, key) NOT IN (
            SELECT key FROM changes WHERE kind = 'sitemap' UNION ALL
            SELECT key FROM now JOIN before USING (key)
            WHERE now.broken AND before.state IN ('up', 'redirect') AND NOT before.broken
        )
    )
"""
_NO_LONGER_SEEN = """
    rule IN (SELECT rule FROM rules WHERE NOT of_page)
    AND coalesce(other_key, key) NOT IN (SELECT key FROM restored)
    AND (key IN (SELECT key FROM reread) OR key NOT IN (SELECT key FROM read_now))
"""

# The links that every release reads. Of a frame it is not stored whether `data-src` named it.
_USUAL_LINKS = """
    CREATE VIEW usual_links AS FROM new.link_forms
    WHERE element NOT IN ('data-src', 'css', 'feed', 'use', 'frame', 'iframe') AND href IS NOT NULL
"""
_WHAT_SCHEMA_3_FOLLOWS = """
    INSERT INTO newly_followed SELECT key FROM now ANTI JOIN before USING (key)
    WHERE referrer IN (
            SELECT referrer FROM new.pages WHERE found_by = 'sitemap'
            EXCEPT SELECT paired(url) FROM old.sitemaps
            EXCEPT SELECT paired(referrer) FROM old.pages
        )
        OR id IN (SELECT target_id FROM new.all_forms EXCEPT SELECT target_id FROM usual_links)
"""


class Upgrade:
    """Makes the table `reread`, of the pages whose two records have different schemas."""

    def __init__(self, diff: Schema) -> None:
        diff.run("""
            CREATE TABLE reread AS
            SELECT key, least(now.schema, before.schema) AS first,
                greatest(now.schema, before.schema) AS last
            FROM now JOIN before USING (key) WHERE now.schema <> before.schema
        """)
        [(first, last)] = diff.rows("SELECT min(first), max(last) FROM reread")
        crossed = range(first + 1, last + 1) if first else ()
        self._paths = [path for schema in crossed for path in REREAD_IN.get(schema, ())]
        self._prefixes = tuple(f"{path}." for path in self._paths)
        self._is_crossed = bool(crossed)
        diff.run(f"CREATE TABLE newly_followed (key VARCHAR); {_USUAL_LINKS}")
        if 2 in crossed:
            _excuse_what_schema_2_follows(diff)
        if 3 in crossed:
            diff.run(_WHAT_SCHEMA_3_FOLLOWS)
        diff.run("DELETE FROM added WHERE key IN (FROM newly_followed)")

    def excuse_findings(self, diff: Schema, rules: list[Rule]) -> None:
        """Take from `came` and `went` what the newer release alone can see, or sees otherwise."""
        if not self._is_crossed:
            return
        reread = [rule.id for rule in rules if self.rereads(rule.reads)]
        for table in ("came", "went"):
            diff.run(f"DELETE FROM {table} WHERE {_UNDER_A_REREAD_PATH}", [reread, self._paths])
        diff.run(f"DELETE FROM came WHERE {_NEWLY_SEEN}", [_AS_IN_SCHEMA_2])
        diff.run(f"DELETE FROM went WHERE {_NO_LONGER_SEEN}")

    def rereads(self, path: str | None) -> bool:
        return f"{path}.".startswith(self._prefixes)

    def explains(self, path: str, old: Record, new: Record) -> bool:
        """Whether a difference between these records at `path` may be the upgrade's doing."""
        if old["schema"] == new["schema"] or not self.rereads(path):
            return False
        # A noindex is too costly to miss, so what schema 1 would have read is still compared.
        if path == "html_meta.robots" and old["schema"] == 1:
            read_then = old["source"]["html_meta"]["robots"]
            return set(read_then) == set(new["source"]["html_meta"]["robots_for_all"])
        return True


def _excuse_what_schema_2_follows(diff: Schema) -> None:
    """It crawls what only a canonical or hreflang names, and no stand-in for an e-mail address."""
    diff.run("""
        INSERT INTO newly_followed
        WITH RECURSIVE unseen AS (
            FROM now WHERE has_record AND key NOT IN (SELECT key FROM before WHERE has_record)
        ), followed AS (
            SELECT key, url FROM unseen WHERE key IN (
                SELECT paired(key) FROM old.urls WHERE id IN (
                    SELECT url_id FROM old.canonicals UNION SELECT url_id FROM old.alternates
                )
            )
            UNION
            SELECT unseen.key, unseen.url FROM unseen JOIN followed ON referrer = followed.url
        )
        SELECT key FROM followed
    """)
    urls = [url for (url,) in diff.rows("SELECT url FROM not_reached") if stands_for_an_email(url)]
    diff.run("DELETE FROM not_reached WHERE url IN (SELECT unnest(?::VARCHAR[]))", [urls])
