"""What differs between two crawls only because another release made one of them."""

from meta_crawler.auditing.tables import Schema
from meta_crawler.net.urls import stands_for_an_email
from meta_crawler.records.migration import REREAD_IN
from meta_crawler.records.types import Record


class Upgrade:
    """Makes the table `reread`, of the pages whose two records have different schemas."""

    def __init__(self, diff: Schema, before: str) -> None:
        diff.run(f"""
            CREATE TABLE reread AS
            SELECT now.key, least(now.schema, was.schema) AS first,
                greatest(now.schema, was.schema) AS last
            FROM now JOIN {before}.pages was ON paired_key(was.key) = now.key
            WHERE now.schema <> was.schema
        """)
        [(first, last)] = diff.rows("SELECT min(first), max(last) FROM reread")
        crossed = [schema for schema in REREAD_IN if first and first < schema <= last]
        self.paths = [path for schema in crossed for path in REREAD_IN[schema]]
        self._prefixes = tuple(f"{path}." for path in self.paths)
        diff.run("CREATE TABLE newly_followed (key VARCHAR)")
        if 2 in crossed:
            _excuse_what_schema_2_follows(diff)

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
        WITH RECURSIVE unseen AS (FROM now ANTI JOIN before USING (key)),
        followed AS (
            SELECT key, url FROM unseen WHERE key IN (
                SELECT paired_key(key) FROM old.urls WHERE id IN (
                    SELECT url_id FROM old.canonicals UNION SELECT url_id FROM old.alternates
                )
            )
            UNION
            SELECT unseen.key, unseen.url FROM unseen JOIN followed ON referrer = followed.url
        )
        SELECT key FROM followed;
        DELETE FROM added WHERE key IN (FROM newly_followed);
    """)
    urls = [url for (url,) in diff.rows("SELECT url FROM not_reached") if stands_for_an_email(url)]
    diff.run("DELETE FROM not_reached WHERE url IN (SELECT unnest(?::VARCHAR[]))", [urls])
