"""Pages that compete with each other in search results."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import counted
from meta_crawler.auditing.rules.thresholds import Thresholds


def _sharing(column: str, unit: str = "list_key") -> str:
    """A site's indexable pages that share a value.

    Not if all are translations of the first, or if all have the same `unit`. Google lets the
    pages of a list share their title and description, so the first stands for them all.
    """
    return f"""(
        WITH page AS MATERIALIZED (
            SELECT id, url, key, shared, likeness, count(*) OVER same AS sharers,
                min(key) OVER same AS first_key, arg_min(url, key) OVER same AS first_url,
                max(key) OVER same AS last_key, arg_max(url, key) OVER same AS last_url
            FROM (
                SELECT *, {column} AS shared FROM read_pages WHERE indexable AND shared IS NOT NULL
                QUALIFY NOT is_later_page
                    OR bool_and(is_later_page) OVER (PARTITION BY shared, list_key)
            )
            WINDOW same AS (PARTITION BY shared, site)
            QUALIFY min({unit}) OVER same <> max({unit}) OVER same
        ), version AS (
            SELECT least(page.key, urls.key) AS first_key, greatest(page.key, urls.key) AS key
            FROM page JOIN (
                SELECT page_id, url_id FROM alternates
                UNION ALL SELECT page_id, url_id FROM sitemap_alternates
            ) ON page_id = page.id JOIN urls ON urls.id = url_id
        )
        SELECT *, if(key = first_key, last_key, first_key) AS other_key,
            if(key = first_key, last_url, first_url) AS other_url,
            'on ' || {counted("sharers", "page")} AS detail
        FROM page WHERE first_key IN (
            SELECT first_key FROM page ANTI JOIN version USING (first_key, key)
            WHERE key <> first_key
        )
    )"""


def _same_text(column: str, field: str) -> str:
    pages = _sharing(column)
    return f"SELECT url, key, '{field}' AS field, shared AS value, detail, other_key FROM {pages}"


@site_rule(
    "title-duplicate",
    "warning",
    "Same title on several pages",
    "Give each page a title of its own, or point the copies' canonical at the original.",
    of_group=True,
)
def title_duplicate(thresholds: Thresholds) -> str:
    return _same_text("title", "html_meta.title")


@site_rule(
    "description-duplicate",
    "warning",
    "Same description on several pages",
    "Describe each page in words of its own.",
    of_group=True,
)
def description_duplicate(thresholds: Thresholds) -> str:
    return _same_text("description", "html_meta.summary")


@site_rule(
    "content-duplicate",
    "warning",
    "Same text on several pages",
    "Redirect the copies to the original, or point their canonical at it.",
    needs="site file",
    of_group=True,
    cost="dilutes",
    explains=("title-duplicate", "description-duplicate", "content-similar", "canonical-missing"),
    of_content=True,
)
def content_duplicate(thresholds: Thresholds) -> str:
    # A line such as "Loading…" is no content. A list is a copy only with all its entries, and so is
    # a page from a site file that knows no own content.
    text = """CASE
        WHEN content_kind <> 'list' AND own_words + copied_words >= 10 THEN own_hash
        WHEN words >= 10 THEN content_hash
    END"""
    pages = _sharing(f"{text} || lower(coalesce(language, ''))")
    return f"SELECT url, key, other_url AS value, detail, other_key FROM {pages}"


@site_rule(
    "content-similar",
    "warning",
    "Nearly the same text on several pages",
    "Give each page something of its own to say, or merge them into one.",
    needs="site file",
    of_group=True,
    cost="dilutes",
    explains=("title-duplicate", "description-duplicate"),
    when_milder=(
        "Two pages have much of their text in common",
        "That is natural in a reference. Elsewhere, make each more its own, or merge them.",
    ),
    of_content=True,
)
def content_similar(thresholds: Thresholds) -> str:
    pages = _sharing("if(is_later_page, NULL, alike_group)", "own_hash")
    return f"""
        SELECT url, key, other_url AS value, other_key,
            format('{{}}% alike, {{}}', least(99, round(100 * likeness)::INTEGER), detail)
                AS detail,
            if(sharers = 2 AND max(likeness) OVER (PARTITION BY first_key) < 0.9, 'info', NULL)
                AS severity
        FROM {pages}
    """
