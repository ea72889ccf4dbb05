"""Tell the links that a list shows by turns from those that someone added or removed."""

from meta_crawler.auditing.tables import Schema

# The same exchange of links on this many pages is an edit of their template.
_FEWEST_IN_A_TEMPLATE = 3

# Each URL, by its key on the new side. There may be millions of links, so a link is only
# two numbers until it is known to differ.
_TARGETS = """
    CREATE TABLE {side}_targets AS
    SELECT id, coalesce(successors.key, steady(url.key)) AS key
    FROM (SELECT id, {key} AS key FROM {side}.urls WHERE EXISTS (FROM relinked)) url
    LEFT JOIN successors ON old_key = url.key
"""
_LINKS = """
    SELECT relinked.id, target, {is_new} AS is_new
    FROM {side}.page_links JOIN relinked ON relinked.{id} = source_id JOIN (
        SELECT form.id AS form_id, hash(key) AS target
        FROM {side}.link_forms form JOIN {side}_targets url ON url.id = target_id
        WHERE role = 'anchor'
    ) USING (form_id)
"""

_SHUFFLING = f"""
    CREATE TABLE relinked AS
    SELECT key, pairs.id, old_id FROM pairs JOIN now USING (key) JOIN before USING (key)
    WHERE now.outline_id <> before.outline_id
    UNION ALL
    SELECT now.key, now.id, was.id FROM unredirected JOIN now USING (key) JOIN was ON was.key = old_key;
    {_TARGETS.format(side="old", key="paired(key)")};
    {_TARGETS.format(side="new", key="key")};

    CREATE TABLE exchanged AS
    SELECT relinked.key, url.key AS target, came FROM (
        SELECT id, target, bool_or(is_new) AS came FROM (
            {_LINKS.format(side="old", id="old_id", is_new=False)}
            UNION ALL {_LINKS.format(side="new", id="id", is_new=True)}
        ) GROUP BY ALL HAVING bool_or(is_new) = bool_and(is_new)
    ) link JOIN relinked USING (id)
    JOIN (SELECT key FROM old_targets UNION SELECT key FROM new_targets) url
        ON hash(url.key) = link.target
    WHERE url.key NOT IN (SELECT steady(key) FROM varying);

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
        WHERE came AND target IN (SELECT steady(key) FROM before UNION ALL SELECT key FROM unredirected)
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
