"""What a page says besides its template, and how the site's pages lead to it."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import PRIVATE_PATH, counted
from meta_crawler.auditing.rules.thresholds import Thresholds

# Pages that do their job in a line or two.
_SHORT_BY_NATURE = (
    "(?i)/[^/]*(conta[ct]t|kontakt|yhteys|impressum|imprint|log-?in|sign-?(in|up)|search|thank)"
    "[^/]*(/|/index[.]html?)?$"
)


@site_rule(
    "content-thin",
    "warning",
    "Page has next to nothing of its own",
    "Write the page, merge it into another, or make it noindex.",
    needs="site file",
    cost="dilutes",
    of_content=True,
)
def content_thin(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, {counted("own_words", "word")} || ' of its own' AS value FROM read_pages
        WHERE indexable AND NOT is_later_page AND content_kind = 'text'
            AND own_words + copied_words < {thresholds.words_min}
            AND NOT (regexp_matches(key, '^[^/]*/?$') AND own_words > 0)
            AND NOT regexp_matches(key, '{_SHORT_BY_NATURE}')
            AND NOT regexp_matches(key, '{PRIVATE_PATH}[^/]*$')
    """


@site_rule(
    "link-text-missing",
    "warning",
    "Link has no text",
    "Give the link a text, or its image an alt that says where it leads.",
    needs="site file",
    of_link=True,
)
def link_text_missing(thresholds: Thresholds) -> str:
    # A picture's link needs none beside a link with a text to the same place, as on a card.
    return """
        WITH bare AS MATERIALIZED (
            SELECT source_id, target_id, min(href) AS href
            FROM content_links JOIN link_forms ON id = form_id
            WHERE text = '' AND target_id <> source_id GROUP BY ALL
        ), named AS (
            SELECT source_id, target_id FROM page_links JOIN link_forms ON id = form_id
            WHERE role = 'anchor' AND text <> '' AND target_id IN (SELECT target_id FROM bare)
        )
        SELECT page.url, page.key, target.url AS value, target.url AS subject, '' AS text, href
        FROM bare ANTI JOIN named USING (source_id, target_id)
        JOIN read_pages page ON page.id = source_id JOIN urls target ON target.id = bare.target_id
        WHERE page.indexable
    """


@site_rule(
    "page-only-nofollow",
    "warning",
    "Every link to the page is nofollow",
    "Take nofollow off the links to it, or make the page noindex if it is not meant to be found.",
    needs="site file",
    of_reach=True,
)
def page_only_nofollow(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, 'linked from ' || {counted("inlinks", "page")} AS detail FROM read_pages
        WHERE indexable AND inlinks > 0 AND followed_inlinks = 0 AND depth IS DISTINCT FROM 0
    """
