"""Links, images, scripts and style sheets that lead to trouble."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import LAST_ERROR, RIGHTLY_TEMPORARY
from meta_crawler.auditing.rules.thresholds import Thresholds

_FAILURE = f"concat({LAST_ERROR}, if(target.hops > 0, ' after a redirect to ' || last.url, ''))"
_UNCHECKED = "error_code = 'check_failed'"


def of_links(
    condition: str, detail: str = "NULL", severity: str = "NULL", *, with_files: bool = False
) -> str:
    """A finding for each page and target. `last` is where the target's redirects end.

    The forms are chosen first, as they are few and the links many. `with_files` adds the links
    of style sheets, manifests and error pages.
    """
    forms, links = ("all_forms", "all_links") if with_files else ("link_forms", "page_links")
    return f"""
        WITH chosen AS MATERIALIZED (
            SELECT form.id AS form_id, target.url AS value, {detail} AS detail, text, href,
                coalesce(last.key, target.key) AS other_key, {severity} AS severity
            FROM {forms} form JOIN urls target ON target.id = form.target_id
            LEFT JOIN urls last ON last.id = target.final_id
            WHERE {condition}
        )
        {_a_finding_a_page(f"{links} JOIN chosen USING (form_id)")}
    """


def _a_finding_a_page(links: str) -> str:
    return f"""
        SELECT page.url, page.key, value, value AS subject, detail, text, href, other_key,
            severity
        FROM (
            FROM {links} QUALIFY 1 = row_number() OVER (
                PARTITION BY source_id, value ORDER BY coalesce(text, '') = '', text, href
            )
        ) JOIN urls page ON page.id = source_id
    """


@site_rule(
    "link-broken",
    "error",
    "Broken link",
    "Correct or remove the link, or restore or redirect what it leads to.",
    needs="site file",
    of_link=True,
    cost="breaks",
)
def link_broken(thresholds: Thresholds) -> str:
    return of_links("role = 'anchor' AND target.broken", _FAILURE, with_files=True)


@site_rule(
    "asset-broken",
    "error",
    "Broken image, script or style sheet",
    "Restore the file, or correct its URL.",
    needs="site file",
    of_link=True,
    cost="breaks",
)
def asset_broken(thresholds: Thresholds) -> str:
    # Many hosts answer for a missing file with the start page.
    is_a_page = """last.kind = 'page' AND last.internal
        AND (element IN ('img', 'srcset', 'script', 'css', 'use', 'manifest')
            OR 'stylesheet' IN rel)"""
    return of_links(
        f"role = 'asset' AND (target.broken OR ({is_a_page}))",
        f"if(target.broken, {_FAILURE}, 'answers with a page')",
        with_files=True,
    )


# The URLs that lead by a redirect with a fragment of its own, which replaces the link's.
_DROPPING_A_FRAGMENT = """(
    WITH RECURSIVE hop AS MATERIALIZED (
        SELECT id, target_id, sets_fragment FROM urls WHERE kind = 'redirect'
    ), dropping AS (
        SELECT id FROM hop WHERE sets_fragment
        UNION
        SELECT hop.id FROM hop JOIN dropping ON dropping.id = hop.target_id
    )
    FROM dropping
)"""


@site_rule(
    "fragment-missing",
    "error",
    "Link to a place that its page does not have",
    "Correct the part after #, or give the element that id.",
    needs="site file",
    of_link=True,
    cost="breaks",
)
def fragment_missing(thresholds: Thresholds) -> str:
    # Browsers know #top and text fragments themselves. Scripts read routes (#/a, #!a) and
    # parameters (#a=1). A link to another page is judged once, whichever pages have it.
    return f"""
        WITH form AS MATERIALIZED (
            SELECT id AS form_id, target_id, hash(name) AS decoded, hash(written) AS plain
            FROM (
                SELECT *, split_part(fragment, ':~:', 1) AS written,
                    coalesce(try(url_decode(written)), written) AS name
                FROM link_forms WHERE role = 'anchor' AND fragment <> ''
            )
            WHERE lower(name) NOT IN ('', 'top') AND NOT regexp_matches(name, '^[/!?]|=')
        ), place AS (
            SELECT form_id, NULL AS only_on, final_id AS page_id, decoded, plain
            FROM form JOIN urls ON id = form.target_id
            WHERE final_id IN (SELECT id FROM read_pages) AND id NOT IN {_DROPPING_A_FRAGMENT}
            UNION ALL
            SELECT form_id, source_id, source_id, decoded, plain
            FROM page_links JOIN (FROM form WHERE target_id IS NULL) USING (form_id)
        ), dead AS MATERIALIZED (
            SELECT form_id, only_on FROM place
            ANTI JOIN (SELECT page_id, hash(name) AS decoded FROM element_ids)
                USING (page_id, decoded)
            ANTI JOIN (SELECT page_id, hash(name) AS plain FROM element_ids WHERE '%' IN name)
                USING (page_id, plain)
        ), link AS (
            SELECT source_id, target.url || '#' || fragment AS value, NULL AS detail, text, href,
                last.key AS other_key, NULL AS severity
            FROM (
                SELECT source_id, form_id
                FROM page_links SEMI JOIN (FROM dead WHERE only_on IS NULL) USING (form_id)
                UNION ALL
                SELECT only_on, form_id FROM dead WHERE only_on IS NOT NULL
            )
            JOIN link_forms ON link_forms.id = form_id
            JOIN urls target ON target.id = coalesce(link_forms.target_id, source_id)
            JOIN urls last ON last.id = target.final_id
        )
        {_a_finding_a_page("link")}
    """


@site_rule(
    "link-redirects",
    "warning",
    "Link leads to a redirect",
    "Link to the URL where the redirect ends.",
    needs="site file",
    of_link=True,
)
def link_redirects(thresholds: Thresholds) -> str:
    return of_links(
        f"""role = 'anchor' AND target.internal AND target.kind = 'redirect' AND NOT target.broken
            AND NOT {RIGHTLY_TEMPORARY}""",
        "'redirects to ' || last.url",
    )


@site_rule(
    "image-alt-missing",
    "warning",
    "Image has no alt text",
    'Say in alt what the image shows, or write alt="" if it is decoration.',
    needs="site file",
    of_link=True,
)
def image_alt_missing(thresholds: Thresholds) -> str:
    return of_links("element = 'img' AND text IS NULL")


@site_rule(
    "link-unchecked",
    "info",
    "Link to another site could not be checked",
    "Open it in a browser: the site turned the crawler away.",
    needs="site file",
    of_link=True,
    comes_and_goes=True,
)
def link_unchecked(thresholds: Thresholds) -> str:
    return of_links(f"NOT last.internal AND last.{_UNCHECKED}", "last.error")
