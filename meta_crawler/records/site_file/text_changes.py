"""How pages' own text differs between two crawls."""

from meta_crawler.records.page import BlockKind
from meta_crawler.records.site_file.likeness import likeness_of, own_sample

# Such as "Showing 1 to 20 of 57 results", below a list's introduction.
_WORDS_OF_A_COUNTER = 12


def text_changes(old: str, new: str, pairs: str) -> str:
    """A query with a row for each of `pairs`, an `old_id` and a `new_id`, whose text has changed.

    `old` and `new` are schemas. The words that are removed and added are those of whole blocks,
    whereas `likeness`, from 0 to 1, sees into them. What either crawl has as its template is left
    out on both sides, and a list whose entries have moved on has not changed.
    """
    return f"""
        WITH pair AS MATERIALIZED (
            SELECT old_id, new_id, was_url.content_kind = 'list' AND url.content_kind = 'list' AS is_list
            FROM ({pairs})
            JOIN {old}.pages was ON was.id = old_id JOIN {new}.pages page ON page.id = new_id
            JOIN {old}.urls was_url ON was_url.id = old_id JOIN {new}.urls url ON url.id = new_id
            WHERE was.content_id <> page.content_id
        ), template AS MATERIALIZED (
            SELECT block_id FROM {old}.repeated_blocks WHERE NOT is_copied
            UNION SELECT block_id FROM {new}.repeated_blocks WHERE NOT is_copied
        ), block AS (
            SELECT old_id, new_id, is_list, block_id, kind = {BlockKind.PROSE:d} AS is_prose,
                kind = {BlockKind.TEASER:d} AS is_teaser,
                block_id IN (FROM template) AS is_template,
                coalesce(sum(words) FILTER (NOT is_new), 0) AS before,
                coalesce(sum(words) FILTER (is_new), 0) AS after
            FROM ({_blocks(old, "old_id", is_new=False)} UNION ALL {_blocks(new, "new_id", is_new=True)})
            WHERE kind IN ({BlockKind.PROSE:d}, {BlockKind.LINKS:d}, {BlockKind.ENTRY:d}, {BlockKind.TEASER:d})
            GROUP BY ALL
        ), changed AS MATERIALIZED (
            SELECT old_id, new_id,
                sum(before * own)::INTEGER AS words_before, sum(after * own)::INTEGER AS words_after,
                sum(greatest(before - after, 0) * own)::INTEGER AS words_removed,
                sum(greatest(after - before, 0) * own)::INTEGER AS words_added,
                list(block_id) FILTER (is_template AND is_prose) AS template_ids
            FROM (SELECT *, (is_prose AND NOT is_template)::INTEGER AS own FROM block)
            GROUP BY old_id, new_id
            HAVING words_removed + words_added > 0
                AND NOT (bool_or(NOT is_prose AND NOT is_template AND before <> after) AND (
                    bool_or(is_list) OR greatest(words_removed, words_added) <= {_WORDS_OF_A_COUNTER}
                    AND coalesce(sum(after) FILTER (is_teaser AND NOT is_template), 0) > words_after
                ))
        )
        SELECT changed.* EXCLUDE (template_ids), greatest(
            {likeness_of("was", "now")}, 1 - (words_removed + words_added) / (words_before + words_after)
        ) AS likeness
        FROM changed JOIN ({_samples(old, "old_id")}) was USING (old_id, new_id)
        JOIN ({_samples(new, "new_id")}) now USING (old_id, new_id)
    """  # noqa: E501


def _blocks(schema: str, side: str, *, is_new: bool) -> str:
    return f"""
        SELECT pair.*, {is_new} AS is_new, unnest(block_ids) AS block_id,
            unnest(block_kinds) AS kind, unnest(block_words) AS words
        FROM {schema}.page_contents JOIN pair ON page_id = {side}
    """


def _samples(schema: str, side: str) -> str:
    return f"""
        SELECT old_id, new_id, sample_bound AS bound, {own_sample("template_ids")} AS sample
        FROM {schema}.page_contents JOIN changed ON page_id = {side}
    """
