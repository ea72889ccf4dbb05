"""Tell the links that a list shows by turns from those that someone added or removed."""

from meta_crawler.auditing.tables import Schema

# The same exchange of links on this many pages is an edit of their template.
_FEWEST_IN_A_TEMPLATE = 3

_LINKS = """
    SELECT changed.key, coalesce(renamed.key, steady({key})) AS target
    FROM {side}.page_links JOIN changed ON changed.{id} = source_id
    JOIN {side}.link_forms form ON form.id = form_id
    JOIN {side}.urls target ON target.id = form.target_id
    LEFT JOIN renamed ON old_key = {key}
    WHERE role = 'anchor'
"""

_SHUFFLING = f"""
    CREATE TABLE exchanged AS
    WITH changed AS MATERIALIZED (
        SELECT pairs.key, pairs.id, old_id FROM pairs JOIN now USING (key) JOIN before USING (key)
        WHERE now.outline_id <> before.outline_id
    )
    SELECT key, target, bool_or(is_new) AS came FROM (
        SELECT *, false AS is_new FROM ({_LINKS.format(side="old", id="old_id", key="paired(target.key)")})
        UNION ALL
        SELECT *, true FROM ({_LINKS.format(side="new", id="id", key="target.key")})
    ) GROUP BY ALL HAVING bool_or(is_new) = bool_and(is_new);

    CREATE TABLE shuffled AS
    WITH page AS (
        SELECT key, least(count(*) FILTER (came), count(*) FILTER (NOT came)) AS swaps,
            bit_xor(hash(target, came)) AS exchange
        FROM exchanged GROUP BY key HAVING swaps > 0
    ), own AS (
        FROM page QUALIFY count(*) OVER (PARTITION BY exchange) < {_FEWEST_IN_A_TEMPLATE}
    )
    SELECT key FROM own WHERE swaps > 1 OR (SELECT count(*) FROM own) >= {_FEWEST_IN_A_TEMPLATE};

    CREATE TABLE random_redirects AS
    SELECT id, key, url, final_id FROM new.urls WHERE status IN (302, 303, 307) AND id IN (
        SELECT id FROM stored.random_redirects
    );

    -- The URLs that gained or lost links by chance alone. A list that gained only new pages drew no lots.
    CREATE TABLE linked_by_chance AS
    SELECT target AS key FROM exchanged GROUP BY target HAVING bool_and(key IN (
        SELECT key FROM exchanged SEMI JOIN shuffled USING (key)
        WHERE came AND target IN (SELECT steady(key) FROM before)
    ))
    UNION
    SELECT key FROM new.urls WHERE id IN (SELECT final_id FROM random_redirects)
    UNION
    SELECT paired(key) FROM old.urls
    WHERE id IN (SELECT final_id FROM old.urls SEMI JOIN random_redirects USING (id));

    DELETE FROM not_reached WHERE key IN (FROM linked_by_chance);
    DELETE FROM added WHERE is_back AND key IN (FROM linked_by_chance);
"""  # noqa: E501


def find_shuffling(diff: Schema) -> None:
    """Make the tables above. `shuffled` has the pages whose list of links is random or moved on."""
    diff.run(_SHUFFLING)
