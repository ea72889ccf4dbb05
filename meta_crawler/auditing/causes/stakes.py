"""What is at stake in a cause: the clicks and the score of its pages."""

from typing import NamedTuple

from meta_crawler.auditing.tables import Schema


class Stake(NamedTuple):
    """Each is None if the audit does not know it."""

    clicks: int | None = None
    score: float | None = None


def stakes_by_cause(schema: Schema, explained: str, worth: str) -> dict[str, Stake]:
    """`worth` is as `Audit.worth`."""
    # A finding with `pages` stands for those of its family.
    rows = schema.rows(f"""
        WITH worth AS MATERIALIZED (
            SELECT key, sum(clicks) AS clicks, sum(score) AS score FROM ({worth}) GROUP BY key
        ), page AS (
            SELECT cause, key FROM {explained} WHERE pages IS NULL
            UNION
            SELECT cause, urls.key FROM {explained} finding JOIN urls ON urls.family = subject
            WHERE pages IS NOT NULL
        )
        SELECT cause, sum(clicks)::BIGINT, round(sum(score), 2)
        FROM page JOIN worth USING (key) GROUP BY cause
    """)
    return {cause: Stake(clicks, score) for cause, clicks, score in rows}
